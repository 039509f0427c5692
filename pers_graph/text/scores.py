"""Scores each place on each aspect, from what its reviews say."""

import msgspec
import polars as pl

CLEAR = 0.2  # a review counts as positive or negative beyond this polarity
PRIOR_REVIEWS = 8
_SUREST, _MOST_SENTENCES = 0.97, 9  # these bound what one review can do to a score

praises, faults = pl.col("polarity") > CLEAR, pl.col("polarity") < -CLEAR
_polarity = pl.col("polarity").cast(pl.Float64)
# Most opinions are praise, so places differ in how warmly and at what length they are praised.
_strength = (_SUREST * _polarity).arctanh() / 2 * pl.col("mentions").clip(1, _MOST_SENTENCES).sqrt()


class Usual(msgspec.Struct, frozen=True):
    """The mean polarity of each aspect, on the scale of `_strength`."""

    polarity: dict[str, float]


def fit_usual(mentions: pl.DataFrame) -> Usual:
    """`mentions` has a row for each review and aspect, with place, aspect, polarity and mentions."""
    return Usual(dict(mentions.group_by("aspect").agg(_strength.mean().round(6)).sort("aspect").iter_rows()))


def score_places(mentions: pl.DataFrame, usual: Usual) -> pl.DataFrame:
    """A row for each place and aspect: place, aspect, positive, negative, and a score from -1 to 1.

    Each place starts with PRIOR_REVIEWS usual reviews. Stars play no part: the score is what the text adds to them.
    """
    prior = pl.col("aspect").cast(pl.String).replace_strict(usual.polarity, default=0.0, return_dtype=pl.Float64)
    return (
        mentions.group_by("place", "aspect")
        .agg(positive=praises.sum(), negative=faults.sum(), sum=_strength.sum(), n=pl.len())
        .with_columns(score=((pl.col("sum") + PRIOR_REVIEWS * prior) / (pl.col("n") + PRIOR_REVIEWS)).tanh())
        .drop("sum", "n")
        .sort("place", "aspect")
    )
