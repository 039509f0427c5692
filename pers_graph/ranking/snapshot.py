"""What the reviews up to one date say of each place. It holds nothing of any one person."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.data import Floats, Ints
from pers_graph.ranking.opinions import Opinions

UNDATED_AGE = 365.0  # days
OLDEST_AGE = 3650.0


@dataclass(frozen=True)
class Snapshot:
    names: list[str]  # of the traits, each as "kind: name"
    traits: Floats  # [places, traits]
    habits: Floats  # [places, habits] the traits whose average over someone's places describes that person
    first_ages: Floats  # [places] days since the first review
    tastes: Floats  # [places, 2, rank] the place's own direction, then its visitors' average; per region
    kinds: Floats  # [places, 2, rank] the same, by category and name
    rarity: Floats  # [places] higher where few go, since such a visit says more of where someone lives
    crowds: Floats  # [places, 3] the middle of where the place's visitors otherwise go
    alike: Ints  # [places, k] places that the same people go to
    alike_weights: Floats
    following: Ints  # [places, k] places that they go to soon after
    following_weights: Floats
    tag_shares: Floats  # [categories + 1] each category's share of all visits
    opinions: Opinions


def known_ages(ages: Floats) -> Floats:
    """Ages in bounds, so that neither a missing date nor a mistyped year counts for much."""
    return np.where(np.isnan(ages), UNDATED_AGE, np.minimum(np.maximum(ages, 0), OLDEST_AGE))


def memory(ages: Floats) -> Floats:
    """How much a visit of this age still says of a person."""
    return 1 / (1 + ages / 365)
