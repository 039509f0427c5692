"""Looks up many batches in one long list of ids, without the cost of a join's hash table for each."""

import itertools

import numpy as np
import polars as pl


class Numbering:
    """Numbers distinct `ids` in their order, from `first`."""

    def __init__(self, ids: pl.Series, first: int = 0) -> None:
        self.ids, self._first = ids.rechunk(), first
        distinct = ids.n_unique()
        self._seed = next(seed for seed in itertools.count() if ids.hash(seed).n_unique() == distinct)
        hashes = ids.hash(self._seed).to_numpy()
        self._order = hashes.argsort()
        self._hashes = hashes[self._order]

    def of(self, ids: pl.Series) -> pl.Series:
        """Null for an id that is not in the list."""
        if self.ids.is_empty():
            return pl.Series([None] * len(ids), dtype=pl.Int64)
        hashes = ids.hash(self._seed).to_numpy()
        ascending = hashes.argsort()  # Searching in order keeps to the processor's cache.
        nearest = np.empty(len(ids), np.int64)
        nearest[ascending] = self._order[self._hashes.searchsorted(hashes[ascending]).clip(max=len(self.ids) - 1)]
        return pl.select(pl.when(self.ids.gather(nearest) == ids).then(pl.Series(nearest + self._first))).to_series()
