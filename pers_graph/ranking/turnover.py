"""Tells how much of a corpus has changed, from a small sample of hashes that names nobody."""

import numpy as np
import polars as pl

from pers_graph.ranking.arrays import Ints
from pers_graph.ranking.corpus import Corpus

SKETCH_SIZE = 8192  # enough to tell a turnover of 5% to within a tenth of itself


def sketch_of(corpus: Corpus) -> Ints:
    """The smallest hashes of the reviews and events, without their users: a sample that similar corpora share."""
    table = pl.concat([corpus.visits, corpus.events], how="diagonal_relaxed")
    numbers = pl.col("day", "stars", "kind").cast(pl.Float64)  # A hash also depends on the type.
    facts = table.select(numbers, place=corpus.places["id"].hash().gather(table["place"])).hash_rows().sort()
    hashes = facts.to_frame("facts").with_columns(repeat=pl.int_range(pl.len()) - facts.search_sorted(facts, "left"))
    return np.sort(hashes.hash_rows().bottom_k(SKETCH_SIZE).to_numpy())


def turnover(sketch: Ints, other: Ints) -> float:
    """The share of the reviews and events of two corpora that only one of them has."""
    sample = np.union1d(sketch, other)[:SKETCH_SIZE]
    return float(np.mean(~(np.isin(sample, sketch) & np.isin(sample, other)))) if len(sample) else 0.0
