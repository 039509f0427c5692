"""What reviews say of each place: of each of its aspects, over the years, and in stars."""

import numpy as np
import polars as pl

from pers_graph.aspects.forecast import PraiseForecast
from pers_graph.aspects.mentions import PRAISE, aspect_numbers, faults, praises, tally
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.aspects.scores import DIGITS, score_places
from pers_graph.aspects.voices import count_voices, latest_words

YEARLY = ("years", "positive_by_year", "negative_by_year")  # parallel lists


def describe_places(voices: pl.DataFrame, priors: CorpusPriors, forecast: PraiseForecast) -> pl.DataFrame:
    """A row for each place and aspect: the counts of `count_voices`, reviewers, score, lift, pull and YEARLY.

    `pull` is the KNOWN_FOR edge's name for the place's logit in `PraiseForecast`.
    """
    key = ["place", "aspect"]
    described = (
        count_voices(voices, "aspect")
        .join(score_places(voices, priors.mean_strengths, priors.config.score_shrinkage), on=key)
        .join(_by_year(voices), on=key, how="left")
        .sort(key)
    )
    places, counts = tally(voices, "place", priors.names)
    logits = forecast.place_logits(priors.log_lifts(counts)).round(DIGITS)
    row, column = np.searchsorted(places, described["place"].to_numpy()), aspect_numbers(described, priors.names)
    return described.with_columns(
        reviewers=pl.col("positive") + pl.col("negative"),
        lift=priors.lifts(counts)[row, PRAISE, column],
        pull=logits[row, column],
    )


def _by_year(voices: pl.DataFrame) -> pl.DataFrame:
    return (
        voices.lazy()
        .filter(praises | faults, pl.col("day").is_not_null())
        .group_by("place", "aspect", years=pl.col("day").cast(pl.Date).dt.year())
        .agg(positive_by_year=praises.sum(), negative_by_year=faults.sum())
        .sort("years")
        .group_by("place", "aspect")
        .agg(*YEARLY)
        .collect()
    )


def count_stars(reviews: pl.DataFrame) -> pl.DataFrame:
    """For each place, by each person's latest review: how many people there are, how many gave stars, and their sum."""
    stars = pl.col("stars").cast(pl.Float64)
    latest = latest_words(reviews.filter(~pl.col("is_tip")).select("row", "place", "user", "day", "stars"))
    return latest.group_by("place").agg(people=pl.len(), raters=stars.count(), stars=stars.sum())
