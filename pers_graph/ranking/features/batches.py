"""Features are computed for one person, or for a batch of people at once, by the same code.

In a batch each array has one more axis in front, which the comments on shapes write as "...". People with fewer
visits or texts than others are padded with rows that weigh nothing.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pers_graph.ranking.arrays import Floats, Ints, sums_by


def padded(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """[arrays, longest, ...], with zeros after the shorter ones."""
    lengths, joined = [len(array) for array in arrays], np.concatenate(arrays)
    if min(lengths) == max(lengths):
        return joined.reshape(len(arrays), *arrays[0].shape)
    table = np.zeros((len(arrays), max(lengths), *joined.shape[1:]), joined.dtype)
    table[np.arange(max(lengths)) < np.array(lengths)[:, None]] = joined
    return table


def take_each(tables: NDArray[Any], columns: Ints) -> NDArray[Any]:
    """Each person's own columns of their own table: [..., size] and [..., any shape] give the latter's shape."""
    return tables.take(columns if tables.ndim == 1 else _flat(columns, tables.shape[-1]))


def sums_each(columns: Ints, amounts: Floats, size: int) -> Floats:
    """[..., size] from [..., rows, width]: the amounts in each column, for each person."""
    people = columns.shape[:-2]
    flat = _flat(columns, size) if people else columns
    return sums_by(flat.ravel(), amounts.ravel(), size * (people[0] if people else 1)).reshape(*people, size)


def _flat(columns: Ints, size: int) -> Ints:
    starts = np.arange(len(columns)) * size
    return columns + starts.reshape(-1, *[1] * (columns.ndim - 1))


class SparseVector(NamedTuple):
    """An index may occur several times, and its amounts then add up."""

    indices: Ints  # [..., entries]
    amounts: Floats
    size: int

    def at(self, indices: Ints) -> Floats:
        if not self.indices.size:
            return np.zeros(indices.shape)
        if self.indices.ndim == 1:
            return sums_by(self.indices, self.amounts, self.size).take(indices)
        # One person at a time, since a table of all of them by all places would be too large.
        rows = zip(self.indices, self.amounts, indices, strict=True)
        return np.array([sums_by(own, amounts, self.size).take(asked) for own, amounts, asked in rows])
