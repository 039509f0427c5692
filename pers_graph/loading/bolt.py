"""Writes a load over Bolt. Each transaction leaves a sound graph, so running a killed load again finishes it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import polars as pl

from pers_graph.bulk import in_background
from pers_graph.errors import Conflict
from pers_graph.graph import builds, schema
from pers_graph.graph.changes import outdate_lists
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.erased import Erased, Kind, read_digests
from pers_graph.graph.failures import Duplicate
from pers_graph.graph.history import add_to_history
from pers_graph.graph.place_changes import note_all_changed
from pers_graph.progress import Progress
from pers_graph.tables import Chunks, Table, Tables

TRANSACTION_ROWS = 10_000
MANY_REVIEWS = 100_000
WRITING_ORDER = (Table.places, Table.users, Table.reviews, Table.tips, Table.friendships)
ERASABLE_COLUMNS: dict[Table, dict[str, Kind]] = {
    Table.places: {"id": "place"},
    Table.users: {"id": "user"},
    Table.friendships: {"user_id": "user", "friend_id": "user"},
    Table.reviews: {"id": "review", "user_id": "user", "place_id": "place"},
    Table.tips: {"user_id": "user", "place_id": "place"},
}

T = TypeVar("T")
Rows = list[dict[str, Any]]


@dataclass
class Outcome:
    """What became of a table's rows."""

    taken: int = 0
    new: int = 0
    changed: int = 0


def _evenly(chunks: Chunks) -> Iterator[pl.DataFrame]:
    """A source of many small files would otherwise pay for a transaction each."""
    held = pl.DataFrame()
    for rows in chunks:
        held = pl.concat([held, rows]) if held.height else rows
        while held.height >= TRANSACTION_ROWS:
            yield held.head(TRANSACTION_ROWS)
            held = held.slice(TRANSACTION_ROWS)
    if held.height:
        yield held


def in_turn(graph: Graph, work: Callable[[Runner], T]) -> T:
    """Run a transaction under the lock that the API's writes take, so that none runs into it."""

    def locked(transaction: Runner) -> T:
        builds.lock(transaction)
        return work(transaction)

    try:
        return graph.transaction(locked)
    except Duplicate as error:
        raise Conflict(f"Something else took one of this load's ids meanwhile. Run it again. {error}") from error


def stored_users(graph: Graph, source: str) -> Iterator[pl.Series]:
    records = graph.stream("load/user_ids", source=source)
    while ids := [record[0] for record in islice(records, 100_000)]:
        yield pl.Series(ids, dtype=pl.String)


def awaited_friends(graph: Graph, source: str) -> Iterator[pl.DataFrame]:
    """The friends that users of this source have listed, who were not users themselves by then."""
    records = graph.stream("load/awaited_friends", source=source)
    schema = pl.Schema({"user_id": pl.String(), "friend_id": pl.List(pl.String)})
    while lists := [tuple(record) for record in islice(records, TRANSACTION_ROWS)]:
        yield pl.DataFrame(lists, schema, orient="row")


def write_awaited_friends(graph: Graph, source: str, lists: Iterable[pl.DataFrame]) -> None:
    def write(rows: Rows, transaction: Runner) -> None:
        transaction.write("load/set_awaited_friends", rows=rows, source=source)

    for chunk in lists:
        for rows in chunk.iter_slices(TRANSACTION_ROWS):
            in_turn(graph, partial(write, rows.to_dicts()))


def stored_owners(graph: Graph, table: Table, ids: list[str]) -> dict[str, str]:
    """The source of each id that is stored. It is blank for a node that PERS did not make."""
    ((found, sources),) = graph.read(f"load/find_{table}", ids=ids)
    return dict(zip(found, sources, strict=True))


def _records(rows: pl.DataFrame) -> Rows:
    return rows.drop("file", "line", strict=False).with_columns(pl.col(pl.Date).cast(pl.String)).to_dicts()


