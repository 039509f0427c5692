"""Sums up one person's history, once for each list."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pers_graph.geo import squared_km
from pers_graph.ranking.arrays import TINY, Flags, Floats, Ints, count_in, sums_by
from pers_graph.ranking.features.events import EventTaste
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.statistics import halved
from pers_graph.ranking.features.visits import Visits, latest_visits
from pers_graph.ranking.history import History
from pers_graph.ranking.text_embedder import as_floats

LATEST_LOCATED = 64  # visits that tell where someone goes
LATEST_LINKED = 50  # visits whose neighbours and transitions are followed
ACTIVITY_HALF_LIFE = 60
HOME_KM = 5.0
JUST_OPENED_DAYS = 120
DAYS_FLOOR = 5  # added before a logarithm, so that a day or two makes little difference
NEVER_SEEN = 9  # the logarithm of the days since the last visit, for someone who has made none
PRIOR_TEXTS = 2
PRIOR_VISITS = 0.5  # shrinks what is said of a person with few visits


class SparseVector(NamedTuple):
    """An index may occur several times, and its amounts then add up."""

    indices: Ints
    amounts: Floats

    def at(self, indices: Ints, size: int) -> Floats:
        return sums_by(self.indices, self.amounts, size).take(indices)


class VisitedPoints(NamedTuple):
    xyz: Floats  # [points, 3] in the list's region
    weights: dict[str, Floats]  # ways to weigh the points, by name; each adds up to 1
    centre: Floats  # [3]; NaN if there are no points


class CategoryTaste(NamedTuple):
    """Each array is [categories + 1]."""

    shares: Floats  # of the person's visits
    lifts: Floats  # the logarithm of that share over the usual one
    ratings: Floats  # stars above the person's own average


class WordTaste(NamedTuple):
    of_places: Floats  # [word dimensions] what is said of the places that the person went to
    own: Floats  # [word dimensions] what the person says, less what everyone says at those places
    implied: Floats  # the taste embedding of people who write like that


@dataclass(frozen=True, slots=True)
class UserProfile:
    region: int  # where the list is ranked
    visits: Visits
    features: dict[str, float]  # those of the person alone
    taste: Floats  # an embedding on the region's axes
    content: Floats  # an embedding
    words: WordTaste
    name_words: SparseVector
    categories: CategoryTaste
    points: VisitedPoints
    neighbours: SparseVector  # over places, as is the next
    transitions: SparseVector
    events: EventTaste | None  # None for a person with no events
    friend_places: Ints  # sorted
    interests: Floats  # [aspects] shares of mentions


def make_profile(snapshot: Snapshot, history: History, region: int) -> UserProfile:
    """The order of the history makes no difference."""
    catalog, visits = snapshot.catalog, latest_visits(snapshot, history)
    places, weights = visits.places, visits.weights
    total = weights.sum()
    shares = weights / (total + TINY)
    local = catalog.regions[places] == region
    taste = (weights * local).astype(np.float32) @ snapshot.taste.own[places]
    content = weights.astype(np.float32) @ snapshot.content.own[places]
    generosity = visits.verdicts.sum() / (len(places) + 1)
    points = _visited_points(snapshot, visits, local)
    friend_places = np.sort(history.friend_places)
    interests = snapshot.aspects.interests(history)
    spread = squared_km(points.xyz, points.centre)
    went_early = snapshot.first_ages[places] - visits.ages < JUST_OPENED_DAYS

    features: dict[str, Any] = _activity(history, visits) | {
        "habits: generosity": generosity,
        "habits: consistency": np.sqrt(taste @ taste) / (total + PRIOR_VISITS),
        "habits: spread": np.log1p(points.weights["ever"] @ spread),
        "habits: near home": float(points.weights["ever"] @ (spread < HOME_KM**2)),
        "habits: liked by friends": shares @ (count_in(friend_places, places) > 0) if len(friend_places) else 0,
        "habits: goes early": weights @ went_early / (total + 1),
        "habits: located": len(points.xyz) > 0,
    }
    features.update(zip(snapshot.habits.names, (shares @ snapshot.habits.values[places]).tolist(), strict=True))
    for aspect, interest in zip(catalog.aspects, interests.tolist(), strict=True):
        features[f"habits: mentions {aspect}"] = interest

    words, neighbours, transitions = catalog.name_words, snapshot.neighbours, snapshot.transitions
    linked, recent_shares = places[:LATEST_LINKED], visits.recency / (visits.recency.sum() + TINY)
    return UserProfile(
        region=region,
        visits=visits,
        features=features,
        taste=_shrunk_direction(taste),
        content=_shrunk_direction(content),
        words=_word_taste(snapshot, history, visits, region),
        name_words=_sum_rows(words.numbers, words.weights, places, weights / (total + 1)),
        categories=_category_taste(snapshot, visits, generosity),
        points=points,
        neighbours=_sum_rows(neighbours.places, neighbours.weights, linked, shares),
        transitions=_sum_rows(transitions.places, transitions.weights, linked, recent_shares),
        events=EventTaste.of(snapshot, history.events, region) if len(history.events.places) else None,
        friend_places=friend_places,
        interests=interests.astype(np.float32),
    )


def _activity(history: History, visits: Visits) -> dict[str, float]:
    ages = visits.ages
    return {
        "habits: reviews": np.log1p(len(history.been_to)),  # An outing counts as one.
        "habits: weighted visits": np.log1p(visits.weights.sum()),
        "habits: recent visits": np.log1p(halved(ages, ACTIVITY_HALF_LIFE).sum()),
        "habits: outings": np.log1p(np.count_nonzero(ages[1:] != ages[:-1])),  # A tourist has few.
        "habits: absence": np.log(ages[0] + DAYS_FLOOR) if len(ages) else NEVER_SEEN,
        "habits: tenure": np.log(ages[-1] - ages[0] + DAYS_FLOOR) if len(ages) else 0,
    }


def _visited_points(snapshot: Snapshot, visits: Visits, local: Flags) -> VisitedPoints:
    xyz = snapshot.catalog.xyz[visits.places]
    rows = (local & ~np.isnan(xyz[:, 0])).nonzero()[0][:LATEST_LOCATED]
    ways = {"ever": visits.decay, "lately": visits.recency, "rarely": visits.decay * snapshot.rarity[visits.places]}
    table = np.array(list(ways.values())).take(rows, axis=1)
    table /= table.sum(axis=1, keepdims=True) + np.finfo(np.float64).tiny
    weights = dict(zip(ways, table, strict=True))
    return VisitedPoints(xyz[rows], weights, weights["ever"] @ xyz[rows] if len(rows) else np.full(3, np.nan))


def _category_taste(snapshot: Snapshot, visits: Visits, generosity: float) -> CategoryTaste:
    labels, usual_shares = snapshot.catalog.categories, snapshot.category_shares
    numbers, strengths = labels.numbers[visits.places].ravel(), labels.weights[visits.places]

    def by_category(values: Floats) -> Floats:
        return np.bincount(numbers, (strengths * values[:, None]).ravel(), len(usual_shares)).astype(np.float32)

    counts, total = by_category(visits.weights), visits.weights.sum()
    return CategoryTaste(
        shares=counts / np.float32(total + PRIOR_VISITS),
        lifts=np.log((counts + PRIOR_VISITS) / (total * usual_shares + PRIOR_VISITS), dtype=np.float32),
        ratings=by_category(visits.decay * (visits.verdicts - generosity)) / (counts + 1),
    )


def _word_taste(snapshot: Snapshot, history: History, visits: Visits, region: int) -> WordTaste:
    words = snapshot.words
    of_places = visits.weights.astype(np.float32) @ words.directions(visits.places)
    own = np.zeros_like(of_places)
    if (written := history.wording.vectors.any(axis=1)).any():
        beyond_usual = as_floats(history.wording.vectors[written]) - words.means[history.wording.places[written]]
        own = beyond_usual.sum(axis=0) / np.float32(len(beyond_usual) + PRIOR_TEXTS)
    to_taste = words.to_taste[words.region_rows[region] if region >= 0 else 0]
    return WordTaste(_shrunk_direction(of_places), own, own @ to_taste)


def _shrunk_direction(total: Floats) -> Floats:
    """Of a length near 1 if many visits agree, and shorter if there are few."""
    direction: Floats = total / (np.sqrt(total @ total) + np.float32(PRIOR_VISITS))
    return direction


def _sum_rows(indices: Ints, values: Floats, places: Ints, weights: Floats) -> SparseVector:
    """The weighted sum of some places' rows of a sparse matrix whose rows are of one width."""
    amounts = values.take(places, axis=0) * weights[: len(places), None]
    return SparseVector(indices.take(places, axis=0).ravel(), amounts.ravel())
