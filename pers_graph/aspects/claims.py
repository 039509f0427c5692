"""Decides what may be said of a place. With thin evidence, nothing is."""

from typing import Any

import polars as pl

from pers_graph.aspects.config import Linking
from pers_graph.aspects.priors import CorpusPriors


def make_claims(compared: pl.DataFrame, priors: CorpusPriors) -> pl.DataFrame:
    """Add praised, faulted and stands_out to the rows of `Peers.compare`.

    A claim must hold by the plain counts, which people are shown, and still hold once old opinions have faded.
    """
    config = priors.config.claims
    positive, negative, percentile = pl.col("positive"), pl.col("negative"), pl.col("percentile")
    fitting = pl.col("relevant") & pl.col("aspect").is_in(priors.citable)
    enough = config.min_share * pl.col("reviewers").sum().over("place")

    def praised_by(ratio: float) -> pl.Expr:
        return (positive >= ratio * negative) & (pl.col("faded_positive") >= ratio * pl.col("faded_negative"))

    admired = (positive >= config.min_admirers) & (positive >= enough) & praised_by(config.praise_ratio)
    outvoted = (negative >= config.min_critics) & (negative > positive)
    recent_negative = pl.col("recent_negative")
    outvoted_lately = (recent_negative >= config.min_recent_critics) & (recent_negative > pl.col("recent_positive"))
    praised = fitting & admired & ~outvoted_lately & (percentile >= config.min_percentile).fill_null(True)
    still_faulted = (negative >= enough) & (pl.col("faded_negative") > pl.col("faded_positive"))
    faulted = fitting & still_faulted & (outvoted | outvoted_lately)
    distinctive = (pl.col("lift") >= config.standout_lift) | (percentile >= config.standout_percentile).fill_null(False)
    stands_out = praised & distinctive & praised_by(config.standout_ratio)
    claims = compared.with_columns(praised=praised, faulted=faulted, stands_out=stands_out)
    return claims.drop("relevant", "faded_positive", "faded_negative")


def is_linked(claim: Any, linking: Linking) -> Any:
    """Whether the three methods use a claim. Given `pl.col` in place of one claim, the same as a filter."""
    return claim.stands_out if linking == "standout" else claim.positive > claim.negative
