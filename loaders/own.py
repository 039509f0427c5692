"""Anybody's own reviews, and optionally places, as CSV, JSON Lines or Parquet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import Batch, Table

from .columns import PLACE_DETAILS, PLACE_FIELDS, REVIEW_FIELDS, Columns
from .files import File, Paths, existing
from .formats import SUFFIXES, read_records
from .frames import FRAME_NAME, Frame, files_or_frame
from .records import with_all
from .values import Converter

PLACE = ("place_id", "place_name")
OF_A_VISIT = {"text", "user_id", "user_name", "date"}
NOBODY = r"(?i)^\s*(?:anonymous|anon|unknown|guest|\[deleted\]|a google user)\s*$"


def default_source(path: Paths | Frame) -> str:
    """The first file's name. Ids such as 1, 2, 3 are common, so two people's files must not share a source."""
    if isinstance(path, Frame):
        return FRAME_NAME
    stem = existing(path)[0].absolute().name.partition(".")[0]
    name = re.sub(r"[^\w-]+", "-", stem.lower()).strip("-")[:64]
    return name if name not in ("", "api", "yelp", "airbnb", "tripadvisor") else f"csv-{name}".strip("-")


def read(
    path: Paths | Frame,
    *,
    places: Paths | Frame | None = None,
    columns: Mapping[str, str] | None = None,
    place_columns: Mapping[str, str] | None = None,
    scale: tuple[float, float] = (1, 5),
    date_order: str | None = None,
) -> Iterator[Batch]:
    """`columns` and `place_columns` map a field to the column that holds it, where its name is not an obvious one."""
    if not scale[0] < scale[1]:
        raise BadInput("A scale goes from its worst rating up to its best, as in --scale 1-10.")
    review_columns = Columns(REVIEW_FIELDS, columns or {}, "--column")
    place_picker = Columns(PLACE_FIELDS, place_columns or {}, "--place-column")
    places = () if places is None else places
    place_paths = set() if isinstance(places, Frame) else {found.resolve() for found in existing(places)}
    by_name = False
    for file in files_or_frame(path, SUFFIXES):
        if Path(file.name).resolve() in place_paths:  # It lies in the folder of reviews.
            continue
        converter = Converter(file.name, date_order, scale)
        for rows in _rows(file, review_columns, PLACE, ("text", "stars", "user_id", "user_name")):
            if isinstance(rows, Batch):
                yield rows
            elif set(rows.columns) & {*PLACE_DETAILS} and not set(rows.columns) & OF_A_VISIT and not columns:
                # Its average ratings would pass for reviews by nobody.
                raise BadInput(
                    f"{file.name} looks like a list of places, so give it with --places. "
                    "If its rows are ratings, pass --column stars=COLUMN."
                )
            else:
                by_name |= "place_id" not in rows.columns
                yield from _reviews(rows, converter, inline_places=isinstance(places, Sequence) and not places)
    for file in files_or_frame(places, SUFFIXES):
        converter = Converter(file.name, date_order, scale)
        for rows in _rows(file, place_picker, ("place_name",) if by_name else PLACE):
            yield (
                rows
                if isinstance(rows, Batch)
                else _places(rows.drop("place_id", strict=False) if by_name else rows, converter)
            )


def _rows(file: File, columns: Columns, *needs: tuple[str, ...]) -> Iterator[pl.DataFrame | Batch]:
    """A file's rows, among batches that tell the mapping and the rows that could not be parsed."""
    fields: list[str] = []
    for records in read_records(file, columns):
        if records.names and not fields:
            columns.require(file.name, records.names, *needs)
            yield Batch(Table.other, note=columns.describe(file.name, records.names))
        fields = list(dict.fromkeys([*fields, *columns(records.names).values()]))
        yield Batch(Table.other, records.broken, file.name)
        if records.rows.height:
            yield with_all(records.rows, fields)


def _places(rows: pl.DataFrame, converter: Converter) -> Batch:
    key = "place_id" if "place_id" in rows.columns else "place_name"
    rows = with_all(rows, PLACE_FIELDS).with_columns(id=key, name="place_name")
    return converter.batch(Table.places, rows)


def _reviews(rows: pl.DataFrame, converter: Converter, inline_places: bool) -> Iterator[Batch]:
    """Where a file has names but no ids, the name is the id."""
    given = set(rows.columns)
    place, author = (f"{kind}_id" if f"{kind}_id" in given else f"{kind}_name" for kind in ("place", "user"))
    reviews = converter.batch(
        Table.reviews,
        with_all(rows, REVIEW_FIELDS).select(
            "line",
            "stars",
            "date",
            id="review_id",
            place_id=place,
            user_id=pl.when(~pl.col(author).str.contains(NOBODY)).then(author),
            text=pl.concat_str("title", "text", separator="\n", ignore_nulls=True),
        ),
    )
    yield reviews
    if "user_name" in given:
        users = reviews.rows.select("line", id="user_id", name=rows["user_name"]).drop_nulls()
        yield replace(reviews, table=Table.users, rows=users.unique("id", keep="last", maintain_order=True))
    if inline_places and (details := given & {"place_name", *PLACE_DETAILS}):
        described = rows.select("line", *{place, *details}).filter(reviews.rows["place_id"].is_not_null())
        yield _places(described.unique([place, *details - {place}], keep="last", maintain_order=True), converter)
