"""Decides what may be said of a place. With thin evidence, nothing is."""

from typing import Any

import polars as pl

from pers_graph.aspects.config import Linking
from pers_graph.aspects.priors import CorpusPriors


def make_claims(compared: pl.DataFrame, priors: CorpusPriors) -> pl.DataFrame:
    """Add praised, faulted and stands_out to the rows of `Peers.compare`."""
    config = priors.config.claims
    positive, negative = pl.col("positive"), pl.col("negative")
    fitting = pl.col("relevant") & pl.col("aspect").is_in(priors.citable)
    enough = config.min_share * (positive + negative).sum().over("place")
    admired = (pl.col("admirers") >= config.min_admirers) & (positive >= enough)
    criticised = (pl.col("critics") >= config.min_critics) & (negative >= enough)
    praised = fitting & admired & (positive >= config.praise_ratio * negative)
    faulted = fitting & criticised & (negative > positive)
    beats_peers = pl.col("percentile").fill_null(0) >= config.standout_percentile
    distinctive = (pl.col("lift") >= config.standout_lift) | beats_peers
    stands_out = praised & distinctive & (positive >= config.standout_ratio * negative)
    return compared.with_columns(praised=praised, faulted=faulted, stands_out=stands_out).drop("relevant")


def is_linked(claim: Any, linking: Linking) -> Any:
    """Whether the three methods use a claim. Given `pl.col` in place of one claim, the same as a filter."""
    return claim.stands_out if linking == "standout" else claim.positive > claim.negative
