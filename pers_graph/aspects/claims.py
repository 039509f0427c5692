"""Decides what may be said of a place. With thin evidence, nothing is."""

from typing import Any

import numpy as np
import polars as pl

from pers_graph.aspects.config import Linking
from pers_graph.aspects.mentions import Array, aspect_grid
from pers_graph.aspects.priors import CorpusPriors

OTHER_OPINIONS = 10  # are added to a place's own, so that two remarks among five do not tell what it is about


def make_claims(compared: pl.DataFrame, priors: CorpusPriors) -> pl.DataFrame:
    """Add praised, faulted, faulted_lately, stands_out and incidental to the rows of `Peers.compare`.

    A claim must hold by the plain counts, which people are shown, and still hold once old opinions have faded.
    """
    config = priors.config.claims
    positive, negative, percentile = pl.col("positive"), pl.col("negative"), pl.col("percentile")
    fitting = pl.col("relevant") & pl.col("aspect").is_in(priors.citable)
    opinions = pl.col("reviewers").sum().over("place")
    enough = config.min_share * opinions

    def praised_by(ratio: float) -> pl.Expr:
        return (positive >= ratio * negative) & (pl.col("faded_positive") >= ratio * pl.col("faded_negative"))

    # Six against four could be the toss of a coin, which strays by the square root of the number of tosses.
    is_beyond_chance = positive >= negative + (positive + negative).sqrt()
    admired = (
        (positive >= config.min_admirers) & is_beyond_chance & (positive >= enough) & praised_by(config.praise_ratio)
    )

    def outvoted(for_it: pl.Expr, against_it: pl.Expr, fewest: int) -> pl.Expr:
        return (against_it >= fewest) & (against_it >= config.fault_ratio * for_it)

    outvoted_in_all = outvoted(positive, negative, config.min_critics)
    outvoted_lately = outvoted(pl.col("recent_positive"), pl.col("recent_negative"), config.min_recent_critics)
    praised = fitting & admired & ~outvoted_lately & (percentile >= config.min_percentile).fill_null(True)
    still_faulted = (negative >= enough) & (pl.col("faded_negative") > pl.col("faded_positive"))
    faulted = fitting & still_faulted & (outvoted_in_all | outvoted_lately)
    distinctive = (pl.col("lift") >= config.standout_lift) | (percentile >= config.standout_percentile).fill_null(False)
    stands_out = praised & distinctive & praised_by(config.standout_ratio)
    is_minor = pl.col("reviewers") < config.incidental_share * (opinions + OTHER_OPINIONS)
    claims = compared.with_columns(
        praised=praised,
        faulted=faulted,
        faulted_lately=faulted & ~outvoted_in_all,
        stands_out=stands_out,
        incidental=is_minor & pl.col("aspect").cast(pl.String).is_in(config.vague_aspects),
    )
    return claims.drop("relevant", "faded_positive", "faded_negative")


def is_linked(claim: Any, linking: Linking) -> Any:
    """Whether the three methods use a claim. Given `pl.col` in place of one claim, the same as a filter."""
    return claim.stands_out if linking == "standout" else claim.positive > claim.negative


def standout_flags(claims: pl.DataFrame, aspects: list[str], places: int) -> Array:
    """[aspects, places]: whether the place stands out for the aspect."""
    return np.ascontiguousarray(aspect_grid(claims, pl.col("stands_out"), places, aspects).T == 1)
