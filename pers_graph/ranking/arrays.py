"""The kinds of array that ranking passes around, and a few things to do with them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

TINY = 1e-9  # added to a divisor that may be zero


def no_places() -> Ints:
    return np.empty(0, np.int64)


def sums_by(groups: Ints, values: Floats | Flags, group_count: int = 0) -> Floats:
    """[groups] the sum of the values in each."""
    return np.bincount(groups, values, group_count).astype(np.float64, copy=False)


def top(scores: Floats, count: int) -> Ints:
    """The positions of the `count` highest scores, in no order."""
    return np.arange(len(scores)) if len(scores) <= count else scores.argpartition(-count)[-count:]


def count_in(ordered: Ints, values: Ints) -> Ints:
    """How often each of `values` occurs in the sorted array."""
    return ordered.searchsorted(values, "right") - ordered.searchsorted(values, "left")
