"""What reviews say of each aspect of each place."""

import numpy as np
import polars as pl

from pers_graph.aspects.forecast import PraiseForecast
from pers_graph.aspects.mentions import PRAISE, aspect_numbers, faults, has_author, praises, tally
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.aspects.scores import DIGITS, score_places


def _people(said: pl.Expr) -> pl.Expr:
    """Different people, where each review with no author counts as one."""
    return pl.col("user").filter(said & has_author).n_unique() + (said & ~has_author).sum()


def describe_places(mentions: pl.DataFrame, priors: CorpusPriors, forecast: PraiseForecast) -> pl.DataFrame:
    """place, aspect, positive, negative, score, lift, pull, and counts of admirers, critics and reviewers.

    `pull` is the KNOWN_FOR edge's name for the praise logit of `PraiseForecast`.
    """
    people = mentions.group_by("place", "aspect").agg(
        admirers=_people(praises), critics=_people(faults), reviewers=_people(praises | faults)
    )
    scored = (
        score_places(mentions, priors.mean_strengths, priors.config.score_shrinkage)
        .join(people, on=["place", "aspect"])
        .sort("place", "aspect")
    )
    places, counts = tally(mentions, "place", priors.names)
    logits = forecast.place_logits(priors.log_lifts(counts)).round(DIGITS)
    row, column = np.searchsorted(places, scored["place"].to_numpy()), aspect_numbers(scored, priors.names)
    return scored.with_columns(lift=priors.lifts(counts)[row, PRAISE, column], pull=logits[row, column])
