"""Which places their reviewers clearly dislike."""

import numpy as np

from pers_graph.ranking.arrays import TINY, Flags, sums_by
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.statistics import bounded_ages
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.rules import RulesConfig

FAIR_STARS = 3.5  # every place starts with one review of this many, so that one or two mild ones condemn none
WIDESPREAD_SHARE = 1 / 3  # of a place's reviewers


def disliked_places(latest: Interactions, faulted: Flags, features: FeaturesConfig, rules: RulesConfig) -> Flags:
    """[places] those with few stars, and the no better than fair with a grave fault that many reviewers raise."""
    count = faulted.shape[1]
    if not rules.disliked_below:
        return np.zeros(count, bool)
    rated = latest.take(~np.isnan(latest.ratings))
    decay = features.time_decay(bounded_ages(rated.ages))
    people = np.bincount(rated.places, minlength=count)
    mean = sums_by(rated.places, rated.ratings * decay, count) / (sums_by(rated.places, decay, count) + TINY)
    stars = (people * mean + FAIR_STARS) / (people + 1)
    complaints = np.array([sums_by(rated.places, column < 0, count) for column in rated.polarity.T])
    widely_faulted = (faulted & (complaints.reshape(faulted.shape) > WIDESPREAD_SHARE * people)).any(axis=0)
    disliked: Flags = (stars < rules.disliked_below) | (widely_faulted & (stars < FAIR_STARS))
    return disliked
