"""What the ranker takes and returns. Places are row numbers in `Corpus.places`; days count from 1970."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Point = tuple[float, float]  # latitude, longitude

LIKED_STARS = 4


def is_liked(stars: Floats) -> Flags:
    """Where a source has no stars, coming at all is the only sign of liking."""
    return ~(stars < LIKED_STARS)


def _no_places() -> Ints:
    return np.empty(0, np.int64)


def _no_values() -> Floats:
    return np.empty(0, np.float64)


@dataclass(frozen=True)
class Corpus:
    """Everything that a ranker learns from."""

    # Sorted by id. id, name, source, city, state, lat, lon, open, checkins, price, categories; all but id nullable.
    places: pl.DataFrame
    # A row a review. user (-1: no author), place, day (nullable), stars (nullable).
    visits: pl.DataFrame
    aspects: list[str]
    polarity: Floats  # [visits, aspects], from -1 to 1; NaN where the review does not mention the aspect
    friendships: Ints  # [pairs, 2] of users, in either or both directions


@dataclass(frozen=True)
class History:
    """One person's reviews, in any order. `History()` is someone of whom nothing is known."""

    places: Ints = field(default_factory=_no_places)  # [reviews]
    stars: Floats = field(default_factory=_no_values)  # [reviews]; NaN: none
    days: Floats = field(default_factory=_no_values)  # [reviews]; NaN: none
    mentions: Floats = field(default_factory=_no_values)  # [aspects] reviews that mention each; may be empty
    friend_places: Ints = field(default_factory=_no_places)  # a row for each like by a friend
    cares: Sequence[str] = ()  # aspects that the person says they care about
    position: Point | None = None  # where the person says they are


@dataclass(frozen=True)
class Filters:
    """What a list may hold. A place must pass every filter that is given."""

    near: Point | None = None
    radius_km: float | None = None  # around `near`, or else around where the user is
    city: str | None = None
    categories: Sequence[str] = ()  # any of these, in any case
    among: Ints | None = None
    exclude: Ints = field(default_factory=_no_places)


@dataclass(frozen=True)
class Ranked:
    """A list, best first. Each array is [results]."""

    places: Ints
    scores: Floats
    distances_km: Floats  # from `Filters.near`, or else from where the user is; NaN if unknown
    because: Ints  # the liked past place that counts most for each result, or -1


@dataclass(frozen=True)
class Account:
    """Why one place scores as it does for one person."""

    score: float
    rank: int | None  # from 1, in the default list; None if a rule leaves the place out
    contributions: dict[str, float]  # by kind of feature; they add up to the score
    because: Ints  # the liked past places that count most, strongest first
    left_out: str | None = None  # "closed", "already reviewed", "other region", "other branch", "faulted", "filtered"
    faulted_on: str | None = None  # the aspect, when `left_out` is "faulted"
