"""What is known of one person. Training and serving both describe people in this form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pers_graph.events import EventKind, StoredEvent
from pers_graph.geo import Point
from pers_graph.liking import to_ratings
from pers_graph.ranking.arrays import Flags, Floats, Ints, no_places
from pers_graph.ranking.text_embedder import TextEmbedder, TextVectors

LATEST_TEXTS = 8  # reviews whose words are read, in order of date (newest first), place and stars
MOST_FRIEND_LIKES = 1000  # taken in order of friend and then of place, which bounds the work for a popular person

BROWSING = (EventKind.view, EventKind.click, EventKind.save)
OUTINGS = (EventKind.visit, EventKind.booking)  # Each counts as a review that gives no verdict.
IS_OUTING = np.array([kind in OUTINGS for kind in EventKind])

# A review as it is stored: place id, stars, day, the aspects that it mentions, and its polarity on each.
StoredReview = tuple[str, float | None, int | None, Sequence[str] | None, Sequence[float] | None]
_COLUMNS = ("places", "stars", "days", "polarity")  # the fields with a row for each review


class Wording(NamedTuple):
    """The words of a person's latest reviews."""

    places: Ints  # [texts]
    vectors: TextVectors


class Events(NamedTuple):
    """A person's latest event of each kind at each place."""

    places: Ints
    kinds: Ints  # EventKind
    days: Floats  # NaN: none

    def take(self, rows: Ints | Flags) -> "Events":
        return Events(self.places[rows], self.kinds[rows], self.days[rows])


NO_EVENTS = Events(no_places(), no_places(), np.empty(0))
NO_WORDING = Wording(no_places(), np.empty((0, 0), np.int8))


@dataclass(frozen=True)
class History:
    """One person's reviews and events, in any order, and no tips. `History()` is someone of whom nothing is known."""

    places: Ints = field(default_factory=no_places)  # [reviews]
    stars: Floats = field(default_factory=lambda: np.empty(0))  # [reviews]; NaN: none
    days: Floats = field(default_factory=lambda: np.empty(0))  # [reviews]; NaN: none
    polarity: Floats = field(default_factory=lambda: np.empty((0, 0)))  # [reviews, aspects] as in Corpus, or empty
    friend_places: Ints = field(default_factory=no_places)  # each place once for each friend who liked it
    wording: Wording = NO_WORDING
    events: Events = NO_EVENTS
    cares: Sequence[str] = ()  # aspects that the person says they care about
    position: Point | None = None  # where the person says they are

    @classmethod
    def of(
        cls,
        reviews: Sequence[StoredReview],
        texts: Sequence[tuple[str, str | None]],
        friend_places: Ints,
        place_numbers: Mapping[str, int],
        aspects: Sequence[str],
        embedder: TextEmbedder,
        events: Sequence[StoredEvent] = (),
    ) -> "History":
        """`texts` holds the latest reviews' place ids and texts. What the build does not know is left out."""
        written = [(place_numbers[place], text) for place, text in texts if text and place in place_numbers]
        known = [review for review in reviews if review[0] in place_numbers]
        done = [event for event in events if event[0] in place_numbers]
        columns = {aspect: column for column, aspect in enumerate(aspects)}
        polarity = np.full((len(known), len(aspects)), np.nan, np.float32)
        for row, (_, _, _, mentioned, polarities) in enumerate(known):
            for aspect, value in zip(mentioned or (), polarities or (), strict=True):
                if aspect in columns:
                    polarity[row, columns[aspect]] = value
        return cls(
            places=np.array([place_numbers[review[0]] for review in known], np.int64),
            stars=np.array([review[1] for review in known], np.float64),
            days=np.array([review[2] for review in known], np.float64),
            polarity=polarity,
            friend_places=friend_places,
            wording=Wording(
                np.array([place for place, _ in written], np.int64), embedder.embed([text for _, text in written])
            ),
            events=Events(
                places=np.array([place_numbers[place] for place, _, _ in done], np.int64),
                kinds=np.array([EventKind[kind] for _, kind, _ in done], np.int64),
                days=np.array([day for _, _, day in done], np.float64),
            ),
        )

    def without(self, place: int) -> "History":
        """As if the person had had nothing to do with the place."""
        kept = self.places != place
        columns = {name: column[kept] for name in _COLUMNS if len(column := getattr(self, name))}
        texts = self.wording.places != place
        wording = Wording(self.wording.places[texts], self.wording.vectors[texts])
        return replace(self, wording=wording, events=self.events.take(self.events.places != place), **columns)

    @cached_property
    def outings(self) -> Events:
        return self.events.take(IS_OUTING[self.events.kinds])

    @cached_property
    def been_to(self) -> Ints:
        """The places that the person reviewed, visited or booked, each once."""
        reviewed = self.places[self.latest]
        return np.union1d(reviewed, self.outings.places) if len(self.events.places) else reviewed

    @cached_property
    def ratings(self) -> Floats:
        """[reviews] stars, or what the text amounts to; NaN: no verdict."""
        return to_ratings(self.stars, self.polarity)

    @cached_property
    def latest(self) -> Ints:
        """The rows that hold the last word on each place, newest first. Of two on one day, the harsher counts."""
        rows = np.lexsort((self.ratings, self.places, -self.days))
        if len(set(self.places.tolist())) < len(rows):
            rows = rows[np.sort(np.unique(self.places[rows], return_index=True)[1])]
        return rows

    @cached_property
    def mentions(self) -> Floats:
        """[aspects] how many of the reviews mention each; empty if `polarity` is."""
        counts: Floats = (~np.isnan(self.polarity)).sum(axis=0, dtype=np.float64)
        return counts
