"""Writes a load's events. They mean the stored users and places, whichever source those came from."""

from functools import partial

import polars as pl

from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.erased import Erased, Kind
from pers_graph.graph.events import EVENTS_A_TRANSACTION, CheckedEvent, find_obstacles, store_events
from pers_graph.graph.history import API_SOURCE
from pers_graph.loading.bolt import BoltWriter, Outcome, in_turn, stored_owners
from pers_graph.loading.erased_rows import TABLE_OF
from pers_graph.loading.summary import Summary
from pers_graph.progress import Progress
from pers_graph.tables import Chunks, Table

COLUMNS = ("user_id", "place_id", "event", "time")
ERASABLE: dict[str, Kind] = {"user_id": "user", "place_id": "place"}


class EventWriter:
    def __init__(self, graph: Graph, writer: BoltWriter, erased: Erased, summary: Summary) -> None:
        self._graph, self._writer, self._erased, self._summary = graph, writer, erased, summary

    def write(self, chunks: Chunks, progress: Progress) -> None:
        if not len(chunks):
            return
        total, accepted = Outcome(), 0
        with progress.stage("Writing events", len(chunks)) as advance:
            for chunk in chunks:
                is_erased = self._are_erased("user", chunk["user_id"]) | self._are_erased("place", chunk["place_id"])
                kept = self._without_obstacles(chunk.filter(~is_erased))
                accepted += kept.height + int(is_erased.sum())
                for rows in kept.select(COLUMNS).sort("user_id").iter_slices(EVENTS_A_TRANSACTION):
                    outcome = in_turn(self._graph, partial(self._store, rows))
                    total.taken += outcome.taken
                    total.new += outcome.new
                advance(chunk.height)
        self._summary.counts[Table.events].stored = accepted
        self._summary.written(Table.events, accepted, total)

    def _without_obstacles(self, rows: pl.DataFrame) -> pl.DataFrame:
        places, users = find_obstacles(self._graph, rows["user_id"], rows["place_id"])
        unknown = pl.format("its place '{}' is not in the graph, so load that first", "place_id")
        problem = pl.coalesce(
            pl.when(pl.col("place_id").is_in(list(places))).then(unknown),
            pl.when(pl.col("user_id").is_in(list(users))).then(pl.lit("another program made its user")),
        )
        rows = rows.with_columns(problem=problem)
        self._summary.reject(Table.events, rows.drop_nulls("problem"))
        return rows.filter(pl.col("problem").is_null())

    def _are_erased(self, kind: Kind, ids: pl.Series) -> pl.Series:
        erased, source = self._erased, self._summary.source
        suspects = [
            one
            for one in (ids.unique() if erased.digests else ())
            if erased.has_namesake(kind, source, one) or erased.in_format_1(kind, source, one)
        ]
        owners = stored_owners(self._graph, TABLE_OF[kind], suspects)
        return ids.is_in([one for one in suspects if self._is_erased(kind, one, owners.get(one, API_SOURCE))])

    def _is_erased(self, kind: Kind, node_id: str, owner: str) -> bool:
        erased, source = self._erased, self._summary.source
        if owner == source:
            return False
        if erased.from_source(kind, source, node_id) or erased.in_format_1(kind, source, node_id):
            return True
        # An id means whoever had it, unless another load has since brought its own.
        return owner == API_SOURCE and erased.from_any_source(kind, node_id)

    def _store(self, rows: pl.DataFrame, transaction: Runner) -> Outcome:
        records = self._writer.not_erased_meanwhile(transaction, ERASABLE, rows.to_dicts())
        events = [CheckedEvent(*record.values()) for record in records]
        return Outcome(taken=len(events), new=store_events(transaction, events, self._summary.source))
