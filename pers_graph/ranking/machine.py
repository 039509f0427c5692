"""The factorization machine (Rendle 2010), for scoring. `fitting` learns its weights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pers_graph.ranking.data import Floats, Ints


@dataclass(frozen=True)
class Field:
    """The machine's inputs from one side: the person, the place, or the pair.

    Each feature is cut at its quantiles into ramps, so that its effect may bend. A ramp is one input.
    """

    slopes: Floats  # [features] a fixed effect of each raw feature: all there is when nothing can be learned
    sources: Ints  # [inputs] the feature that each ramp reads
    ramps: Floats  # [4, inputs, 1] each ramp's middle, scale, floor and ceiling
    weights: Floats  # [1 + rank, inputs] the linear weights, then the factors

    def encode(self, features: Floats) -> Floats:
        """[features, rows] to [inputs, rows]."""
        middle, scale, floor, ceiling = self.ramps
        inputs = features.take(self.sources, axis=0)
        inputs -= middle
        inputs *= scale
        np.minimum(np.maximum(inputs, floor, out=inputs), ceiling, out=inputs)
        return inputs

    def sums(self, features: Floats) -> Floats:
        """[1 + rank, rows]. Sums of several fields add up, and `score` finishes the total."""
        inputs = self.encode(features)
        sums = self.weights @ inputs
        sums[0] += self.slopes @ features - self._half_norms @ np.square(inputs, out=inputs)
        return sums

    @cached_property
    def _half_norms(self) -> Floats:
        """What takes each input's interaction with itself back out of the square in `score`."""
        norms: Floats = 0.5 * np.square(self.weights[1:]).sum(axis=0)
        return norms

    def shares(self, features: Floats, total: Floats) -> Floats:
        """Each feature's part in the score of one row, [features], given all fields' `total` of [1 + rank].

        Two inputs share their interaction equally, which makes the parts add up to the score.
        """
        terms = self.weights * self.encode(features[:, None])[:, 0]
        parts = terms[0] + 0.5 * (terms[1:] * (total[1:, None] - terms[1:])).sum(axis=0)
        return self.slopes * features + np.bincount(self.sources, parts, len(features))


def score(sums: Floats) -> Floats:
    scores: Floats = sums[0] + 0.5 * np.einsum("kr,kr->r", sums[1:], sums[1:])
    return scores


@dataclass(frozen=True)
class Machine:
    person: Field
    place: Field
    pair: Field
