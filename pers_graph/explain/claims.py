"""Decides what may be said of a place. With thin evidence, nothing is."""

import polars as pl

from pers_graph.explain import wording
from pers_graph.explain.norms import Norms
from pers_graph.explain.peers import Peers

FEWEST_ADMIRERS, FEWEST_CRITICS = 2, 3
PRAISE_PER_FAULT, STANDOUT_PRAISE_PER_FAULT = 1.5, 2
SMALLEST_SHARE = 0.015  # of a place's praise or faults: three stray mentions in a thousand claim nothing
STANDOUT_LIFT, STANDOUT_PERCENTILE = 1.1, 75


def make_claims(weighed: pl.DataFrame, norms: Norms, peers: Peers) -> pl.DataFrame:
    """Add the comparison, praised, faulted, stands_out and reason to the rows of `weigh_places`."""
    positive, negative = pl.col("positive"), pl.col("negative")
    citable = [name for name, norm in norms.aspects.items() if norm.citable]
    fitting = pl.col("relevant") & pl.col("aspect").is_in(citable)
    enough = SMALLEST_SHARE * (positive + negative).sum().over("place")
    praised = (pl.col("admirers") >= FEWEST_ADMIRERS) & (positive >= PRAISE_PER_FAULT * negative) & (positive >= enough)
    faulted = (pl.col("critics") >= FEWEST_CRITICS) & (negative > positive) & (negative >= enough)
    distinctive = (pl.col("lift") >= STANDOUT_LIFT) | (pl.col("percentile").fill_null(0) >= STANDOUT_PERCENTILE)
    claims = (
        peers.compare(weighed)
        .with_columns(praised=fitting & praised, faulted=fitting & faulted)
        .with_columns(stands_out=pl.col("praised") & distinctive & (positive >= STANDOUT_PRAISE_PER_FAULT * negative))
        .drop("relevant")
    )
    reasons = [wording.reason(norms.aspects[row["aspect"]].aspect, row) for row in claims.iter_rows(named=True)]
    return claims.with_columns(reason=pl.Series(reasons, dtype=pl.String))
