"""Sums up one person's history, once for each list, or the histories of a batch of people."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pers_graph.ranking.arrays import TINY, Flags, Floats, Ints
from pers_graph.ranking.features.batches import SparseVector, sums_each, take_each
from pers_graph.ranking.features.events import EventTaste
from pers_graph.ranking.features.person import Person
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.statistics import halved
from pers_graph.ranking.features.table import FeatureTable, coordinate_names
from pers_graph.ranking.features.visits import Visits
from pers_graph.ranking.history import History
from pers_graph.ranking.text_embedder import as_floats

LATEST_LOCATED = 64  # visits that tell where someone goes
LATEST_LINKED = 50  # visits whose neighbours and transitions are followed
ACTIVITY_HALF_LIFE = 60
HOME_KM = 5.0
PADDING_KM = 1e4  # how far off the points lie that only pad a batch
JUST_OPENED_DAYS = 120
DAYS_FLOOR = 5  # added before a logarithm, so that a day or two makes little difference
NEVER_SEEN_DAYS = 8000  # since the last visit, for someone who has made none
PRIOR_TEXTS = 2
PRIOR_VISITS = 0.5  # shrinks what is said of a person with few visits
WAYS_TO_WEIGH = ("ever", "lately", "rarely")  # a visited point: by its age, its recency, or how few go there


class VisitedPoints(NamedTuple):
    centre: Floats  # [..., 3]; NaN if there are no points
    offsets: Floats  # [..., points, 3] from the centre, of the visits in the list's region
    weights: Floats  # [..., WAYS_TO_WEIGH, points]; each way adds up to 1


class CategoryTaste(NamedTuple):
    """Each array is [..., categories + 1]."""

    shares: Floats  # of the person's visits
    lifts: Floats  # the logarithm of that share over the usual one
    ratings: Floats  # stars above the person's own average


class WordTaste(NamedTuple):
    of_places: Floats  # [..., word dimensions] what is said of the places that the person went to
    own: Floats  # [..., word dimensions] what the person says, less what everyone says at those places
    implied: Floats  # the taste embedding of people who write like that


@dataclass(frozen=True, slots=True)
class UserProfile:
    region: int  # where the list is ranked
    visits: Visits
    features: FeatureTable  # those of the person alone
    taste: Floats  # an embedding on the region's axes
    content: Floats  # an embedding
    words: WordTaste
    name_words: SparseVector
    categories: CategoryTaste
    points: VisitedPoints
    neighbours: SparseVector  # over places, as are the next two
    transitions: SparseVector
    friend_likes: SparseVector
    events: list[EventTaste | None]  # for each person; None for one with no events
    interests: Floats  # [..., aspects] shares of mentions


def make_profile(snapshot: Snapshot, history: History, region: int) -> UserProfile:
    """The order of the history makes no difference."""
    return _profile(snapshot, Person.of(snapshot, history), [history], region)


def make_profiles(snapshot: Snapshot, histories: Sequence[History], region: int) -> UserProfile:
    """Of a batch, which takes little longer than one person does."""
    return _profile(snapshot, Person.batch([Person.of(snapshot, history) for history in histories]), histories, region)


def _profile(snapshot: Snapshot, person: Person, histories: Sequence[History], region: int) -> UserProfile:
    catalog = snapshot.catalog
    visits = Visits.weighed(snapshot.config, person.places, person.ages, person.ratings, person.strengths)
    places, weights = visits.places, visits.weights.astype(np.float32)
    total, count = _total(weights), _total(visits.strengths > 0)
    shares = weights / (total + np.float32(TINY))
    local = (catalog.regions.take(places) == region) & (visits.strengths > 0)
    taste = np.vecmat(weights * local, snapshot.taste.own.take(places, axis=0))
    generosity = _total(visits.verdicts) / (count + 1)
    points = _visited_points(snapshot, visits, local)
    friend_likes = SparseVector(person.friend_places, person.friend_likes, len(catalog))
    spread, point_weights = np.vecdot(points.offsets, points.offsets), points.weights[..., 0, :]
    went_early = snapshot.first_ages.take(places) - visits.ages < JUST_OPENED_DAYS

    habits = _activity(visits, count) | {  # each is [..., 1]
        "habits: reviews": np.log1p(person.places_known),  # An outing counts as one.
        "habits: weighted visits": np.log1p(total),
        "habits: generosity": generosity,
        "habits: consistency": _length(taste) / (total + PRIOR_VISITS),
        "habits: spread": np.log1p(_total(point_weights * spread)),
        "habits: near home": _total(point_weights * (spread < HOME_KM**2)),
        "habits: liked by friends": _total(shares * (friend_likes.at(places) > 0)),
        "habits: goes early": _total(weights * went_early) / (total + 1),
        "habits: located": _total(point_weights).round(),
    }
    names = [*habits, *snapshot.habits.names, *(f"habits: mentions {aspect}" for aspect in catalog.aspects)]
    values = [*habits.values(), np.vecmat(shares, snapshot.habits.values.take(places, axis=0)), person.interests]
    word_taste = _word_taste(snapshot, person, weights, region)
    for vector, coordinates in (("words: visited", word_taste.of_places), ("words: written", word_taste.own)):
        names += coordinate_names(vector, coordinates.shape[-1])
        values.append(coordinates)

    words, neighbours, transitions = catalog.name_words, snapshot.neighbours, snapshot.transitions
    linked, recent_shares = places[..., :LATEST_LINKED], visits.recency / (_total(visits.recency) + TINY)
    return UserProfile(
        region=region,
        visits=visits,
        features=FeatureTable(names, np.concatenate(values, axis=-1, dtype=np.float32)),
        taste=_shrunk_direction(taste),
        content=_shrunk_direction(np.vecmat(weights, snapshot.content.own.take(places, axis=0))),
        words=word_taste,
        name_words=_sum_rows(words.numbers, words.weights, places, weights / (total + 1), words.count + 1),
        categories=_category_taste(snapshot, visits, generosity),
        points=points,
        neighbours=_sum_rows(neighbours.places, neighbours.weights, linked, shares, len(catalog)),
        transitions=_sum_rows(transitions.places, transitions.weights, linked, recent_shares, len(catalog)),
        friend_likes=friend_likes,
        events=[
            EventTaste.of(snapshot, each.events, region) if len(each.events.places) else None for each in histories
        ],
        interests=person.interests.astype(np.float32),
    )


def _activity(visits: Visits, count: Floats) -> dict[str, Floats]:
    ages, real = visits.ages, visits.strengths > 0
    newest = np.minimum.reduce(ages, axis=-1, keepdims=True, where=real, initial=NEVER_SEEN_DAYS)
    oldest = np.maximum.reduce(ages, axis=-1, keepdims=True, initial=0)
    return {
        "habits: recent visits": np.log1p(_total(halved(ages, ACTIVITY_HALF_LIFE) * real)),
        "habits: outings": np.log1p(_total(ages[..., 1:] > ages[..., :-1])),  # A tourist has few.
        "habits: absence": np.log(newest + DAYS_FLOOR),
        "habits: tenure": np.log(np.where(count, oldest - newest + DAYS_FLOOR, 1)),
    }


def _visited_points(snapshot: Snapshot, visits: Visits, local: Flags) -> VisitedPoints:
    xyz = snapshot.catalog.xyz
    usable = local & ~np.isnan(xyz[visits.places, 0])
    rows = np.argsort(~usable, kind="stable")[..., : min(int(_total(usable).max()), LATEST_LOCATED)]
    places, usable = take_each(visits.places, rows), take_each(usable, rows)
    decay, recency = take_each(visits.decay, rows) * usable, take_each(visits.recency, rows) * usable
    weights = np.stack([decay, recency, decay * snapshot.rarity.take(places)], axis=-2)
    weights /= _total(weights) + np.finfo(np.float64).tiny
    points = np.where(usable[..., None], xyz.take(places, axis=0), 0)
    centre = np.where(_total(usable), np.vecmat(weights[..., 0, :], points), np.nan)
    # Measured from the centre, the squares stay small enough for 32 bits.
    offsets = np.where(usable[..., None], points - centre[..., None, :], PADDING_KM)
    return VisitedPoints(centre, offsets.astype(np.float32), weights.astype(np.float32))


def _category_taste(snapshot: Snapshot, visits: Visits, generosity: Floats) -> CategoryTaste:
    labels, usual_shares = snapshot.catalog.categories, snapshot.category_shares
    numbers, strengths = labels.numbers.take(visits.places, axis=0), labels.weights.take(visits.places, axis=0)

    def by_category(values: Floats) -> Floats:
        return sums_each(numbers, strengths * values[..., None], len(usual_shares)).astype(np.float32)

    counts, total = by_category(visits.weights), _total(visits.weights).astype(np.float32)
    return CategoryTaste(
        shares=counts / (total + PRIOR_VISITS),
        lifts=np.log((counts + PRIOR_VISITS) / (total * usual_shares + PRIOR_VISITS), dtype=np.float32),
        ratings=by_category(visits.decay * (visits.verdicts - generosity)) / (counts + 1),
    )


def _word_taste(snapshot: Snapshot, person: Person, weights: Floats, region: int) -> WordTaste:
    words = snapshot.words
    of_places = np.vecmat(weights, words.directions(person.places))
    written = np.asarray(person.text_vectors.any(axis=-1), np.float32)
    beyond_usual = as_floats(person.text_vectors) - words.means.take(person.text_places, axis=0)
    own = np.vecmat(written, beyond_usual) / (_total(written) + PRIOR_TEXTS)
    to_taste = words.to_taste[words.region_rows[region] if region >= 0 else 0]
    return WordTaste(_shrunk_direction(of_places), own, own @ to_taste)


def _total(values: Floats | Flags) -> Floats:
    """[..., 1] from [..., any]."""
    totals: Floats = np.add.reduce(values, axis=-1, keepdims=True)
    return totals


def _length(vectors: Floats) -> Floats:
    return np.sqrt(_total(vectors * vectors))


def _shrunk_direction(total: Floats) -> Floats:
    """Of a length near 1 if many visits agree, and shorter if there are few."""
    return total / (_length(total) + np.float32(PRIOR_VISITS))


def _sum_rows(indices: Ints, values: Floats, places: Ints, weights: Floats, size: int) -> SparseVector:
    """The weighted sum of some places' rows of a sparse matrix whose rows are of one width."""
    amounts = values.take(places, axis=0) * weights[..., : places.shape[-1], None]
    shape = (*places.shape[:-1], places.shape[-1] * indices.shape[1])
    return SparseVector(indices.take(places, axis=0).reshape(shape), amounts.reshape(shape), size)
