"""The transaction that every write runs in."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from pers_graph.errors import NeedsBuild
from pers_graph.graph import builds
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.place_changes import note_changed
from pers_graph.graph.values import Record
from pers_graph.models import ModelCache

ID_LENGTH = 22
T = TypeVar("T")


class Edit:
    """A transaction that holds the write lock."""

    def __init__(self, transaction: Runner, models: ModelCache) -> None:
        self.transaction, self._models = transaction, models
        self._build, self._building = builds.lock(transaction)

    def find(self, *, place: str | None = None, user: str | None = None, review: str | None = None) -> Record:
        return self.transaction.read("edit/find", place=place, user=user, review=review)[0]

    def changed(self, place_ids: Sequence[str], user_ids: Sequence[str | None]) -> None:
        """Bring the edges of these places and users up to date, in the served build and in one under way."""
        from pers_graph.edits.refresh import refresh

        users = [user for user in user_ids if user is not None]
        note_changed(self.transaction, place_ids)
        if self._building:
            self.transaction.write("edit/mark_changed", places=place_ids, users=users)
        if self._build:
            try:
                refresh(self.transaction, self._models.of(self.transaction, self._build), place_ids, users)
            except NeedsBuild:  # The write must not wait for that build, which will take it in.
                self.transaction.write("edit/forget_derived", build=self._build, places=place_ids, users=users)


@dataclass(frozen=True)
class Editor:
    graph: Graph
    models: ModelCache

    def run(self, work: Callable[[Edit], T]) -> T:
        return self.graph.transaction(lambda transaction: work(Edit(transaction, self.models)))


def content_id(*content: object) -> str:
    """The same for the same content, so that sending something twice stores it once."""
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:ID_LENGTH]
