"""The transaction that every write runs in. It holds the write lock, so it reads only a few hundred reviews."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec

from pers_graph.errors import NeedsBuild
from pers_graph.graph import builds, changes
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.deferred import Deferred
from pers_graph.graph.place_changes import note_changed
from pers_graph.graph.values import Record
from pers_graph.models import ModelCache

ID_LENGTH = 22
MOST_TEXTS_LOCKED = 500  # that a write reads while others wait
TEXTS_A_BATCH, PLACES_A_BATCH = 20_000, 50  # of those that it reads afterwards
T = TypeVar("T")


class Edit:
    """A transaction that holds the write lock."""

    def __init__(self, transaction: Runner, models: ModelCache) -> None:
        self.transaction, self._models = transaction, models
        self._version = builds.lock(transaction)
        self.left_over: list[str] = []  # the places to refresh afterwards

    def find(self, *, place: str | None = None, user: str | None = None, review: str | None = None) -> Record:
        return self.transaction.read("edit/find", place=place, user=user, review=review)[0]

    def changed(self, place_ids: Sequence[str], user_id: str | None = None, *, added: str | None = None) -> None:
        """Mark these places and the user for the next update, and bring their edges up to date meanwhile.

        `added` is a new review, if that is the whole change and its author had not reviewed the place.
        """
        users = [] if user_id is None else [user_id]
        note_changed(self.transaction, place_ids)
        changes.mark(self.transaction, place_ids, users)
        changes.outdate_friends_lists(self.transaction, users)
        for user in users:
            self.drop_list(user)
        if self._version:
            with suppress(NeedsBuild):  # The write must not wait for that build, which will take it in.
                self._refresh(place_ids, users, added)

    def drop_list(self, user_id: str) -> None:
        self.transaction.write("changes/drop_users_list", user=user_id)

    def _refresh(self, place_ids: Sequence[str], user_ids: Sequence[str], added: str | None) -> None:
        from pers_graph.edits.recount import count_in
        from pers_graph.edits.refresh import gather, refresh

        model = self._models.of(self.transaction, self._version)
        if len(place_ids) > PLACES_A_BATCH:  # Even counting their texts would hold up other writes.
            self.left_over, place_ids = [*self.left_over, *place_ids], []
        places, users = _count_texts(self.transaction, place_ids, user_ids)
        if sum(places.values()) > MOST_TEXTS_LOCKED:
            if added:
                mentions = gather(self.transaction, model, "reviews", [added]).tables.mentions
                count_in(self.transaction, model, place_ids[0], mentions)
            else:
                self.left_over += places
            places = {}
        # One review hardly moves the tastes of someone who has written hundreds, so those wait for the next update.
        refresh(self.transaction, model, list(places), [user for user in users if users[user] <= MOST_TEXTS_LOCKED])

    def analyse(self, review_id: str) -> None:
        from pers_graph.edits.refresh import gather

        if self._version:
            with suppress(NeedsBuild):
                gather(self.transaction, self._models.of(self.transaction, self._version), "reviews", [review_id])


@dataclass(frozen=True)
class Editor:
    graph: Graph
    models: ModelCache

    def run(self, work: Callable[[Edit], T], committed: Callable[[T], object] = lambda _: None) -> T:
        """`committed` gets the result as soon as it is stored, before the edges of busy places are refreshed."""

        def edit(transaction: Runner) -> tuple[T, list[str]]:
            edit = Edit(transaction, self.models)
            return work(edit), edit.left_over

        result, left_over = self.graph.transaction(edit)
        committed(result)
        if left_over:
            with suppress(NeedsBuild):
                for place_ids in _batches(_count_texts(self.graph, left_over, ())[0]):
                    self._refresh_unlocked(place_ids)
        return result

    def _refresh_unlocked(self, place_ids: Sequence[str]) -> None:
        """Only the writing holds the lock, unless another write comes between. A kill leaves it to the next update."""
        from pers_graph.edits.refresh import refresh

        revisions = partial(changes.read_revisions, place_ids=place_ids, user_ids=())
        before, deferred = revisions(self.graph), Deferred(self.graph)
        model = self.models.served(self.graph)
        refresh(deferred, model, place_ids, ())

        def write(transaction: Runner) -> None:
            version = builds.lock(transaction)
            if version == model.version and revisions(transaction) == before:
                deferred.replay(transaction)
            else:
                refresh(transaction, self.models.of(transaction, version), place_ids, ())
            note_changed(transaction, place_ids)

        self.graph.transaction(write)


def _count_texts(
    runner: Runner, place_ids: Sequence[str], user_ids: Sequence[str]
) -> tuple[dict[str, int], dict[str, int]]:
    ((places, users),) = runner.read("edit/sizes", places=place_ids, users=user_ids)
    return dict(places), dict(users)


def _batches(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    batch: list[str] = []
    for place in sizes:
        if len(batch) == PLACES_A_BATCH or sum(map(sizes.__getitem__, batch)) >= TEXTS_A_BATCH:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def content_id(*content: object) -> str:
    """The same for the same content, so that sending something twice stores it once."""
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:ID_LENGTH]
