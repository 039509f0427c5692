"""What a request reads: people with their histories, their stored lists, and the evidence on places."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import msgspec

from pers_graph.events import DAY_MS, EventKind, StoredEvent
from pers_graph.explain.evidence import AspectEvidence, HighlightEvidence, PlaceEvidence
from pers_graph.explain.highlights import Praised
from pers_graph.graph.builds import Superseded
from pers_graph.graph.connection import Runner
from pers_graph.liking import LIKED_STARS
from pers_graph.ranking.history import LATEST_TEXTS, MOST_FRIEND_LIKES, StoredReview
from pers_graph.ranking.text_embedder import CHARACTERS_READ
from pers_graph.results import Place, Taste

FLOODS = [EventKind.view.name, EventKind.click.name]
MOST_OF_FLOODS = 200  # Only a user's latest views and clicks are read, which bounds the work of ranking.
_SUMMARY = msgspec.json.Decoder(list[AspectEvidence])
_HIGHLIGHTS = msgspec.json.Decoder(list[HighlightEvidence])
T = TypeVar("T")
TasteRow = tuple[str, int, int, float, float]


class Person(msgspec.Struct, array_like=True):
    user_id: str
    tastes: list[TasteRow]
    reviews: list[StoredReview]
    texts: list[tuple[str, str | None]]  # place and text of the latest reviews
    not_interested: list[str]
    friends_likes: list[str]
    events: list[StoredEvent]
    likes: list[str]  # as they stated, like `cares`
    cares: list[str]
    revision: int | None  # Each write of new events raises it.
    praised: list[list[str]]

    def latest_events(self) -> list[StoredEvent]:
        """Two sources may each have given a row for one place and kind."""
        oldest_first = sorted(self.events, key=lambda event: event[2] or 0)
        return sorted({event[:2]: event for event in oldest_first}.values())


class StoredEntry(msgspec.Struct, array_like=True):
    """A RECOMMENDED edge, with one method's groups."""

    rank: int
    length: int
    score: float
    distance_km: float | None
    because: str | None
    because_name: str | None
    because_link: str | None
    groups: list[str] | None
    slots: list[int] | None
    evidence: PlaceEvidence


def tastes_by_aspect(rows: Iterable[TasteRow]) -> dict[str, Taste]:
    return {row[0]: Taste(*row) for row in rows}


def to_evidence(row: list[Any]) -> PlaceEvidence:
    """From what serve/place_evidence.cypher gives: the claims are a summary in JSON, or the edges' properties."""
    facts, is_open, aspects, highlights = row
    return PlaceEvidence(Place(*facts), is_open, _decode(aspects, _SUMMARY), _decode(highlights, _HIGHLIGHTS))


def _decode(stored: str | list[Any], decoder: msgspec.json.Decoder[T]) -> T:
    return decoder.decode(stored) if isinstance(stored, str) else msgspec.convert(stored, decoder.type)


def read_people(runner: Runner, ids: Sequence[str], build: str | None = None) -> tuple[str | None, dict[str, Person]]:
    """The served version (or `build`, if given), and those of the users who exist."""
    ((build, rows),) = runner.read(
        "serve/people",
        ids=ids,
        build=build,
        liked=LIKED_STARS,
        friendLikes=MOST_FRIEND_LIKES,
        texts=LATEST_TEXTS,
        characters=CHARACTERS_READ,
        floods=FLOODS,
        mostOfFloods=MOST_OF_FLOODS,
        day=DAY_MS,
    )
    return build, {person.user_id: person for person in msgspec.convert(rows, list[Person])}


def read_evidence(
    runner: Runner, build: str, ids: Sequence[str], evidence: bool = True, version: str | None = None
) -> dict[str, PlaceEvidence]:
    """With `version`, an update since that one raises Superseded too."""
    ((rows, whole),) = runner.read("serve/evidence_of_places", ids=ids, build=build, evidence=evidence, version=version)
    if not whole:
        raise Superseded
    return {each.place.place_id: each for each in map(to_evidence, rows)}


def read_stored(
    runner: Runner, user_id: str, method: str
) -> tuple[str, list[TasteRow], Praised, list[StoredEntry]] | None:
    """The served version, the user's tastes, what they have praised, and their stored list, if it is there whole."""
    for build, tastes, praised, rows in runner.read(
        "serve/stored", id=user_id, groups=f"by_{method}", slots=f"{method}_slots"
    ):
        for row in rows:
            row[-1] = to_evidence(row[-1])
        entries = sorted(msgspec.convert(rows, list[StoredEntry]), key=lambda entry: entry.rank)
        if entries and len(entries) == entries[0].length:
            return build, tastes, praised, entries
    return None
