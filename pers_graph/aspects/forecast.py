"""Learns what a happy visitor will praise, from what others said of the place and what the visitor said elsewhere."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.special import expit, logit

from pers_graph.aspects.mentions import PRAISE, Array, has_author, praises, tally
from pers_graph.aspects.priors import SMOOTHING, CorpusPriors
from pers_graph.aspects.scores import DIGITS

NEWTON_STEPS = 8
is_happy = pl.col("stars").fill_null(5) >= 4


@dataclass(frozen=True)
class PraiseForecast:
    """For each aspect, a logistic regression of whether a happy review praises it clearly."""

    usual_chances: Array  # [aspects]
    intercepts: Array  # [aspects]
    place_weights: Array  # [aspects, 2 * aspects], on the log lifts of the place's other reviews
    user_weights: Array  # [aspects, 2 * aspects], on the log lifts of the author's other reviews

    @classmethod
    def fit(cls, mentions: pl.DataFrame, priors: CorpusPriors) -> Self:
        of_places, of_users, outcomes = _examples(mentions, priors)
        features = np.hstack([np.ones((len(outcomes), 1)), of_places, of_users])
        usual = (outcomes.sum(axis=0) + priors.shares[PRAISE]) / (len(outcomes) + 1 + SMOOTHING)
        # With little data, an aspect's odds follow the place's lift of praise for it and the user's lift of mentions.
        own, none = np.eye(len(usual)), np.zeros((len(usual), len(usual)))
        starts = np.hstack([logit(usual)[:, None], none, own, own, none])
        penalty = priors.config.forecast.regularization
        fitted = [
            _regress(features, outcome, start, penalty) for outcome, start in zip(outcomes.T, starts, strict=True)
        ]
        weights = np.round(fitted, DIGITS)
        place_weights, user_weights = np.hsplit(weights[:, 1:], 2)
        return cls(usual, weights[:, 0], place_weights, user_weights)

    def place_logits(self, log_lifts: Array) -> Array:
        """[..., aspects]: the log odds for a visitor of usual tastes."""
        logits: Array = self.intercepts + log_lifts @ self.place_weights.T
        return logits

    def user_logits(self, log_lifts: Array) -> Array:
        """[..., aspects]: what a person's tastes add to those log odds."""
        logits: Array = log_lifts @ self.user_weights.T
        return logits


def _examples(mentions: pl.DataFrame, priors: CorpusPriors) -> tuple[Array, Array, Array]:
    """For happy reviews by people who wrote others: the place's and the author's log lifts, and what each praised."""
    config, names = priors.config.forecast, priors.names
    reviews = (
        mentions.select("row", "place", "user", "stars")
        .filter(pl.col("row").is_first_distinct())
        .filter(has_author, pl.len().over("user") > 1, is_happy)
        .sort("row")
    )
    reviews = reviews.gather_every(reviews.height // config.max_reviews + 1)
    theirs = mentions.join(reviews, on="row", how="semi")
    own_counts = tally(theirs, "row", names)[1]

    def log_lifts(owner: str) -> Array:
        """A review must not see itself among its place's and its author's mentions."""
        owners, counts = tally(mentions.select(owner, "aspect", "polarity").join(reviews, owner, "semi"), owner, names)
        return priors.log_lifts(counts[np.searchsorted(owners, reviews[owner].to_numpy())] - own_counts)

    clear_praise = praises & (pl.col("quotable") > config.min_quotable)
    return log_lifts("place"), log_lifts("user"), tally(theirs, "row", names, clear_praise)[1][:, PRAISE]


def _regress(features: Array, outcomes: Array, start: Array, penalty: float) -> Array:
    """Logistic regression by Newton's method, with the weights drawn toward `start`."""
    weights = start.copy()
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features + penalty * np.eye(len(start))
        step = np.linalg.solve(curvature, features.T @ (outcomes - chances) - penalty * (weights - start))
        weights += step / max(1, np.abs(step).max())  # A full step can overshoot for a rare aspect.
    return weights
