"""The most liked places."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints, sums_by
from pers_graph.ranking.features.statistics import bounded_ages, halved
from pers_graph.ranking.scorer import Query, Scorer, TrainingData


@dataclass(frozen=True)
class PopularityScorer(Scorer):
    log_likes: Floats  # [places]

    @classmethod
    def train(cls, data: TrainingData) -> Self:
        return cls(np.log1p(faded_likes(data, data.config.popularity.half_life_days)))

    def score(self, query: Query, places: Ints) -> Floats:
        return self.log_likes[places]


def faded(ages: Floats, half_life_days: float) -> Floats:
    """With a half-life of 0, nothing fades."""
    return halved(bounded_ages(ages), half_life_days or np.inf)


def faded_likes(data: TrainingData, half_life_days: float) -> Floats:
    """[places]."""
    visits = data.interactions
    return sums_by(visits.places, visits.positive * faded(visits.ages, half_life_days), len(data.catalog))
