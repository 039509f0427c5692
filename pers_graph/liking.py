"""When a review says that its author liked the place."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

DISLIKED_STARS, MIDDLE_STARS, LIKED_STARS, TOP_STARS = 2, 3, 4, 5

_Floats = NDArray[np.floating[Any]]


def to_ratings(stars: _Floats, polarity: _Floats) -> _Floats:
    """Each review's stars, or else as many as its text amounts to. NaN for a visit that gives no verdict.

    `polarity` is [reviews, aspects], from -1 to 1, and NaN where an aspect is not mentioned. It may be empty.
    """
    starless = np.isnan(stars)
    if not polarity.size or not starless.any():
        return stars
    opinions = polarity[starless]
    counts = np.count_nonzero(~np.isnan(opinions), axis=1)
    ratings = stars.copy()
    mean = np.nansum(opinions, axis=1) / np.where(counts, counts, np.nan)
    ratings[starless] = MIDDLE_STARS + (TOP_STARS - MIDDLE_STARS) * mean
    return ratings


def is_liked(ratings: _Floats) -> NDArray[np.bool_]:
    return ratings >= LIKED_STARS


def is_disliked(ratings: _Floats) -> NDArray[np.bool_]:
    return ratings <= DISLIKED_STARS


def is_positive(ratings: _Floats) -> NDArray[np.bool_]:
    """What a ranker aims for: a like, or a visit with no verdict, which is all that some sources have."""
    return ~(ratings < LIKED_STARS)
