"""Keeps the part of a dump that is about some places."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import Batch, Table

LEFT_OUT = "outside the filter"
OPTIONS = {"city": "--city", "state": "--state", "categories": "--category"}


def _plain(text: pl.Expr) -> pl.Expr:
    """So that "MONTREAL", "Montréal " and "montreal" are one city."""
    return text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


class Selection:
    """A place must match one of the values of each column that is given."""

    def __init__(self, **wanted: str | Sequence[str]) -> None:
        self._wanted = {
            column: pl.Series(column, [values] if isinstance(values, str) else values)
            for column, values in wanted.items()
            if values
        }
        self._ids = {Table.places: pl.Series(dtype=pl.String), Table.users: pl.Series(dtype=pl.String)}

    def __bool__(self) -> bool:
        return bool(self._wanted)

    def places(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Places are few, and are held until all are seen: a file of hours may come before the one that has cities."""
        held, seen = [], {column: Counter[str]() for column in self._wanted}
        for batch in batches:
            if batch.table is not Table.places:
                yield batch
                continue
            held.append(batch)
            tests = []
            for column, values in self._wanted.items():
                spelt = pl.col(column) if column == "categories" else pl.concat_list(column)
                wanted = pl.select(_plain(pl.lit(values))).to_series().to_list()
                tests.append(spelt.list.eval(_plain(pl.element()).is_in(wanted)).list.any())
                seen[column].update(batch.rows.select(spelt.explode().drop_nulls().str.strip_chars()).to_series())
            self._ids[Table.places].append(batch.rows.filter(tests)["id"])
        if not held:
            raise BadInput("A filter needs the file of businesses. Name it too.")
        for column, values in self._wanted.items():
            _require_matches(OPTIONS[column], values, seen[column])
        if self._ids[Table.places].is_empty():
            raise BadInput("Each filter matches some places, but no place matches all of them. Leave one out.")
        yield from (self._only(batch, "id", Table.places) for batch in held)

    def visits(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            kept = self._only(batch, "place_id", Table.places)
            if "user_id" in kept.rows.columns:
                self._ids[Table.users].append(kept.rows["user_id"].unique())
            yield kept
        self._ids[Table.users] = self._ids[Table.users].unique()

    def authors(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        return (self._only(batch, "id" if batch.table is Table.users else "user_id", Table.users) for batch in batches)

    def _only(self, batch: Batch, column: str, among: Table) -> Batch:
        """A row with no id stays, to be rejected."""
        if column not in batch.rows.columns:
            return batch
        rows = batch.rows.filter(pl.col(column).is_null() | pl.col(column).is_in(self._ids[among].implode()))
        return replace(batch, rows=rows, skipped={**batch.skipped, LEFT_OUT: batch.rows.height - rows.height})


def _require_matches(option: str, values: pl.Series, seen: Counter[str]) -> None:
    def plain(names: Iterable[str]) -> list[str]:
        return pl.select(_plain(pl.lit(pl.Series(names, dtype=pl.String)))).to_series().to_list()

    commonest = [name for name, _ in seen.most_common()]
    spelling = dict(zip(plain(commonest[::-1]), commonest[::-1], strict=True))
    for value, key in zip(values, plain(values), strict=True):
        if key not in spelling:
            near = dict.fromkeys(
                difflib.get_close_matches(key, spelling, 5) + [name for name in spelling if key in name]
            )
            hint = "Near misses" if near else "The commonest"
            names = [spelling[name] for name in near][:8] or commonest[:8]
            raise BadInput(f"{option} {value!r} matches no place. {hint}: {', '.join(names) or 'none'}.")
