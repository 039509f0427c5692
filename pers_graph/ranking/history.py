"""What is known of one person. Training and serving both describe people in this form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pers_graph.geo import Point
from pers_graph.ranking.arrays import Floats, Ints, no_places

MOST_FRIEND_LIKES = 1000  # taken in order of friend and then of place, which bounds the work for a popular person

# A review as it is stored: place id, stars, day, the aspects that it mentions, and its polarity on each.
StoredReview = tuple[str, float | None, int | None, Sequence[str] | None, Sequence[float] | None]


@dataclass(frozen=True)
class History:
    """One person's reviews, in any order. Tips are not among them. `History()` is someone of whom nothing is known."""

    places: Ints = field(default_factory=no_places)  # [reviews]
    stars: Floats = field(default_factory=lambda: np.empty(0))  # [reviews]; NaN: none
    days: Floats = field(default_factory=lambda: np.empty(0))  # [reviews]; NaN: none
    polarity: Floats = field(default_factory=lambda: np.empty((0, 0)))  # [reviews, aspects] as in Corpus, or empty
    friend_places: Ints = field(default_factory=no_places)  # each place once for each friend who liked it
    cares: Sequence[str] = ()  # aspects that the person says they care about
    position: Point | None = None  # where the person says they are

    @classmethod
    def of(
        cls,
        reviews: Sequence[StoredReview],
        friend_places: Ints,
        place_numbers: Mapping[str, int],
        aspects: Sequence[str],
    ) -> "History":
        """Leaves out the places and aspects that the build does not know."""
        known = [review for review in reviews if review[0] in place_numbers]
        columns = {aspect: column for column, aspect in enumerate(aspects)}
        polarity = np.full((len(known), len(aspects)), np.nan, np.float32)
        for row, (_, _, _, mentioned, polarities) in enumerate(known):
            for aspect, value in zip(mentioned or (), polarities or (), strict=True):
                if aspect in columns:
                    polarity[row, columns[aspect]] = value
        return cls(
            places=np.array([place_numbers[review[0]] for review in known], np.int64),
            stars=np.array([review[1] for review in known], np.float64),
            days=np.array([review[2] for review in known], np.float64),
            polarity=polarity,
            friend_places=friend_places,
        )

    @cached_property
    def mentions(self) -> Floats:
        """[aspects] how many of the reviews mention each; empty if `polarity` is."""
        counts: Floats = (~np.isnan(self.polarity)).sum(axis=0, dtype=np.float64)
        return counts
