"""Reads all of a load before any of it is written, so that its order is free and a refusal changes nothing."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import polars as pl

from pers_graph.bulk import in_background
from pers_graph.errors import BadInput
from pers_graph.limits import FIRST_DAY
from pers_graph.loading.friends import Friends
from pers_graph.loading.lacks import Lacks
from pers_graph.loading.rows import IDS, IdMaker, checked, has_impossible_date
from pers_graph.loading.spool import Spool
from pers_graph.loading.summary import Summary
from pers_graph.tables import SCHEMAS, Batch, Table, Tables

REPEATED = "the same as another row"
CHUNK_ROWS = 20_000


class Staging:
    def __init__(self, folder: Path, summary: Summary, prefix: str, attach: bool) -> None:
        self._folder, self._summary, self._prefix, self._attach = folder, summary, prefix, attach
        self._rows = {table: Spool(folder) for table in Table}
        self._keys = {table: Spool(folder) for table in (Table.reviews, Table.tips)}
        self._ids, self._lacks = IdMaker(), Lacks()
        self.friends, self.events = Friends(folder, summary), self._rows[Table.events]

    def stage(self, batches: Iterable[Batch], stored_users: Callable[[], Iterable[pl.Series]]) -> Tables:
        """`stored_users` gives the ids that earlier loads of this source left, who may be friends too."""
        with in_background() as start:
            for batch in batches:
                start(partial(self._add, batch))
        if not any(count.read for count in self._summary.counts.values()):
            notes = "".join(f"{note}\n" for note in self._summary.notes[:5])
            raise BadInput(f"{notes}Found no rows to load. Check the path and the kind of source.")
        return self._finish(stored_users)

    def _add(self, batch: Batch) -> None:
        table, summary = batch.table, self._summary
        summary.counts[table].read += batch.rows.height + sum(batch.skipped.values())
        for reason, count in batch.skipped.items():
            summary.skip(table, reason, count)
        summary.counts[table].missing += Counter(batch.missing)
        if batch.note:
            summary.notes.append(batch.note)
        if batch.rows.is_empty():
            return
        rows, known_by = checked(batch), batch.known_by
        if rows["problem"].null_count() < rows.height:
            sound = rows["problem"].is_null()
            summary.reject(table, rows.filter(~sound))
            rows, known_by = rows.filter(sound), None if known_by is None else known_by.filter(sound)
        if rows.height:
            # Ids come before a date is dropped, which depends on the day.
            rows = self._ids.fill(table, rows.drop("problem"), known_by)
            self._keep(table, self._prefixed(table, self._without_impossible_dates(table, rows)))

    def _without_impossible_dates(self, table: Table, rows: pl.DataFrame) -> pl.DataFrame:
        """One date far ahead would make all other reviews look old."""
        if "date" not in rows.columns or not (impossible := rows.select(has_impossible_date().sum()).item()):
            return rows
        self._summary.counts[table].missing[f"a date: it is in the future, or before {FIRST_DAY.year}"] += impossible
        return rows.with_columns(date=pl.when(~has_impossible_date()).then("date"))

    def _finish(self, stored_users: Callable[[], Iterable[pl.Series]]) -> Tables:
        places, users = self._merge(Table.places), self._merge(Table.users)
        friendships = Spool(self._folder)
        if self.friends:
            ids = pl.concat([pl.Series(dtype=pl.String), *(rows["id"] for rows in users), *stored_users()])
            # Most friends in a whole dump never appear in it, and nothing is left that could bring them.
            is_whole = self.friends.listed and all(len(self._rows[table]) for table in (Table.reviews, Table.tips))
            friendships = self.friends.pair(ids.unique().sort(), more_may_come=not is_whole)
        tables = Tables(places, users, friendships, self._latest(Table.reviews), self._latest(Table.tips))
        for table in (Table.friendships, Table.reviews, Table.tips):
            self._summary.counts[table].stored = len(getattr(tables, table))
        self._summary.notes += self._lacks.notes()
        return tables

    def _prefixed(self, table: Table, rows: pl.DataFrame) -> pl.DataFrame:
        """When attaching, places keep their ids: those are what is attached to."""
        place_id = "id" if table is Table.places else "place_id"
        names = [name for name in IDS if name in rows.columns and not (self._attach and name == place_id)]
        return rows.with_columns((self._prefix + pl.col(name)).alias(name) for name in names if self._prefix)

    def _keep(self, table: Table, rows: pl.DataFrame) -> None:
        if table is Table.friendships:
            self.friends.add(rows)
        elif table is Table.events:
            self._summary.counts[table].stored += rows.height
            self.events.append(rows)
        elif table is Table.checkins:
            self._summary.counts[table].stored += rows.height
            self._describe(Table.places, rows.select("checkins", "file", id="place_id"))
        elif table in self._keys:
            number = pl.int_range(pl.len()) + len(self._rows[table])
            content = pl.struct(*SCHEMAS[table]).hash()
            self._keys[table].append(rows.select("id", number=number, content=content))
            self._rows[table].append(rows)
            self._lacks.count(table, rows)
            self._describe(Table.places, rows.select(id=pl.col("place_id").unique()))
            self._describe(Table.users, rows.select(id=pl.col("user_id").drop_nulls().unique()))
        else:
            self._describe(table, rows.drop("file", "line").with_columns(own_row=True))

    def _describe(self, table: Table, rows: pl.DataFrame) -> None:
        extra = {"checkins": pl.Int64(), "file": pl.String()} if table is Table.places else {}
        schema = pl.Schema({**SCHEMAS[table], **extra, "own_row": pl.Boolean()})
        self._rows[table].append(rows.match_to_schema(schema, missing_columns="insert"))

    def _merge(self, table: Table) -> Spool:
        """One row for each place or user, with the last that was said of each column."""
        merged, count = Spool(self._folder), self._summary.counts[table]
        for rows in self._rows[table].slices("id"):
            if table is Table.places:  # A file may count check-ins hour by hour.
                total = pl.when(pl.col("checkins").is_not_null()).then(pl.col("checkins").sum().over("id", "file"))
                rows = rows.with_columns(checkins=total).drop("file")
            last = rows.group_by("id").last(ignore_nulls=True).sort("id")
            self._lacks.count(table, last)
            described = last["own_row"].count()
            count.stored += described
            count.implied += last.height - described
            self._summary.skip(table, "merged into another row with its id", rows["own_row"].count() - described)
            for chunk in last.drop("own_row").iter_slices(CHUNK_ROWS):
                merged.append(chunk)
        return merged

    def _latest(self, table: Table) -> Spool:
        """Of the reviews or tips that share an id, the last is kept; an earlier one that differs is rejected."""
        differs = (pl.col("content") != pl.col("content").last().over("id")).alias("differs")
        found = [
            keys.filter(pl.col("id").is_duplicated())
            .with_columns(differs)
            .filter(~pl.col("id").is_last_distinct())
            .drop("id", "content")
            for keys in self._keys[table].slices("id")
        ]
        if not any(part.height for part in found):
            return self._rows[table]
        dropped, kept, start = pl.concat(found), Spool(self._folder), 0
        self._summary.skip(table, REPEATED, dropped.height - int(dropped["differs"].sum()))
        for rows in self._rows[table].drain():
            here = dropped.filter(pl.col("number").is_between(start, start + rows.height, closed="left"))
            lost = rows[here.filter("differs")["number"].sort() - start]
            self._summary.reject(table, lost.with_columns(problem=pl.lit("a later row has the same id")))
            kept.append(rows.filter(~pl.int_range(start, start + rows.height).is_in(here["number"].implode())))
            start += rows.height
        return kept
