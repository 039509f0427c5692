"""One load of somebody's own files, from the first file to the join of reviews and places."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Self

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import Batch, Table

from ..ratings import FIVE_STARS, Scale, check_scale, find_scale, read_ratings
from ..records import squash
from ..streams import File
from ..values import Converter, clean_ids, present
from ..workbooks import is_sheet
from . import google_local
from .blocks import read_blocks
from .branches import PAGING, clues_in, ids_of
from .event_names import refuse_events
from .layout import AUTHOR, TEXTS, Layout
from .names import is_known
from .nested import LINE
from .place_lists import PlaceList, is_place_list, join_by_name
from .review_layout import find_review_fields
from .reviews import place_batch, review_batches, to_fields
from .sample import Sample

Blocks = Iterable[pl.DataFrame | Batch]


@dataclass(frozen=True)
class Options:
    columns: dict[str, list[str]]
    place_columns: dict[str, list[str]]
    place: str | None
    scale: Scale | None
    date_order: str | None
    saved_on: date | None


class Reading:
    """Reviews with the id of their place pass straight through. Those with only its name wait on disk until all the
    names have been seen, since a name that turns out to have branches cannot be an id."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._layouts: dict[tuple[str, ...], tuple[Layout, Scale]] = {}  # Files with one header are read alike.
        self._scale = options.scale or FIVE_STARS
        self._place_lists: list[PlaceList] = []
        self._reviewed_ids = pl.Series(dtype=pl.String)
        self._clues: list[pl.DataFrame] = []
        self._waiting: list[Converter] = []  # For each block on disk.

    def __enter__(self) -> Self:
        self._disk = tempfile.TemporaryFile()
        return self

    def __exit__(self, *_: object) -> None:
        self._disk.close()

    def read_file(self, file: File) -> Iterator[Batch]:
        """Reviews, unless the file shows itself to be a list of places."""
        stated = [*self._options.columns.values(), *self._options.place_columns.values()]
        blocks = read_blocks(file, chain.from_iterable(stated))
        for first in blocks:
            if isinstance(first, Batch):
                yield first
                continue
            sample = Sample(first.drop(LINE))
            if is_sheet(file) and not any(map(is_known, sample.names)) and not any(stated):
                yield _note(f"{file.name} has no column of reviews or places, and was left out.")
            elif self._lists_places(sample):
                yield from self._hold_places(file, chain([first], blocks))
            else:
                yield from self._read_reviews(file, chain([first], blocks))
            return

    def read_places(self, file: File) -> Iterator[Batch]:
        yield from self._hold_places(file, read_blocks(file, chain.from_iterable(self._options.place_columns.values())))

    def _lists_places(self, sample: Sample) -> bool:
        of_visits = [self._options.columns.get(field, []) for field in (*AUTHOR, *TEXTS, "stars", "date")]
        stated_as_reviews = any(squash(name) in map(squash, sample.names) for names in of_visits for name in names)
        return google_local.is_meta(sample.names) or (not stated_as_reviews and is_place_list(sample))

    def _hold_places(self, file: File, blocks: Blocks) -> Iterator[Batch]:
        held, from_google = [], False
        for rows in blocks:
            if isinstance(rows, Batch):
                yield rows
            else:
                from_google = google_local.is_meta(rows.columns)
                held.append(google_local.places(rows) if from_google else rows)
        if held:
            self._place_lists.append(PlaceList(file.name, pl.concat(held, how="diagonal"), from_google))

    def _read_reviews(self, file: File, blocks: Blocks) -> Iterator[Batch]:
        options, layout, converter = self._options, None, None
        for rows in blocks:
            if isinstance(rows, Batch):
                yield rows
                continue
            header = tuple(rows.columns)
            if header not in self._layouts:
                self._layouts[header] = self._lay_out(file, rows, earlier=layout)
                if not layout or layout.columns != self._layouts[header][0].columns:
                    yield _note(self._layouts[header][0].describe())
            layout, self._scale = self._layouts[header]
            converter = converter or Converter(file.name, options.date_order, self._scale, options.saved_on)
            fields = to_fields(rows, layout)
            if "stars" in fields.columns:
                check_scale(file.name, present(fields["stars"]), converter.scale)
            yield from self._place_reviews(fields, layout, converter)

    def _lay_out(self, file: File, rows: pl.DataFrame, earlier: Layout | None) -> tuple[Layout, Scale]:
        """`earlier` is the layout of the file's first records, where later ones have more keys."""
        layout = Layout(file.name, Sample(rows.drop(LINE)), self._options.columns, "--column")
        if earlier:
            layout.columns = {field: list(names) for field, names in earlier.columns.items()}
        find_review_fields(layout, one_place=self._options.place is not None)
        if not earlier:
            refuse_events(layout)
        if not layout.column(*AUTHOR, *TEXTS, "stars"):
            advice = layout.advice("text", "COLUMN")
            raise BadInput(f"{file.name} has no column for text, stars or author. {layout.listing()} Pass {advice}.")
        if earlier:
            return layout, self._scale
        if self._options.scale or not (stars := layout.column("stars")):
            return layout, self._options.scale or FIVE_STARS
        scale = find_scale(file.name, present(rows[stars]))
        if scale != FIVE_STARS:
            layout.remarks.append(f"Its ratings were read as out of {scale[1]:g}. If they are not, pass --scale.")
        return layout, scale

    def _place_reviews(self, rows: pl.DataFrame, layout: Layout, converter: Converter) -> Iterator[Batch]:
        if self._options.place:
            rows = rows.with_columns(place=pl.lit(self._options.place), place_name=pl.lit(self._options.place))
        elif _has_ids(layout):
            rows = rows.with_columns(place="place_id")
        elif not layout.column("place_name"):
            rows = rows.with_columns(place=pl.col("place_url").str.replace_all(PAGING, ""))
        else:
            self._clues.append(clues_in(rows).unique())
            self._waiting.append(converter)
            pickle.dump(rows, self._disk)
            return
        self._reviewed_ids = self._reviewed_ids.append(_as_ids(rows["place"])).unique()
        yield from review_batches(rows, converter)

    def finish(self) -> Iterator[Batch]:
        if self._place_lists and not self._layouts:
            raise BadInput(
                f"{self._place_lists[0].file} looks like a list of places. Name a file of reviews, and give this one "
                "beside it or with --places. If its rows are ratings, pass --column stars=COLUMN."
            )
        ids = pl.concat([self._reviewed_ids, *(_as_ids(clues["place_id"]) for clues in self._clues)])
        lists = [places.fields(self._options.place_columns, ids) for places in self._place_lists]
        if self._waiting:
            named, lists = join_by_name(pl.concat(self._clues).unique(), lists)
            yield from self._release(named)
        listed = pl.Series(dtype=pl.String)
        for layout, rows in lists:
            places = rows.with_columns(place=pl.coalesce("place_id", "place_name", "place_url"))
            listed.append(_as_ids(places["place"]))
            yield _note(layout.describe())
            yield place_batch(places, Converter(layout.file, scale=self._scale_of_averages(places)))
        if lists:
            yield from self._check_join(lists[0][0], listed)

    def _scale_of_averages(self, places: pl.DataFrame) -> Scale:
        """That of the reviews, unless it was only inferred and the averages do not bear it out."""
        above_five = "stars" in places.columns and (read_ratings(places["stars"])["rating"] > FIVE_STARS[1]).any()
        return self._options.scale or (self._scale if above_five else FIVE_STARS)

    def _release(self, places: pl.DataFrame) -> Iterator[Batch]:
        """The waiting reviews, with the ids that `name_places` gave."""
        self._disk.seek(0)
        for converter in self._waiting:
            rows = pickle.load(self._disk)
            rows = rows.with_columns(place=ids_of(rows, places), known_place="place_name")
            self._reviewed_ids = self._reviewed_ids.append(_as_ids(rows["place"])).unique()
            yield from review_batches(rows, converter)
        chains = places.drop_nulls("id").group_by("place_name").agg(pl.col("id").n_unique()).filter(pl.col("id") > 1)
        for name, branches in chains.sort("id", "place_name").tail(1).rows():
            yield _note(f"Places of one name were told apart by id or whereabouts, such as {branches} named {name!r}.")

    def _check_join(self, layout: Layout, listed: pl.Series) -> Iterator[Batch]:
        unlisted = self._reviewed_ids.filter(~self._reviewed_ids.is_in(listed.implode())).sort()
        if len(unlisted) and len(unlisted) == len(self._reviewed_ids):
            field = "place_name" if self._waiting else "place_id"
            raise BadInput(
                f"None of the places in the reviews, such as {unlisted[0]!r}, is in {layout.file}. {layout.listing()} "
                f"Name the column that has them with {layout.advice(field, 'COLUMN')}. If the files share only names, "
                "pass --column place_id= to leave the reviews' ids out."
            )
        if len(unlisted):
            share = f"{len(unlisted):,} of the {len(self._reviewed_ids):,} reviewed places"
            yield _note(f"{share}, such as {unlisted[0]!r}, are in no list of places.")


def _has_ids(layout: Layout) -> bool:
    """An id under an unusual name, beside a plain name, waits with the names: see `name_places`."""
    return bool(layout.column("place_id")) and (layout.is_plain("place_id") or not layout.is_plain("place_name"))


def _as_ids(places: pl.Series) -> pl.Series:
    return clean_ids(present(places.unique())).drop_nulls()


def _note(text: str) -> Batch:
    return Batch(Table.other, note=text)
