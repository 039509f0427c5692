"""Chooses the sentence that proves each claim."""

import polars as pl

from pers_graph.aspects.mentions import faults, praises

LEAST_QUOTABLE = 0.05
QUOTE_FADE_A_YEAR = 0.93


def choose_quotes(mentions: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """place, aspect, row, start, end: the best sentence for each row of `claims` that is praised or faulted.

    Praise is quoted from reviews that were happy overall where there are any, and newer reviews are preferred.
    """
    agrees = pl.when("praised").then(pl.col("stars") >= 4).otherwise(pl.col("stars") <= 3).fill_null(True)
    years_old = (pl.col("day").max().over("place", "aspect") - pl.col("day")).fill_null(0).clip(0, 3650) / 365
    return (
        mentions.lazy()
        .filter(~pl.col("is_tip"), pl.col("quotable") >= LEAST_QUOTABLE)
        .join(claims.lazy().select("place", "aspect", "praised", "faulted"), on=["place", "aspect"])
        .filter((pl.col("praised") & praises) | (pl.col("faulted") & faults))
        .with_columns(merit=pl.col("quotable") * (1 + agrees) * QUOTE_FADE_A_YEAR**years_old)
        .filter(pl.col("merit") == pl.col("merit").max().over("place", "aspect"))
        .sort("row")
        .unique(["place", "aspect"], keep="first")
        .select("place", "aspect", "row", "start", "end")
        .collect()
    )
