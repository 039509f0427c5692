"""Turns the mentions table of `tallies` into the properties of KNOWN_FOR and CARES_ABOUT edges.

Given the norms, a place's or user's rows alone give the same answer as the whole table, so a write reuses what a
build runs.
"""

import numpy as np
import polars as pl

from pers_graph.explain.norms import Norms
from pers_graph.explain.tallies import columns_of, tally
from pers_graph.text.scores import Usual, faults, praises, score_places

LEAST_QUOTABLE = 0.05
QUOTE_FADE_A_YEAR = 0.93


def _voices(said: pl.Expr) -> pl.Expr:
    """Different people, where each review with no author counts as one."""
    named = pl.col("user") >= 0
    return pl.col("user").filter(said & named).n_unique() + (said & ~named).sum()


def weigh_users(mentions: pl.DataFrame, norms: Norms) -> pl.DataFrame:
    """user, aspect, mentions, praise, weight, lift; in order of user."""
    names = list(norms.aspects)
    users, counts = tally(mentions.select("user", "aspect", "polarity").filter(pl.col("user") >= 0), "user", names)
    row, column = np.nonzero(counts[:, 0])
    return pl.DataFrame(
        {
            "user": users[row],
            "aspect": pl.Series(names, dtype=pl.Categorical).gather(column),
            "mentions": counts[row, 0, column],
            "praise": counts[row, 1, column],
            "weight": counts[row, 0, column] / counts[:, 0].sum(1)[row],
            "lift": norms.lifts(counts)[row, 0, column],
        }
    )


def weigh_places(mentions: pl.DataFrame, norms: Norms, usual: Usual) -> pl.DataFrame:
    """place, aspect, positive, negative, score, lift, pull, and how many people are admirers, critics and reviewers."""
    voices = mentions.group_by("place", "aspect").agg(
        admirers=_voices(praises), critics=_voices(faults), reviewers=_voices(praises | faults)
    )
    weighed = (
        score_places(mentions, usual)
        .select("place", "aspect", "positive", "negative", pl.col("score").round(6))
        .join(voices, on=["place", "aspect"])
        .sort("place", "aspect")
    )
    places, counts = tally(mentions, "place", list(norms.aspects))
    weights = np.array([(norm.intercept, *norm.place_weights) for norm in norms.aspects.values()]).T
    pulls = weights[0] + norms.log_lifts(counts) @ weights[1:]
    row, column = np.searchsorted(places, weighed["place"].to_numpy()), columns_of(weighed, norms.aspects)
    return weighed.with_columns(lift=norms.lifts(counts)[row, 1, column], pull=pulls[row, column].round(6))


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
