"""Turns mentions into the properties of KNOWN_FOR and CARES_ABOUT edges.

A mentions table has a row for each review or tip and each aspect that it speaks of: place, user (-1: no author),
review, is_tip, stars, day, aspect, polarity, mentions, start, end, quotable. Given the norms, a place's or user's
rows alone give the same answer as the whole table, so a write reuses what a build runs.
"""

from collections.abc import Callable, Sequence

import polars as pl

from pers_graph.explain.norms import AspectNorm, Linking, Norms
from pers_graph.text.aspects import Aspect
from pers_graph.text.scores import CLEAR, Usual, score_places

PLACE_PRIOR, USER_PRIOR = 20, 20  # mentions' worth of pull toward the usual shares
LEAST_QUOTABLE = 0.05
QUOTE_FADE_A_YEAR = 0.93

_praises, _faults = pl.col("polarity") > CLEAR, pl.col("polarity") < -CLEAR


def fit_norms(mentions: pl.DataFrame, aspects: Sequence[Aspect], linking: Linking) -> Norms:
    counts = mentions.group_by("aspect").agg(pl.len(), _praises.sum()).rows_by_key("aspect", unique=True)
    praise = mentions.filter(_praises).select("review")
    norms = {}
    for aspect in aspects:
        mentioned, praised = counts.get(aspect.name, (0, 0))
        norms[aspect.name] = AspectNorm(
            aspect,
            mention_share=(mentioned + 0.01) / (mentions.height + 1),
            praise_share=(praised + 0.01) / (praise.height + 1),
            praise_rate=(praised + 0.01) / (praise.n_unique() + 1),
        )
    return Norms(norms, linking)


def norm(norms: Norms, field: Callable[[AspectNorm], float]) -> pl.Expr:
    return pl.col("aspect").replace_strict({name: float(field(each)) for name, each in norms.aspects.items()})


def _lift(count: str, owner: str, usual: pl.Expr, prior: int) -> pl.Expr:
    """The owner's share of `count` for an aspect over the usual share, shrunk toward 1."""
    return (pl.col(count) + prior * usual) / (pl.col(count).sum().over(owner) + prior) / usual


def _voices(said: pl.Expr) -> pl.Expr:
    """Different people, where each review with no author counts as one."""
    named = pl.col("user") >= 0
    return pl.col("user").filter(said & named).n_unique() + (said & ~named).sum()


def weigh_users(mentions: pl.DataFrame, norms: Norms) -> pl.DataFrame:
    """user, aspect, mentions, weight, lift."""
    return (
        mentions.filter(pl.col("user") >= 0)
        .group_by("user", "aspect")
        .agg(mentions=pl.len())
        .with_columns(
            weight=pl.col("mentions") / pl.col("mentions").sum().over("user"),
            lift=_lift("mentions", "user", norm(norms, lambda each: each.mention_share), USER_PRIOR),
        )
        .sort("user", "aspect")
    )


def weigh_places(mentions: pl.DataFrame, norms: Norms, usual: Usual) -> pl.DataFrame:
    """place, aspect, positive, negative, score, lift, and how many people are admirers, critics and reviewers."""
    voices = mentions.group_by("place", "aspect").agg(
        admirers=_voices(_praises), critics=_voices(_faults), reviewers=_voices(_praises | _faults)
    )
    return (
        score_places(mentions, usual)
        .select("place", "aspect", "positive", "negative", pl.col("score").round(6))
        .join(voices, on=["place", "aspect"])
        .with_columns(lift=_lift("positive", "place", norm(norms, lambda each: each.praise_share), PLACE_PRIOR))
        .sort("place", "aspect")
    )


def choose_quotes(mentions: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """place, aspect, review, start, end: the best sentence for each row of `claims` that is praised or faulted.

    Praise is quoted from reviews that were happy overall where there are any, and newer reviews are preferred.
    """
    agrees = pl.when("praised").then(pl.col("stars") >= 4).otherwise(pl.col("stars") <= 3).fill_null(True)
    years_old = (pl.col("day").max().over("place", "aspect") - pl.col("day")).fill_null(0).clip(0, 3650) / 365
    return (
        mentions.lazy()
        .filter(~pl.col("is_tip"), pl.col("quotable") >= LEAST_QUOTABLE)
        .join(claims.lazy().select("place", "aspect", "praised", "faulted"), on=["place", "aspect"])
        .filter((pl.col("praised") & _praises) | (pl.col("faulted") & _faults))
        .with_columns(merit=pl.col("quotable") * (1 + agrees) * QUOTE_FADE_A_YEAR**years_old)
        .filter(pl.col("merit") == pl.col("merit").max().over("place", "aspect"))
        .sort("review")
        .unique(["place", "aspect"], keep="first")
        .select("place", "aspect", "review", "start", "end")
        .collect()
    )
