"""Anybody's own reviews, and optionally places, as CSV, Excel, JSON, Parquet or a data frame."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from pers_graph.errors import BadInput
from pers_graph.tables import Batch

from ..files import Paths, existing
from ..formats import SUFFIXES
from ..ratings import Scale
from ..workbooks import WORKBOOK_SUFFIX
from .frames import FRAME_NAME, Frame, files_or_frame
from .layout import PLACE_FIELDS, REVIEW_FIELDS, Stated, check_stated
from .reading import Options, Reading

OWN_SUFFIXES = (*SUFFIXES, WORKBOOK_SUFFIX)
LONGEST_SOURCE = 64
RESERVED_SOURCES = ("", "api", "yelp", "airbnb", "tripadvisor")


def default_source(path: Paths | Frame) -> str:
    """The first file's name. Ids such as 1, 2, 3 are common, so two people's files must not share a source."""
    if isinstance(path, Frame):
        return FRAME_NAME
    stem = existing(path)[0].absolute().name.partition(".")[0]
    name = re.sub(r"[^\w-]+", "-", stem.lower()).strip("-")[:LONGEST_SOURCE]
    return name if name not in RESERVED_SOURCES else f"csv-{name}".strip("-")


def read(
    path: Paths | Frame,
    *,
    places: Paths | Frame | None = None,
    place: str | None = None,
    columns: Stated | None = None,
    place_columns: Stated | None = None,
    scale: Scale | None = None,
    date_order: str | None = None,
    saved_on: date | None = None,
    encoding: str | None = None,
) -> Iterator[Batch]:
    """`columns` and `place_columns` map a field to the column that holds it, where that is not clear.

    `place` names the one place that all of the reviews are about. `saved_on` dates reviews from "a week ago".
    """
    if scale and not scale[0] < scale[1]:
        raise BadInput("A scale goes from its worst rating up to its best, as in --scale 1-10.")
    if place is not None and not place.strip():
        raise BadInput("--place needs the name of the place.")
    places = () if places is None else places
    place_paths = set() if isinstance(places, Frame) else {found.resolve() for found in existing(places)}
    options = Options(
        columns=check_stated(columns or {}, REVIEW_FIELDS, "--column"),
        place_columns=check_stated(place_columns or {}, PLACE_FIELDS, "--place-column"),
        place=place,
        scale=scale,
        date_order=date_order,
        saved_on=saved_on,
    )
    with Reading(options) as reading:
        for file in files_or_frame(path, OWN_SUFFIXES, encoding):
            if Path(file.name).resolve() not in place_paths:  # It may lie in the folder of reviews.
                yield from reading.read_file(file)
        for file in files_or_frame(places, OWN_SUFFIXES, encoding):
            yield from reading.read_places(file)
        yield from reading.finish()
