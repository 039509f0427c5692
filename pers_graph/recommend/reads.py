"""What a request reads: people with their histories, their stored lists, and the cards of places."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from pers_graph.explain.cards import Card, Evidence
from pers_graph.graph.builds import Superseded
from pers_graph.graph.connection import Runner
from pers_graph.ranking.data import LIKED_STARS
from pers_graph.results import Taste

FRIENDS_LIKES_READ = 1000
_SUMMARY = msgspec.json.Decoder(list[Evidence])
TasteRow = tuple[str, int, int, float, float]


class Person(msgspec.Struct, array_like=True):
    user_id: str
    tastes: list[TasteRow]
    visits: list[tuple[str, float | None, int | None]]  # place, stars, day
    not_interested: list[str]
    friends_likes: list[str]


class StoredEntry(msgspec.Struct, array_like=True):
    """A RECOMMENDED edge, with one method's groups."""

    rank: int
    length: int
    score: float
    distance_km: float | None
    because: str | None
    because_name: str | None
    groups: list[str] | None
    slots: list[int] | None
    card: Card


def tastes_by_aspect(rows: Iterable[TasteRow]) -> dict[str, Taste]:
    return {row[0]: Taste(*row) for row in rows}


def _open_summaries(cards: list[list[Any]]) -> None:
    for card in cards:
        if isinstance(card[-1], str):
            card[-1] = _SUMMARY.decode(card[-1])


def read_people(runner: Runner, ids: Sequence[str], build: str | None = None) -> tuple[str | None, dict[str, Person]]:
    """The build (by default the served one), and those of the users who exist."""
    ((build, rows),) = runner.read(
        "serve/people", ids=ids, build=build, liked=LIKED_STARS, friendLikes=FRIENDS_LIKES_READ
    )
    return build, {person.user_id: person for person in msgspec.convert(rows, list[Person])}


def read_cards(runner: Runner, build: str, ids: Sequence[str], evidence: bool = True) -> dict[str, Card]:
    ((rows, whole),) = runner.read("serve/cards", ids=ids, build=build, evidence=evidence)
    if not whole:
        raise Superseded
    _open_summaries(rows)
    return {card.place_id: card for card in msgspec.convert(rows, list[Card])}


def read_stored(runner: Runner, user_id: str, method: str) -> tuple[str, list[TasteRow], list[StoredEntry]] | None:
    """The served build, the user's tastes and their stored list, if it is there whole."""
    for build, tastes, rows in runner.read("serve/stored", id=user_id, groups=f"by_{method}", slots=f"{method}_slots"):
        _open_summaries([row[-1] for row in rows])
        entries = sorted(msgspec.convert(rows, list[StoredEntry]), key=lambda entry: entry.rank)
        if entries and len(entries) == entries[0].length:
            return build, tastes, entries
    return None
