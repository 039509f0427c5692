"""Counts mentions and praise.

A mentions table has a row for each review or tip and each aspect that it speaks of: row (the review's number), place,
user (-1: no author), review, is_tip, stars, day, aspect, polarity, mentions, start, end, quotable.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from pers_graph.explain.norms import Array
from pers_graph.text.scores import CLEAR

praises, faults = pl.col("polarity") > CLEAR, pl.col("polarity") < -CLEAR


def columns_of(table: pl.DataFrame, aspects: Iterable[str]) -> Array:
    """Each row's aspect as a number."""
    numbers = {name: number for number, name in enumerate(aspects)}
    return table["aspect"].replace_strict(numbers, default=None, return_dtype=pl.Int32).to_numpy()


def tally(mentions: pl.DataFrame, owner: str, aspects: list[str], counted: pl.Expr = praises) -> tuple[Array, Array]:
    """The sorted values of the column `owner`, and their counts of mentions and of `counted`: [owners, 2, aspects]."""
    owners, rows = np.unique(mentions[owner].to_numpy(), return_inverse=True)
    cells, size = rows * len(aspects) + columns_of(mentions, aspects), len(owners) * len(aspects)
    chosen = mentions.select(counted).to_series().to_numpy()
    counts = [np.bincount(each, minlength=size).reshape(-1, len(aspects)) for each in (cells, cells[chosen])]
    return owners, np.stack(counts, axis=1)
