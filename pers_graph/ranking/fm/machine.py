"""The factorization machine (Rendle 2010), for scoring. `learning` fits its weights.

The inputs fall into three fields: the user, the item and the pair. Each field gives sums of shape [1 + factors, rows]:
its linear term, and then its part of each factor. The sums of the fields add up, and `score` finishes the total.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints


@dataclass(frozen=True)
class PiecewiseLinear:
    """Cuts each feature at its quantiles into segments, so that its effect may bend (Gorishniy et al. 2022).

    A segment is one input. It rises by 1 across its span, is flat on both sides, and averages 0.
    """

    features: Ints  # [inputs] the feature that each segment reads
    centres: Floats  # [inputs, 1], as are the rest
    scales: Floats
    floors: Floats
    ceilings: Floats

    def encode(self, features: Floats) -> Floats:
        """[features, rows] to [inputs, rows]."""
        inputs = features.take(self.features, axis=0)
        inputs -= self.centres
        inputs *= self.scales
        np.minimum(np.maximum(inputs, self.floors, out=inputs), self.ceilings, out=inputs)
        return inputs


@dataclass(frozen=True)
class FeatureField:
    names: list[str]  # of its features, in the order in which the methods take them
    prior_weights: Floats  # [features] a fixed effect of each: all there is when nothing can be learned
    encoding: PiecewiseLinear
    weights: Floats  # [1 + factors, inputs] the linear weights, then the factors

    def sums(self, features: Floats) -> Floats:
        """[1 + factors, rows] from [features, rows]."""
        inputs = self.encoding.encode(features)
        sums = self.weights @ inputs
        sums[0] += self.prior_weights @ features - self._self_interactions @ np.square(inputs, out=inputs)
        return sums

    @cached_property
    def _self_interactions(self) -> Floats:
        """The square in `score` also pairs each input with itself. This takes that back out."""
        norms: Floats = 0.5 * np.square(self.weights[1:]).sum(axis=0)
        return norms

    def contributions(self, features: Floats, total: Floats) -> dict[str, float]:
        """Each feature's part in the score of one row, given the `total` of all fields' sums for that row.

        Two inputs share their interaction equally, which makes the parts add up to the score.
        """
        terms = self.weights * self.encoding.encode(features[:, None])[:, 0]
        linear, factors = terms[0], terms[1:]
        by_input = linear + 0.5 * (factors * (total[1:, None] - factors)).sum(axis=0)
        by_feature = self.prior_weights * features + np.bincount(self.encoding.features, by_input, len(features))
        return dict(zip(self.names, by_feature.tolist(), strict=True))


@dataclass(frozen=True)
class FactorizationMachine:
    user: FeatureField
    item: FeatureField
    pair: FeatureField


def score(sums: Floats) -> Floats:
    """[rows] from [1 + factors, rows]."""
    scores: Floats = sums[0] + 0.5 * np.einsum("fr,fr->r", sums[1:], sums[1:])
    return scores
