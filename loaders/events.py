"""Views, clicks, saves, visits, bookings and dismissals, as CSV, Excel, JSON, Parquet or a data frame."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.events import KINDS_IN_WORDS, kind_name
from pers_graph.tables import Batch, Table

from . import own
from .files import Paths
from .own.blocks import read_blocks
from .own.event_names import KIND_COLUMNS, kind_column, kind_names
from .own.frames import Frame, files_or_frame
from .own.layout import Layout, Stated, check_stated
from .own.nested import LINE
from .own.reviews import short_ids
from .own.sample import Sample
from .streams import File
from .times import TimeReader
from .values import Converter, present

FIELDS = ("user", "place", "event", "timestamp")
# The fields of a review whose columns may hold each of these, best first.
REVIEW_FIELDS = {"user": ("user_id", "user_name"), "place": ("place_id", "place_name"), "timestamp": ("date",)}
OTHER_TIMES = ("event date", "ts", "occurred at", "when")  # as `words` spells them


def default_source(path: Paths | Frame) -> str:
    return "events" if isinstance(path, Frame) else own.default_source(path)


def read(
    path: Paths | Frame,
    *,
    event: str | None = None,
    columns: Stated | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
) -> Iterator[Batch]:
    """`event` is the kind of every row. `columns` maps a field to the column that holds it, where that is not clear."""
    stated = check_stated(columns or {}, FIELDS, "--column")
    kind = None if event is None else kind_name(event)
    for file in files_or_frame(path, own.OWN_SUFFIXES, encoding):
        yield from _read_file(file, stated, kind, TimeReader(file.name, date_order))


def _read_file(file: File, stated: Mapping[str, list[str]], kind: str | None, times: TimeReader) -> Iterator[Batch]:
    known: Mapping[str, list[str]] = {}
    header: Sequence[str] = ()
    for rows in read_blocks(file, [*(name for names in stated.values() for name in names), *KIND_COLUMNS]):
        if isinstance(rows, Batch):
            yield rows
            continue
        if rows.columns != header:  # Later records may have more keys.
            header, layout = rows.columns, Layout(file.name, Sample(rows.drop(LINE)), known or stated, "--column")
            _find_fields(layout, kind)
            if layout.columns != known:
                yield Batch(Table.other, note=layout.describe())
            known = layout.columns
        yield _batch(rows, layout, kind, times)


def _find_fields(layout: Layout, kind: str | None) -> None:
    for field, of_reviews in REVIEW_FIELDS.items():
        for other in of_reviews:
            if layout.is_open(field):
                layout.take_despite_values(other, layout.sample.names)
                if found := layout.columns.pop(other, None):
                    layout.take(field, found[0])
    if layout.is_open("timestamp") and (name := layout.named(*OTHER_TIMES)):
        layout.take("timestamp", name)
    if layout.is_open("timestamp") and (dated := [name for name in layout.filled() if layout.sample.is_date(name)]):
        raise layout.ask("timestamp", dated, "the time of an event")
    if layout.is_open("event") and (name := kind_column(layout)):
        layout.take("event", name)
    for field in ("user", "place"):
        if not layout.column(field):
            advice = layout.advice(field, "COLUMN")
            raise BadInput(f"{layout.file} has no column for the {field}. {layout.listing()} Pass {advice}.")
    if kind and (name := layout.column("event")):
        raise BadInput(f"{layout.file} gives each row's kind in {name!r}. Leave --event out.")
    if not kind and not layout.column("event"):
        raise BadInput(
            f"{layout.file} has no column that says what happened: {KINDS_IN_WORDS}. {layout.listing()} "
            f"Pass {layout.advice('event', 'COLUMN')}, or an option such as --event click if all rows are alike."
        )


def _batch(rows: pl.DataFrame, layout: Layout, kind: str | None, times: TimeReader) -> Batch:
    def text(field: str) -> pl.Series:
        name = layout.column(field)
        return present(rows[name] if name else pl.Series([None] * rows.height, dtype=pl.String))

    fields = pl.DataFrame({field: text(field) for field in FIELDS})
    fields = fields.with_columns(kind=pl.lit(kind) if kind else kind_names(fields["event"]))
    time = times.read(fields["timestamp"])
    unknown = pl.format(f"its event '{{}}' is none of: {KINDS_IN_WORDS}", "event")
    problem = pl.coalesce(
        pl.when(pl.col("kind").is_null()).then(unknown),
        pl.when(pl.col("timestamp").is_not_null() & time.is_null()).then(pl.lit("its timestamp cannot be read")),
    )
    events = fields.select(
        line=rows[LINE],
        user_id=short_ids(fields["user"]),
        place_id=short_ids(fields["place"]),
        event="kind",
        time=time,
        problem=problem,
    )
    return Converter(layout.file).batch(Table.events, events)
