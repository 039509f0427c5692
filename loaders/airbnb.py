"""Inside Airbnb's listings and reviews. Its summary files have the same names, but no text and fewer columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import Batch, Table

from .files import Paths, files
from .formats import SUFFIXES, read_records
from .records import pick_named, with_all
from .values import Converter, as_json, literal, numbers, present

DETAILS = ("property_type", "room_type", "accommodates", "bedrooms", "beds", "minimum_nights", "price", "amenities")
LISTING = ("id", "name", "latitude", "longitude", "city", "state", "neighbourhood", "neighbourhood_cleansed")
REVIEW = ("listing_id", "date", "reviewer_id", "reviewer_name", "comments")
FIELDS = (*LISTING, *DETAILS, *REVIEW, "review_scores_rating", "available")
CANCELLED = r"(?i)^[^.]*\breservation\b[^.]*\.\s*this is an automated posting\.?\s*$"
BREAK = r"(?i)\r?<br\s*/?>"


def read(path: Paths, *, date_order: str | None = None, encoding: str | None = None) -> Iterator[Batch]:
    summaries: list[Batch] = []
    detailed = pl.Series(dtype=pl.String)
    with_text = without_text = 0
    for file in files(path, SUFFIXES, encoding):
        converter = Converter(file.name, date_order)
        for records in read_records(file, pick_named(FIELDS)):
            names, rows = set(records.rows.columns), with_all(records.rows, FIELDS)
            if {"listing_id", "comments"} <= names:
                with_text += 1
                yield from _reviews(rows, converter)
            elif names == {"line", "listing_id", "date"}:
                without_text += 1
                yield Batch(Table.reviews, skipped={"in a summary file, which has no text": rows.height})
            elif {"id", "latitude"} <= names:
                listings = converter.batch(Table.places, _listings(rows))
                if "amenities" in names:
                    detailed.append(listings.rows["id"])
                    yield listings
                else:
                    summaries.append(listings)
            else:
                yield Batch(Table.other, note=f"{file.name} has neither listings nor reviews, and was left out.")
                break
            yield Batch(Table.other, records.broken, file.name)
    if without_text and not with_text:
        raise BadInput("These reviews are Inside Airbnb's summary, which has no text. Download reviews.csv.gz as well.")
    for batch in summaries:
        rows = batch.rows.filter(~pl.col("id").is_in(detailed.implode()).fill_null(False))
        yield replace(
            batch, rows=rows, skipped={"in a summary file and a detailed one": batch.rows.height - rows.height}
        )


def _reviews(rows: pl.DataFrame, converter: Converter) -> Iterator[Batch]:
    """A stay that was cancelled did not happen, so its notice is no visit either."""
    stays = rows.filter(~pl.col("comments").str.contains(CANCELLED).fill_null(False))
    text = pl.col("comments").str.replace_all(BREAK, "\n")
    columns = stays.select("line", "id", "date", place_id="listing_id", user_id="reviewer_id", text=text)
    reviews = converter.batch(Table.reviews, columns, {"an automatic cancellation notice": rows.height - stays.height})
    yield reviews
    guests = pl.DataFrame({"id": reviews.rows["user_id"], "name": stays["reviewer_name"], "line": stays["line"]})
    yield replace(
        reviews,
        table=Table.users,
        rows=guests.drop_nulls("id").unique("id", keep="last", maintain_order=True),
        skipped={},
        missing={},
    )


def _listings(rows: pl.DataFrame) -> pl.DataFrame:
    rating = numbers(present(rows["review_scores_rating"]))
    stars = pl.when(rating > 5).then(rating / 20).when(rating >= 1).then(rating)  # Out of 100 until 2021.
    area = pl.coalesce("neighbourhood_cleansed", "neighbourhood")
    return rows.select(
        "line",
        "id",
        "name",
        "latitude",
        "longitude",
        "city",
        "state",
        address=area,
        stars=stars,
        categories=pl.concat_list("room_type", "property_type"),
        attributes=pl.Series(map(_attributes, rows.select(DETAILS).iter_rows(named=True)), dtype=pl.String),
    )


def _attributes(details: dict[str, Any]) -> str | None:
    amenities = details.pop("amenities") or ""
    found = {name: literal(value) for name, value in details.items() if value}
    if amenities.startswith("{"):  # Until 2020: {TV,"Cable TV"}
        found["amenities"] = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^{},"]+)', amenities)]
    elif amenities:
        found["amenities"] = literal(amenities)
    return as_json(found)
