"""The typed tables that every loader yields, whatever its source."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

import polars as pl


class Table(StrEnum):
    places = "places"
    checkins = "checkins"
    users = "users"
    friendships = "friendships"
    reviews = "reviews"
    tips = "tips"
    events = "events"
    other = "other"  # Records that fit no table. They are only counted.


# Some sites ask separately what a guest liked and disliked. Each answer is one line of the text, after its mark.
LIKED, DISLIKED = "Liked: ", "Disliked: "

QUOTED_VALUE = r"(?s) '.*'"  # in a row's problem
Columns = dict[str, pl.DataType | type[pl.DataType]]

SCHEMAS: dict[Table, Columns] = {
    # Rows with one id add up, and null leaves a stored value alone, so several files may describe a place.
    Table.places: {
        "id": pl.String,
        "name": pl.String,
        "latitude": pl.Float64,
        "longitude": pl.Float64,
        "address": pl.String,
        "city": pl.String,
        "state": pl.String,
        "open": pl.Boolean,
        "stars": pl.Float64,
        "price": pl.Int64,  # a level, from 1 to 4
        "hours": pl.String,  # JSON
        "attributes": pl.String,  # JSON
        "categories": pl.List(pl.String),
    },
    Table.checkins: {"place_id": pl.String, "checkins": pl.Int64},
    Table.users: {"id": pl.String, "name": pl.String},
    Table.friendships: {"user_id": pl.String, "friend_id": pl.String},
    Table.reviews: {
        "id": pl.String,  # If null, it is made from the rest.
        "user_id": pl.String,
        "place_id": pl.String,
        "stars": pl.Float64,  # from 1 to 5
        "date": pl.Date,
        "text": pl.String,
        "sub_ratings": pl.String,  # JSON
    },
    Table.tips: {"user_id": pl.String, "place_id": pl.String, "date": pl.Date, "text": pl.String},
    # `event` is the name of an EventKind, and `time` counts milliseconds since 1970. The place must be in the graph.
    Table.events: {"user_id": pl.String, "place_id": pl.String, "event": pl.String, "time": pl.Int64},
    Table.other: {"text": pl.String},
}


@dataclass(frozen=True)
class Batch:
    """Some rows of one table, small enough to hold in memory. Batches may come in any order.

    `rows` has any of the table's columns, and may have more: `line`, where the row stands in `file`; `file`, if the
    rows come from several; and `problem`, why the row must be rejected. `skipped` counts rows that were left out on
    purpose, by reason, and `missing` rows that lost a field, by words such as "a date: it is relative". `note` is
    for the user. A problem may show a value in single quotes, which is printed but kept out of the rejects file.

    A review with no id gets one from its content. `known_by`, with a row for each of `rows`, holds columns that stand
    in for the review's own in that, so that the id stays the same when a later load understands more of the row.
    """

    table: Table
    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    file: str = ""
    skipped: Mapping[str, int] = field(default_factory=dict)
    note: str = ""
    missing: Mapping[str, int] = field(default_factory=dict)
    known_by: pl.DataFrame | None = None


class Chunks(Protocol):
    """A table that may not fit in memory. It can be read more than once; its length is its number of rows."""

    def __iter__(self) -> Iterator[pl.DataFrame]: ...

    def __len__(self) -> int: ...


@dataclass(frozen=True)
class Tables:
    """A whole load, ready to write: ids are unique, and every user and place that a review or tip names has a row.

    Places have a `checkins` column, tips an `id`, and in a friendship `user_id` sorts before `friend_id`.
    """

    places: Chunks
    users: Chunks
    friendships: Chunks
    reviews: Chunks
    tips: Chunks