def _count(runner: Runner, kind: str) -> int:
    return int(runner.read("load/counts")[0][kind])


class BoltWriter:
    def __init__(self, graph: Graph, source: str, known_digests: set[str]) -> None:
        """The tables that it is given must be free of the erasures that left `known_digests`."""
        self._graph, self._source = graph, source
        self._known_digests = known_digests
        self._erasures, self._erased_meanwhile = 0, Erased(set(), {})
        self._all_new: set[Table] = set()

    def foreign_ids(self, table: Table, chunks: Chunks) -> Iterator[tuple[str, str]]:
        """The ids in `chunks` that another source has in the graph, each with that source."""
        stored = 0
        for rows in _evenly(chunks) if _count(self._graph, table) else ():
            owners = stored_owners(self._graph, table, rows["id"].to_list())
            stored += len(owners)
            yield from ((node_id, owner) for node_id, owner in owners.items() if owner != self._source)
        if not stored:  # Writing need not look them up again.
            self._all_new.add(table)

    def write(self, tables: Tables, progress: Progress) -> dict[Table, Outcome]:
        outcomes = {table: Outcome() for table in WRITING_ORDER}
        for table, outcome in outcomes.items():
            chunks: Chunks = getattr(tables, table)
            if not len(chunks):
                continue
            first_big = table is Table.reviews and len(chunks) >= MANY_REVIEWS and not _count(self._graph, table)
            unindexed = schema.without_date_index(self._graph) if first_big else nullcontext()
            # Only one thread writes, so a load never deadlocks with itself.
            with progress.stage(f"Writing {table}", len(chunks)) as advance, unindexed, in_background() as start:
                for rows in _evenly(chunks):
                    start(partial(self._run, table, self._statements(table, rows), outcome))
                    advance(rows.height)
        return outcomes

    def _statements(self, table: Table, rows: pl.DataFrame) -> dict[str, Rows]:
        """The rows for each query."""
        if table in (Table.places, Table.friendships):
            return {f"load/merge_{table}": _records(rows)}
        stored = {} if table in self._all_new else stored_owners(self._graph, table, rows["id"].to_list())
        rows, is_stored = rows.sort("id"), pl.col("id").is_in(list(stored))  # An index takes sorted keys faster.
        return {
            f"load/create_{table}": _records(rows.filter(~is_stored)),
            f"load/update_{table}": _records(rows.filter(is_stored)),
        }

    def _run(self, table: Table, statements: dict[str, Rows], total: Outcome) -> None:
        for query, rows in statements.items():
            if rows:
                outcome = in_turn(self._graph, partial(self._write, table, query, rows))
                total.taken += outcome.taken
                total.new += outcome.new
                total.changed += outcome.changed
            rows.clear()  # The driver's reference cycles would hold them until Python's next full collection.

    def _write(self, table: Table, query: str, rows: Rows, transaction: Runner) -> Outcome:
        before = _count(transaction, table)
        rows = self.not_erased_meanwhile(transaction, ERASABLE_COLUMNS.get(table, {}), rows)
        ((taken, changed),) = transaction.write(query, rows=rows, source=self._source)
        new = _count(transaction, table) - before
        if table is Table.reviews:
            add_to_history(transaction, turnover=new + changed)
        if table is Table.places and (new or changed):
            note_all_changed(transaction)
        if new or changed:
            outdate_lists(transaction)
        return Outcome(taken, new, changed)

    def not_erased_meanwhile(self, transaction: Runner, columns: dict[str, Kind], rows: Rows) -> Rows:
        if (erasures := _count(transaction, "erased")) != self._erasures:
            self._erasures, self._erased_meanwhile = (
                erasures,
                Erased(read_digests(transaction) - self._known_digests, {}),
            )
        if not self._erased_meanwhile.digests:
            return rows
        is_erased = self._erased_meanwhile.under_this_id
        return [
            row for row in rows if not any(row[name] and is_erased(kind, row[name]) for name, kind in columns.items())
        ]
