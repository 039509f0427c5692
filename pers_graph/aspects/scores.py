"""Scores each place on each aspect, from what its reviews say."""

import polars as pl

MAX_POLARITY, MAX_SENTENCES = 0.97, 9  # These bound what one review can do to a score.
DIGITS = 6  # Sums in parallel differ in their last bits, and rounding makes a build repeatable.

# Most opinions are praise, so places differ in how warmly and at what length they are praised.
_warmth = (MAX_POLARITY * pl.col("polarity").cast(pl.Float64)).arctanh() / 2
_strength = _warmth * pl.col("mentions").clip(1, MAX_SENTENCES).sqrt()


def mean_strengths(voices: pl.DataFrame) -> dict[str, float]:
    """The average opinion of each aspect that is mentioned."""
    return dict(voices.group_by("aspect").agg(_strength.mean().round(DIGITS)).sort("aspect").iter_rows())


def score_places(voices: pl.DataFrame, means: dict[str, float], shrinkage: float) -> pl.DataFrame:
    """A row for each place and aspect, with a score from -1 to 1: the weighted mean of its opinions.

    Each place starts with `shrinkage` average opinions. Stars play no part: the score is what the text adds to them.
    """
    prior = pl.col("aspect").cast(pl.String).replace_strict(means, default=0.0, return_dtype=pl.Float64)
    shrunk = (pl.col("sum") + shrinkage * prior) / (pl.col("weight") + shrinkage)
    return (
        voices.group_by("place", "aspect")
        .agg(sum=(pl.col("weight") * _strength).sum(), weight=pl.col("weight").sum())
        .select("place", "aspect", score=shrunk.tanh().round(DIGITS))
    )
