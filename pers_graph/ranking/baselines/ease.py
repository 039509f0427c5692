"""EASE: a linear map from visited places to others, in closed form (Steck 2019)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_array

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.baselines.config import EaseConfig
from pers_graph.ranking.baselines.popularity import faded, faded_likes
from pers_graph.ranking.features.neighbours import by_returning_users, visit_matrix
from pers_graph.ranking.features.snapshot import Links
from pers_graph.ranking.scorer import Query, Scorer, TrainingData

TREND_HALF_LIFE_DAYS = 60
TREND_SHRINKAGE = 3  # likes at the usual pace
TIE_BREAK = 1e-9  # of a place's likes, which order the places that no visit leads to
SCALE = 20  # brings the scores to about the range of a log-probability


@dataclass(frozen=True)
class EaseScorer(Scorer):
    half_life_days: float
    rows: Ints  # [places] each place's row in `links`, or -1
    links: Links
    boosts: Floats  # [places]
    likes: Floats  # [places]

    @classmethod
    def train(cls, data: TrainingData) -> Self:
        config, regions = data.config.ease, data.catalog.regions
        visits = data.interactions.take(data.interactions.positive) if config.likes_only else data.interactions
        visits = by_returning_users(visits, latest=len(visits))
        matrix = visit_matrix(visits, faded(visits.ages, config.half_life_days), len(regions)).minimum(1)
        counts = np.bincount(visits.places, minlength=len(regions))
        by_count = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        covered = [by_count[regions[by_count] == region][: config.places] for region in np.unique(regions[by_count])]
        shape = (sum(map(len, covered)), min(config.weights_a_place, max(map(len, covered), default=0)))
        rows, links, start = np.full(len(regions), -1), Links(np.zeros(shape, np.int32), np.zeros(shape, np.float32)), 0
        for places in covered:  # One region at a time, so that only one dense matrix is held.
            rows[places] = start + np.arange(len(places))
            start += len(places)
            for row, weights in zip(rows[places], _solve(matrix[:, places], config.penalty), strict=True):
                kept = np.argsort(-np.abs(weights))[: shape[1]]
                links.places[row, : len(kept)], links.weights[row, : len(kept)] = places[kept], weights[kept]
        return cls(config.half_life_days, rows, links, _boosts(data, config), faded_likes(data, half_life_days=0))

    def score(self, query: Query, places: Ints) -> Floats:
        visits = query.profile.visits
        covered = self.rows[visits.places] >= 0
        rows, strengths = self.rows[visits.places[covered]], faded(visits.ages[covered], self.half_life_days)
        strengths *= visits.strengths[covered]
        amounts = self.links.weights[rows] * strengths[:, None]
        totals = np.bincount(self.links.places[rows].ravel(), amounts.ravel(), len(self.rows))
        scores: Floats = SCALE * (totals[places] * self.boosts[places] + TIE_BREAK * self.likes[places])
        return scores


def _solve(visits: csr_array, penalty: float) -> Floats:
    """[places, places] from [users, places]."""
    gram = (visits.T @ visits).toarray()
    gram[np.diag_indices_from(gram)] += penalty
    weights: Floats = inv(gram, overwrite_a=True)
    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return weights


def _boosts(data: TrainingData, config: EaseConfig) -> Floats:
    """A power of how far each place's recent likes exceed what its older ones would predict."""
    recent, learned = faded_likes(data, TREND_HALF_LIFE_DAYS), faded_likes(data, config.half_life_days)
    usual_ratio = (recent.sum() + 1) / (learned.sum() + 1)
    boosts: Floats = ((recent / usual_ratio + TREND_SHRINKAGE) / (learned + TREND_SHRINKAGE)) ** config.trend
    return boosts
