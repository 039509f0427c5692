"""The places that describe a person: those they reviewed, and those of their events."""

from typing import NamedTuple, Self

import numpy as np

from pers_graph.events import EventKind
from pers_graph.liking import LIKED_STARS, MIDDLE_STARS, is_positive
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.config import EventWeights, FeaturesConfig
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.statistics import bounded_ages, halved
from pers_graph.ranking.history import IS_OUTING, History

DISLIKE_WEIGHT = 0.5
RECENT_HALF_LIFE = 45  # days before the person's latest visit
LATEST_BROWSED = 20  # places, so that an evening's browsing cannot crowd out years of visits


class Visits(NamedTuple):
    """Each array is [..., places], newest first. A view, click or save counts as part of a visit."""

    places: Ints
    ages: Floats
    ratings: Floats  # NaN: no verdict
    verdicts: Floats  # stars above the middle; a visit with none counts as a mild like
    strengths: Floats  # 1 for a review, the weight of its kind for an event, and 0 for padding
    decay: Floats  # that, faded by age
    recency: Floats  # 1 for the latest visit, and falling quickly
    weights: Floats  # by age and liking

    @classmethod
    def weighed(cls, config: FeaturesConfig, places: Ints, ages: Floats, ratings: Floats, strengths: Floats) -> Self:
        decay = config.time_decay(ages) * strengths
        return cls(
            places=places,
            ages=ages,
            ratings=ratings,
            verdicts=(np.where(np.isnan(ratings), LIKED_STARS, ratings) - MIDDLE_STARS) * strengths,
            strengths=strengths,
            decay=decay,
            recency=halved(ages - ages[..., :1], RECENT_HALF_LIFE) * strengths,
            weights=decay * np.where(is_positive(ratings), 1, DISLIKE_WEIGHT),
        )


def ages_at(snapshot: Snapshot, places: Ints, days: Floats) -> Floats:
    return bounded_ages(snapshot.catalog.last_days[places] - snapshot.days_ago - days)


def latest_visits(snapshot: Snapshot, history: History) -> tuple[Ints, Floats, Floats, Floats]:
    """Their places, ages, ratings and strengths."""
    rows = history.latest
    places, days, ratings, strengths = (
        history.places[rows],
        history.days[rows],
        history.ratings[rows],
        np.ones(len(rows)),
    )
    if len(history.events.places):
        event_places, event_days, event_strengths = _from_events(history, snapshot.config.event_weights)
        places, days = np.concatenate([places, event_places]), np.concatenate([days, event_days])
        ratings = np.concatenate([ratings, np.full(len(event_places), np.nan)])
        strengths = np.concatenate([strengths, event_strengths])
    ages = ages_at(snapshot, places, days)
    # Regions may end on different days, so the order by age is not always that by date.
    rows = np.lexsort((places, -days, ages))[: snapshot.config.latest_reviews]
    return places[rows], ages[rows], ratings[rows], strengths[rows]


def _from_events(history: History, weights: EventWeights) -> tuple[Ints, Floats, Floats]:
    """Place, day and weight of the weightiest event at each place that was neither reviewed nor dismissed."""
    places, kinds, days = history.events
    strengths = weights.by_kind()[kinds]
    settled = {*history.places.tolist(), *places[kinds == EventKind.dismissal].tolist()}
    chosen: dict[int, int] = {}
    for row in np.lexsort((-days, -strengths)).tolist():
        if (place := int(places[row])) not in settled and strengths[row] > 0:
            chosen.setdefault(place, row)
    rows = np.array(list(chosen.values()), np.int64)
    rows = rows[np.lexsort((places[rows], -days[rows]))]
    browsed = ~IS_OUTING[kinds[rows]]
    rows = rows[~browsed | (browsed.cumsum() <= LATEST_BROWSED)]
    return places[rows], days[rows], strengths[rows]
