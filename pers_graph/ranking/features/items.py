"""Item features: those of a place alone. A number in a name is a half-life in days."""

import numpy as np

from pers_graph.liking import LIKED_STARS, TOP_STARS
from pers_graph.ranking.arrays import Flags, Floats, Ints, sums_by
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features.config import EventWeights
from pers_graph.ranking.features.statistics import OLDEST_AGE, YEAR_DAYS, bounded_ages, halved, shrunk_means
from pers_graph.ranking.features.table import Features
from pers_graph.ranking.history import BROWSING
from pers_graph.ranking.interactions import Interactions

POPULARITY_HALF_LIVES = (7, 20, 60, 150, 365)
AUDIENCE_HALF_LIVES = (30, 180)
OPEN_BEFORE_FIRST_REVIEW_DAYS = 20
PACE_HALF_LIFE = 180
SEASON_AHEAD_DAYS = 91  # the middle of the coming half year
ACTIVITY_HALF_LIFE = 120
ATTENTION_HALF_LIFE = 30
TENURED_OUTINGS, REGULAR_OUTINGS = 5, 4  # days on which a person wrote
KEEN_REVIEWS = 5  # recent ones


def _log(values: Floats | Ints, *, floor: float) -> Floats:
    """The floor sets how far below a small value a zero lies."""
    logarithms: Floats = np.log(values + floor)
    return logarithms


def popularity(past: Interactions, first_ages: Floats) -> Features:
    count = len(first_ages)
    features: Features = {}
    for half_life in POPULARITY_HALF_LIVES:
        weights = halved(past.ages, half_life)
        # A place that opened last month has had only a month in which to gather visits.
        exposure = 1 - halved(first_ages + OPEN_BEFORE_FIRST_REVIEW_DAYS, half_life)
        visits, likes = sums_by(past.places, weights, count), sums_by(past.places, weights * past.positive, count)
        features[f"popularity: visits {half_life}"] = _log(visits, floor=0.2)
        features[f"popularity: likes {half_life}"] = _log(likes / exposure, floor=0.2)
    features["popularity: visits"] = _log(np.bincount(past.places, minlength=count), floor=0.5)
    return features


def trend(past: Interactions, first_ages: Floats) -> Features:
    count = len(first_ages)
    last_ages = np.full(count, OLDEST_AGE)
    np.minimum.at(last_ages, past.places, past.ages)
    # Reviews a day, up to the latest one. The divisor is the area under the decay.
    before_latest = halved(past.ages - last_ages[past.places], PACE_HALF_LIFE)
    pace = np.bincount(past.places, before_latest, count) / (PACE_HALF_LIFE / np.log(2))
    # 1 for a review at the time of year that is coming, and -1 half a year off. Part of a year would be biased.
    in_season = np.cos((past.ages + SEASON_AHEAD_DAYS) * 2 * np.pi / YEAR_DAYS)
    in_whole_years = past.ages < first_ages[past.places] // YEAR_DAYS * YEAR_DAYS
    return {
        "trend: age": _log(first_ages, floor=10),
        "trend: season": shrunk_means(past.places, in_season, in_whole_years, count, shrinkage=20),
        "trend: quiet days": _log(last_ages, floor=3),
        "trend: missed reviews": np.log1p(pace * last_ages),
    }


def quality(past: Interactions, decay: Floats, count: int) -> Features:
    recent = halved(past.ages, half_life=90)
    no_verdict = np.isnan(past.ratings)
    liked, top = (np.where(no_verdict, np.nan, past.ratings >= stars) for stars in (LIKED_STARS, TOP_STARS))
    return {
        "quality: liked": shrunk_means(past.places, liked, decay, count, shrinkage=3),
        "quality: stars": shrunk_means(past.places, past.ratings, decay, count, shrinkage=2),
        "quality: recent stars": shrunk_means(past.places, past.ratings, recent, count, shrinkage=3),
        "quality: five stars": shrunk_means(past.places, top, decay, count, shrinkage=3),
    }


def audience(past: Interactions, decay: Floats, count: int) -> Features:
    """Who comes: people who review all year, or those who pass through."""
    authors = past.users + 1  # 0: no author

    def authors_total(values: Floats | Flags | None, anonymous: int) -> Floats:
        return np.where(authors > 0, np.bincount(authors, values)[authors], anonymous)

    starts_a_day = (np.diff(past.ages, prepend=-1) != 0) | (np.diff(authors, prepend=-1) != 0)
    reviews = authors_total(None, anonymous=1)
    recent_reviews = authors_total(halved(past.ages, ACTIVITY_HALF_LIFE), anonymous=0)
    outings = authors_total(starts_a_day, anonymous=1)
    recent = halved(past.ages, half_life=60)
    features = {
        "audience: activity": shrunk_means(past.places, np.log(reviews), decay, count, shrinkage=2),
        "audience: tenure": shrunk_means(past.places, outings >= TENURED_OUTINGS, decay, count, shrinkage=2),
        "audience: recent activity": shrunk_means(past.places, np.log1p(recent_reviews), recent, count, shrinkage=2),
    }
    votes = {
        "regulars": past.positive & (outings >= REGULAR_OUTINGS),
        "keenest": np.log1p(recent_reviews / KEEN_REVIEWS),
    }
    for half_life in AUDIENCE_HALF_LIVES:
        weights = halved(past.ages, half_life)
        for who, vote in votes.items():
            features[f"audience: {who} {half_life}"] = _log(sums_by(past.places, weights * vote, count), floor=0.2)
    return features


def chain(catalog: Catalog, past: Interactions, decay: Floats) -> Features:
    def at_other_branches(values: Floats | Flags) -> Floats:
        return np.subtract(sums_by(catalog.chains, values)[catalog.chains], values, dtype=np.float64)

    branches = at_other_branches(np.bincount(past.places, minlength=len(catalog)) > 0)
    likes = at_other_branches(sums_by(past.places, past.positive * decay, len(catalog)))
    return {"chain: branches": np.log1p(branches), "chain: likes elsewhere": np.log1p(likes / np.maximum(branches, 1))}


def attention(past: Interactions, weights: EventWeights, count: int) -> Features:
    """Views, clicks and saves. Each person counts once at a place, by their latest."""
    rows = past.last_of_each_pair(np.flatnonzero(np.isin(past.kinds, BROWSING)))
    votes = weights.by_kind()[past.kinds[rows]] * halved(bounded_ages(past.ages[rows]), ATTENTION_HALF_LIFE)
    return {"events: attention": np.log1p(sums_by(past.places[rows], votes, count))}


def in_categories(catalog: Catalog, keys: list[str]) -> Features:
    features = {key: np.zeros(len(catalog), np.float32) for key in keys}
    for key in features.keys() & catalog.category_keys:
        features[key][catalog.in_category(catalog.category_keys.index(key))] = 1
    return {f"category: is {key}": column for key, column in features.items()}
