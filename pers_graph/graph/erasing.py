"""Erases users, reviews and places from the graph. The caller holds the write lock."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pers_graph.graph.changes import outdate_friends_lists
from pers_graph.graph.connection import Runner
from pers_graph.graph.erased import Content, Erased, Kind
from pers_graph.graph.history import add_to_history, read_sources


class Erasure(NamedTuple):
    """All that is kept of one erasure. Its key is random, but in format 1, where it is also the only digest."""

    key: str
    digests: list[str]

    @classmethod
    def of(cls, digests: Iterable[str]) -> "Erasure":
        return cls(secrets.token_hex(16), sorted(digests))


class Written(NamedTuple):
    """A review or a tip."""

    id: str
    source: str
    is_review: bool
    author: str | None
    content: Content


@dataclass(frozen=True)
class Erasable:
    """A user with all that they wrote, one review, or a place with a sample of its reviews."""

    kind: Kind
    id: str
    sources: list[str]  # all that have used its id
    texts: list[Written]
    revision: list[int] | None  # of a user, from before the texts were read

    @property
    def place_ids(self) -> list[str]:
        return sorted({text.content.place_id for text in self.texts})


def find_erasable(runner: Runner, kind: Kind, node_id: str) -> Erasable | None:
    revision = _revision(runner, kind, node_id)
    for owners, rows in runner.read(f"erase/find_{kind}", id=node_id):
        # Without the lock, a text may be deleted as it is read. Then the revision has changed too.
        texts = [Written(row[0], row[1], row[2], row[3], Content(*row[4])) for row in rows if row[1] and row[4][0]]
        return Erasable(kind, node_id, sorted({*owners, *(text.source for text in texts)}), texts, revision)
    return None


def is_unchanged(runner: Runner, target: Erasable) -> bool:
    """Whether it is known to be as it was found."""
    return bool(target.revision) and _revision(runner, target.kind, target.id) == target.revision


def _revision(runner: Runner, kind: Kind, node_id: str) -> list[int] | None:
    return runner.read("erase/revision", id=node_id)[0][0] if kind == "user" else None


def erasure_of(runner: Runner, target: Erasable) -> Erasure:
    erased = Erased(set(), read_sources(runner))
    digests = erased.digests_of(target.kind, target.sources, target.id, [text.content for text in target.texts])
    for text in target.texts:
        if text.is_review and target.kind != "place":  # A later dump may hold a user's review with no author.
            digests |= erased.digests_of("review", [text.source], text.id, [text.content])
    return Erasure.of(digests)


def delete(transaction: Runner, target: Erasable) -> None:
    if target.kind == "user":
        outdate_friends_lists(transaction, [target.id])
    counted = transaction.write(f"erase/delete_{target.kind}", id=target.id)
    reviews = counted[0]["reviews"] if target.kind == "place" else sum(text.is_review for text in target.texts)
    add_to_history(transaction, turnover=reviews)


def record(runner: Runner, erasures: list[Erasure]) -> None:
    runner.write("erase/record", erasures=[erasure._asdict() for erasure in erasures])
