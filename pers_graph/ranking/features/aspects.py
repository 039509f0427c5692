"""What reviews say of each aspect of a place, and which aspects a person writes about."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.statistics import shrunk_means
from pers_graph.ranking.history import History

PRIOR_MENTIONS = 5  # everyone starts with this many, spread as is usual
STANDING_SHRINKAGE = 4
SMALLEST_SPREAD = 0.02  # keeps an aspect on which places hardly differ from being magnified


@dataclass(frozen=True)
class AspectStatistics:
    usual_interests: Floats  # [aspects] each aspect's share of all mentions
    standing: Floats  # [places, aspects] opinion above the usual, in standard deviations

    @classmethod
    def of(cls, places: Ints, polarity: Floats, weights: Floats, place_count: int) -> "AspectStatistics":
        """From a row for each review. Shares and means only: a count of mentions would tell which reviews have text."""
        standing = np.zeros((place_count, polarity.shape[1]), np.float32)
        mentions = np.ones(polarity.shape[1])
        for aspect, column in enumerate(polarity.T):
            rows = np.flatnonzero(~np.isnan(column))
            mentions[aspect] += len(rows)
            above = shrunk_means(places[rows], column[rows], weights[rows], place_count, shrinkage=STANDING_SHRINKAGE)
            spread = np.sqrt(np.square(above[places[rows]]).sum() / max(len(rows), 1))
            standing[:, aspect] = above / (spread + SMALLEST_SPREAD)
        return cls(mentions / mentions.sum(), standing)

    def interests(self, history: History) -> Floats:
        """[aspects] the person's share of mentions for each, shrunk toward the usual."""
        if not len(history.mentions):
            return self.usual_interests
        mentions = history.mentions + PRIOR_MENTIONS * self.usual_interests
        shares: Floats = mentions / mentions.sum()
        return shares
