"""Finds the erased users, reviews and places in a load, so that it leaves them out."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from pers_graph.graph.connection import Graph
from pers_graph.graph.erased import Content, Erased, Kind
from pers_graph.graph.history import API_SOURCE
from pers_graph.loading.bolt import ERASABLE_COLUMNS, stored_owners
from pers_graph.tables import Chunks, Table, Tables

TABLE_OF: dict[Kind, Table] = {"user": Table.users, "review": Table.reviews, "place": Table.places}
COLUMN_OF: dict[Kind, str] = {"user": "user_id", "review": "id", "place": "place_id"}  # in a review


class ErasedRows:
    def __init__(self, graph: Graph, erased: Erased, source: str, attach: bool) -> None:
        self._graph, self._erased, self._source, self._attach = graph, erased, source, attach
        self.learned: set[str] = set()  # Digests by which later loads of this source know what only its content told.

    def left_out_of(self, tables: Tables) -> Tables:
        if not self._erased.digests:
            return tables
        ids = {kind: list(self._find(kind, tables)) for kind in TABLE_OF}
        kept = {}
        for table, columns in ERASABLE_COLUMNS.items():
            if tests := [pl.col(column).is_in(ids[kind]) for column, kind in columns.items() if ids[kind]]:
                kept[table.value] = _Filtered(getattr(tables, table), ~pl.any_horizontal(tests).fill_null(False))
        return replace(tables, **kept)

    def without_erased_friends(self, lists: pl.DataFrame) -> pl.DataFrame:
        """The id of an erased user must not be stored again, even on somebody's list of friends."""
        erased, source = self._erased, self._source
        if not erased.digests:
            return lists
        ids = lists["friend_id"].explode().drop_nulls().unique()
        gone = [one for one in ids if erased.under_this_id("user", one) or erased.in_format_1("user", source, one)]
        return lists.with_columns(pl.col("friend_id").list.set_difference(pl.lit(gone, pl.List(pl.String))))

    def _find(self, kind: Kind, tables: Tables) -> set[str]:
        erased, source = self._erased, self._source
        found: set[str] = set()
        namesakes: set[str] = set()
        for rows in getattr(tables, TABLE_OF[kind]):
            for node_id in rows["id"].to_list():
                if erased.in_format_1(kind, source, node_id):
                    found.add(node_id)
                elif erased.has_namesake(kind, source, node_id):
                    (found if erased.from_source(kind, source, node_id) else namesakes).add(node_id)
        owners = stored_owners(self._graph, TABLE_OF[kind], [*found, *namesakes])
        # What this source has in the graph was not erased, whatever it resembles.
        alive = {node_id for node_id, owner in owners.items() if owner == source}
        copies = set(self._copies(kind, tables, namesakes - alive))
        for node_id in copies:
            self.learned |= erased.source_digests(kind, source, node_id)
        # An id means whoever had it, unless another load has since brought its own.
        if self._attach and kind != "review":
            unclaimed = (node_id for node_id in namesakes if owners.get(node_id, API_SOURCE) == API_SOURCE)
            found.update(node_id for node_id in unclaimed if erased.under_this_id(kind, node_id))
        return (found - alive) | copies

    def _copies(self, kind: Kind, tables: Tables, ids: set[str]) -> Iterator[str]:
        """Those that say just what an erased namesake said: the same dump has come back under another name."""
        if not ids:
            return
        texts, column = (tables.reviews, tables.tips) if kind == "user" else (tables.reviews,), COLUMN_OF[kind]
        for chunks in texts:
            for rows in chunks:
                for row in rows.filter(pl.col(column).is_in(list(ids))).iter_rows(named=True):
                    content = Content(row["place_id"], row["date"] and str(row["date"]), row.get("stars"), row["text"])
                    if self._erased.by_content(kind, self._source, row[column], content):
                        yield row[column]


class _Filtered:
    def __init__(self, chunks: Chunks, kept: pl.Expr) -> None:
        self._chunks, self._kept = chunks, kept
        self._rows = sum(rows.height for rows in self)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (rows.filter(self._kept) for rows in self._chunks)

    def __len__(self) -> int:
        return self._rows
