"""Scores each place on each aspect, from what its reviews say."""

import polars as pl

from pers_graph.aspects.mentions import faults, praises

MAX_POLARITY, MAX_SENTENCES = 0.97, 9  # These bound what one review can do to a score.
DIGITS = 6  # Sums in parallel differ in their last bits, and rounding makes a build repeatable.

# Most opinions are praise, so places differ in how warmly and at what length they are praised.
_warmth = (MAX_POLARITY * pl.col("polarity").cast(pl.Float64)).arctanh() / 2
_strength = _warmth * pl.col("mentions").clip(1, MAX_SENTENCES).sqrt()


def mean_strengths(mentions: pl.DataFrame) -> dict[str, float]:
    """The average opinion of each aspect that is mentioned."""
    return dict(mentions.group_by("aspect").agg(_strength.mean().round(DIGITS)).sort("aspect").iter_rows())


def score_places(mentions: pl.DataFrame, means: dict[str, float], shrinkage: float) -> pl.DataFrame:
    """A row for each place and aspect: place, aspect, positive, negative, and a score from -1 to 1.

    Each place starts with `shrinkage` average opinions. Stars play no part: the score is what the text adds to them.
    """
    prior = pl.col("aspect").cast(pl.String).replace_strict(means, default=0.0, return_dtype=pl.Float64)
    shrunk = (pl.col("sum") + shrinkage * prior) / (pl.col("count") + shrinkage)
    return (
        mentions.group_by("place", "aspect")
        .agg(positive=praises.sum(), negative=faults.sum(), sum=_strength.sum(), count=pl.len())
        .with_columns(score=shrunk.tanh().round(DIGITS))
        .drop("sum", "count")
        .sort("place", "aspect")
    )
