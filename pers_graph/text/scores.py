"""Scores each place on each aspect, from what its reviews say."""

import msgspec
import polars as pl

CLEAR = 0.2  # a review counts as positive or negative beyond this polarity
PRIOR_REVIEWS = 8


class Usual(msgspec.Struct, frozen=True):
    """What reviews usually say of each aspect."""

    polarity: dict[str, float]


def fit_usual(mentions: pl.DataFrame) -> Usual:
    """`mentions` has a row for each review and aspect: place, aspect, polarity, mentions, stars."""
    means = mentions.group_by("aspect").agg(pl.col("polarity").cast(pl.Float64).mean()).sort("aspect")
    return Usual(polarity=dict(means.iter_rows()))


def score_places(mentions: pl.DataFrame, usual: Usual) -> pl.DataFrame:
    """A row for each place and aspect: place, aspect, positive, negative, score."""
    polarity = pl.col("polarity").cast(pl.Float64)
    prior = pl.col("aspect").cast(pl.String).replace_strict(usual.polarity, default=0.0, return_dtype=pl.Float64)
    return (
        mentions.group_by("place", "aspect")
        .agg(positive=(polarity > CLEAR).sum(), negative=(polarity < -CLEAR).sum(), total=polarity.sum(), n=pl.len())
        .with_columns(score=(pl.col("total") + PRIOR_REVIEWS * prior) / (pl.col("n") + PRIOR_REVIEWS))
        .drop("total", "n")
        .sort("place", "aspect")
    )
