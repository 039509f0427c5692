"""A linear model that follows the factorization machine closely enough to pick its shortlist.

Its inputs are a place's score on its own, the place's factors, and the cheap pair features. Each input's weight is
in turn a linear function of the user's factors, so one matrix product scores thousands of places.
"""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.arrays import Floats
from pers_graph.ranking.features.table import Features, stack
from pers_graph.ranking.fm import machine


@dataclass(frozen=True)
class PreRanker:
    names: list[str]  # of the cheap features
    weights: Floats  # [1 + factors + cheap features, 1 + factors] by input, and by user term

    def scores(self, user_sums: Floats, items: Floats, cheap: Features) -> Floats:
        """`items` is what `item_inputs` gives."""
        weights = self.weights @ user_terms(user_sums)[:, 0]
        return weights[: len(items)] @ items + weights[len(items) :] @ stack(cheap, self.names)


def item_inputs(item_sums: Floats) -> Floats:
    """[1 + factors, places]: each place's score on its own, then its factors."""
    inputs = item_sums.copy()
    inputs[0] = machine.score(item_sums)
    return inputs


def user_terms(user_sums: Floats) -> Floats:
    """[1 + factors, people]: a constant, then the user's factors."""
    terms = user_sums.copy()
    terms[0] = 1
    return terms


def prior_pre_ranker(pair: machine.FeatureField, names: list[str]) -> PreRanker:
    """One that adds the cheap features' prior weights to the place's own score."""
    size = len(pair.weights)
    priors = dict(zip(pair.names, pair.prior_weights, strict=True))
    weights = np.zeros((size + len(names), size), np.float32)
    weights[0, 0] = 1
    weights[size:, 0] = [priors[name] for name in names]
    return PreRanker(names, weights)
