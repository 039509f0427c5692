"""Pair features for each kind of event, through which the machine learns what each kind is worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pers_graph.events import EventKind
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.table import Features
from pers_graph.ranking.features.visits import ages_at
from pers_graph.ranking.history import BROWSING, Events

NAMES = [
    *(f"events: like a {kind.name}" for kind in EventKind),  # likeness to the places of such events
    *(f"events: own {kind.name}" for kind in BROWSING),  # such an event at this very place
]
LATEST_EVENTS = 150
SHRINKAGE = 1.0  # of the length of a kind's summed vectors, so that one event says less than several that agree


@dataclass(frozen=True, slots=True)
class EventTaste:
    region: int
    places: Ints  # [events]
    weights: Floats  # [kinds, events] by age, and 0 for an event of another kind
    directions: Floats  # [kinds, dimensions] of the places of each kind's events

    @classmethod
    def of(cls, snapshot: Snapshot, events: Events, region: int) -> "EventTaste":
        rows = np.lexsort((events.kinds, events.places, -events.days))[:LATEST_EVENTS]
        places = events.places[rows]
        weights = np.zeros((len(EventKind), len(rows)), np.float32)
        decay = snapshot.config.time_decay(ages_at(snapshot, places, events.days[rows]))
        weights[events.kinds[rows], np.arange(len(rows))] = decay
        sums = weights @ _embeddings(snapshot, places, region)
        return cls(region, places, weights, sums / (np.linalg.norm(sums, axis=1, keepdims=True) + SHRINKAGE))

    def features(self, snapshot: Snapshot, places: Ints) -> Floats:
        """[NAMES, places]."""
        likeness = self.directions @ _embeddings(snapshot, places, self.region).T
        itself = self.weights @ (self.places[:, None] == places)
        return np.concatenate([likeness, itself[list(BROWSING)]])


def event_features(snapshot: Snapshot, people: Sequence[EventTaste | None], places: Ints) -> Features:
    """`places` is [..., places]. The features are all 0 for a person with no events."""
    values = np.zeros((len(NAMES), len(people), places.shape[-1]), np.float32)
    for row, taste in enumerate(people):
        if taste:
            values[:, row] = taste.features(snapshot, np.atleast_2d(places)[row])
    return dict(zip(NAMES, values.reshape(len(NAMES), *places.shape), strict=True))


def _embeddings(snapshot: Snapshot, places: Ints, region: int) -> Floats:
    """[places, dimensions] by visitors, category and words, side by side."""
    on_same_axes = (snapshot.catalog.regions[places] == region)[:, None]
    parts = [snapshot.taste.own[places] * on_same_axes, snapshot.content.own[places], snapshot.words.directions(places)]
    return np.concatenate(parts, axis=1, dtype=np.float32)
