"""The kinds of array that ranking passes around, and a few things to do with them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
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


def sorted_by(keys: Sequence[Floats | Ints]) -> Ints:
    """The stable order of rows by the first key, then the second and so on, NaN first. It is faster than `lexsort`."""
    table = pl.DataFrame([pl.Series(str(number), key, nan_to_null=True) for number, key in enumerate(keys)])
    return table.select(pl.arg_sort_by(table.columns, maintain_order=True)).to_series().to_numpy().astype(np.int64)


def count_in(ordered: Ints, values: Ints) -> Ints:
    """How often each of `values` occurs in the sorted array."""
    return ordered.searchsorted(values, "right") - ordered.searchsorted(values, "left")
