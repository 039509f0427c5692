"""Learns what a happy visitor will praise, from what others said of the place and what the visitor said elsewhere."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec.structs import replace
from scipy.special import expit, logit

from pers_graph.explain.norms import Array, AspectNorm, Linking, Norms
from pers_graph.explain.tallies import tally
from pers_graph.text.aspects import Aspect
from pers_graph.text.scores import praises

CLEARLY = 0.3  # praise counts as clear when its sentence is at least this quotable
MOST_REVIEWS = 100_000
STIFFNESS = 3.0
NEWTON_STEPS = 8


def fit_norms(mentions: pl.DataFrame, aspects: Sequence[Aspect], linking: Linking) -> Norms:
    names = [aspect.name for aspect in aspects]
    totals = tally(mentions, "place", names)[1].sum(0) + 0.01
    shares = (totals / totals.sum(1, keepdims=True)).T.tolist()
    norms = Norms({each.name: AspectNorm(each, *own) for each, own in zip(aspects, shares, strict=True)}, linking)
    features, outcomes = _examples(mentions, norms)
    fitted = {}
    for column, (name, norm) in enumerate(norms.aspects.items()):
        usual = float((outcomes[:, column].sum() + norm.praise_share) / (len(outcomes) + 1.01))
        # With little data, the odds follow the place's lift of praise and the user's lift of mentions.
        start = np.zeros(features.shape[1])
        start[[0, 1 + len(names) + column, 1 + 2 * len(names) + column]] = logit(usual), 1, 1
        intercept, *weights = _regress(features, outcomes[:, column], start).round(6).tolist()
        place, user = tuple(weights[: 2 * len(names)]), tuple(weights[2 * len(names) :])
        fitted[name] = replace(norm, usual_chance=usual, intercept=intercept, place_weights=place, user_weights=user)
    return Norms(fitted, linking)


def _examples(mentions: pl.DataFrame, norms: Norms) -> tuple[Array, Array]:
    """For happy reviews by people who wrote others: [reviews, 1 + 4 * aspects], and what each praised clearly."""
    names = list(norms.aspects)
    reviews = (
        mentions.select("row", "place", "user", "stars", "is_tip")
        .filter(pl.col("row").is_first_distinct())
        .filter(pl.col("user") >= 0, pl.len().over("user") > 1, pl.col("stars").fill_null(5) >= 4, ~pl.col("is_tip"))
        .sort("row")
    )
    reviews = reviews.gather_every(reviews.height // MOST_REVIEWS + 1)
    theirs = mentions.join(reviews, on="row", how="semi")
    own = tally(theirs, "row", names)[1]
    features = [np.ones((reviews.height, 1))]
    for owner in ("place", "user"):
        owners, counts = tally(mentions.select(owner, "aspect", "polarity").join(reviews, owner, "semi"), owner, names)
        # A review must not see itself among its place's and its author's mentions.
        features.append(norms.log_lifts(counts[np.searchsorted(owners, reviews[owner].to_numpy())] - own))
    return np.hstack(features), tally(theirs, "row", names, praises & (pl.col("quotable") > CLEARLY))[1][:, 1]


def _regress(features: Array, outcomes: Array, start: Array) -> Array:
    """Logistic regression, drawn toward `start`."""
    weights = start.copy()
    for _ in range(NEWTON_STEPS):
        chances = expit(features @ weights)
        curvature = (features.T * (chances * (1 - chances))) @ features + STIFFNESS * np.eye(len(start))
        step = np.linalg.solve(curvature, features.T @ (outcomes - chances) - STIFFNESS * (weights - start))
        weights += step / max(1, np.abs(step).max())  # A full step can overshoot for a rare aspect.
    return weights
