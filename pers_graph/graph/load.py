"""Writes a load over Bolt. Each transaction leaves a sound graph, so running a killed load again finishes it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice
from typing import Any, Literal

import polars as pl

from pers_graph.bulk import in_background
from pers_graph.errors import Conflict
from pers_graph.graph import schema
from pers_graph.graph.connection import Graph, Transaction
from pers_graph.graph.erased import erased_key
from pers_graph.graph.failures import Duplicate
from pers_graph.progress import Progress
from pers_graph.tables import Chunks, Table, Tables

TRANSACTION_ROWS = 10_000
MANY_REVIEWS = 100_000
ERASED = "erased on request, or by an erased user"

Statements = dict[str, list[dict[str, Any]]]  # The rows for each query.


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


def write_in_turn(graph: Graph, query: str, **parameters: Any) -> int:
    """Run a query that returns a count, under the lock that the API's writes take, so that none runs into it."""

    def work(transaction: Transaction) -> int:
        transaction.write("edit/lock")
        return int(transaction.write(query, **parameters)[0][0])

    try:
        return graph.transaction(work)
    except Duplicate as error:
        raise Conflict(f"Something else took one of this load's ids meanwhile. Run it again. {error}") from error


def stored_users(graph: Graph, source: str) -> Iterator[pl.Series]:
    records = graph.stream("load/user_ids", source=source)
    while ids := [record[0] for record in islice(records, 100_000)]:
        yield pl.Series(ids, dtype=pl.String)


def _stored(graph: Graph, table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    (found,) = graph.read(f"load/find_{table}", ids=rows["id"].to_list())
    return pl.DataFrame(found.data(), schema={"id": pl.String, "source": pl.String})


def _records(rows: pl.DataFrame) -> list[dict[str, Any]]:
    return rows.drop("file", "line", strict=False).with_columns(pl.col(pl.Date).cast(pl.String)).to_dicts()


class BoltWriter:
    def __init__(self, graph: Graph, source: str) -> None:
        self._graph, self._source = graph, source
        self._erased: set[str] = set()
        self._all_new: set[Table] = set()
        self._skipped: Counter[tuple[Table, str]] = Counter()

    def foreign_ids(self, table: Table, chunks: Chunks) -> Iterator[pl.DataFrame]:
        """The ids in `chunks` that another source has in the graph, with that source."""
        stored = 0
        for rows in _evenly(chunks) if self._count(table) else ():
            found = _stored(self._graph, table, rows)
            stored += found.height
            if (foreign := found.filter(pl.col("source") != self._source)).height:
                yield foreign
        if not stored:  # Writing need not look them up again.
            self._all_new.add(table)

    def write(self, tables: Tables, progress: Progress) -> Counter[tuple[Table, str]]:
        """Returns how many rows of each table were left out, and why."""
        for table in (Table.places, Table.users, Table.reviews, Table.tips, Table.friendships):
            chunks: Chunks = getattr(tables, table)
            if not len(chunks):
                continue
            first_big = table is Table.reviews and len(chunks) >= MANY_REVIEWS and not self._count(table)
            unindexed = schema.without_date_index(self._graph) if first_big else nullcontext()
            # Only one thread writes, so a load never deadlocks with itself.
            with progress.stage(f"Writing {table}", len(chunks)) as advance, unindexed, in_background() as start:
                for rows in _evenly(chunks):
                    start(partial(self._run, table, rows.height, self._statements(table, rows)))
                    advance(rows.height)
        return +self._skipped

    def _count(self, kind: str) -> int:
        return int(self._graph.read("load/counts")[0][kind])

    def _statements(self, table: Table, rows: pl.DataFrame) -> Statements:
        if table in (Table.places, Table.friendships):
            return {f"load/merge_{table}": _records(rows)}
        # In this order, what is erased meanwhile cannot come back: it is either known as erased, or only matched.
        stored = [] if table in self._all_new else _stored(self._graph, table, rows)["id"].to_list()
        rows, is_stored = rows.sort("id"), pl.col("id").is_in(stored)  # An index takes sorted keys faster.
        if table is not Table.tips:
            rows = self._without_erased(rows, "user" if table is Table.users else "review")
        return {
            f"load/create_{table}": _records(rows.filter(~is_stored)),
            f"load/update_{table}": _records(rows.filter(is_stored)),
        }

    def _without_erased(self, rows: pl.DataFrame, kind: Literal["user", "review"]) -> pl.DataFrame:
        if self._count("erased") != len(self._erased):
            self._erased = {record[0] for record in self._graph.stream("load/erased_keys")}
        if not self._erased:
            return rows
        return rows.filter(pl.Series([erased_key(kind, node_id) not in self._erased for node_id in rows["id"]]))

    def _run(self, table: Table, count: int, statements: Statements) -> None:
        """Each statement returns how many rows it took. It passes over those whose user is gone."""
        for query, rows in statements.items():
            count -= write_in_turn(self._graph, query, rows=rows, source=self._source) if rows else 0
            rows.clear()  # The driver's reference cycles would hold them until Python's next full collection.
        reason = "a user is erased, or both are another source's" if table is Table.friendships else ERASED
        self._skipped[table, reason] += count
