"""Counts mentions and praise.

A mentions table has a row for each review or tip and each aspect that it speaks of: row (the review's number), place,
user (-1: no author), is_tip, stars, day, aspect (categorical), polarity, mentions, start, end, quotable.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from pers_graph.explain.norms import Array
from pers_graph.text.scores import praises


def columns_of(table: pl.DataFrame, aspects: Iterable[str]) -> Array:
    """Each row's aspect as a number."""
    return table["aspect"].cast(pl.Enum(list(aspects))).to_physical().to_numpy()


def tally(mentions: pl.DataFrame, owner: str, aspects: list[str], counted: pl.Expr = praises) -> tuple[Array, Array]:
    """The sorted values of the column `owner`, and their counts of mentions and of `counted`: [owners, 2, aspects]."""
    numbers = mentions[owner].to_numpy()
    owners = np.flatnonzero(np.bincount(numbers))
    first_cells = np.zeros(numbers.max(initial=0) + 1, np.int64)
    first_cells[owners] = np.arange(len(owners)) * len(aspects)
    cells, size = first_cells[numbers], len(owners) * len(aspects)
    cells += columns_of(mentions, aspects)
    chosen = mentions.select(counted).to_series().to_numpy()
    counts = [np.bincount(each, minlength=size).reshape(-1, len(aspects)) for each in (cells, cells[chosen])]
    return owners, np.stack(counts, axis=1)
