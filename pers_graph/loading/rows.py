"""What every row must satisfy, whichever loader made it, and ids for the rows that have none."""

import hashlib

import polars as pl

from pers_graph import limits
from pers_graph.errors import BadInput
from pers_graph.events import KINDS_IN_WORDS, EventKind, latest_ms
from pers_graph.tables import SCHEMAS, Batch, Table

IDS = ("id", "user_id", "place_id", "friend_id")
NAMES = ("name", "city", "state", "categories")
LONGEST = dict.fromkeys(IDS, limits.LONGEST_ID) | dict.fromkeys(NAMES, limits.LONGEST_NAME)
REQUIRED = {
    Table.places: ("id",),
    Table.checkins: ("place_id", "checkins"),
    Table.users: ("id",),
    Table.friendships: ("user_id", "friend_id"),
    Table.reviews: ("place_id",),
    Table.tips: ("place_id",),
    Table.events: ("user_id", "place_id", "event"),
    Table.other: (),
}


def checked(batch: Batch) -> pl.DataFrame:
    """The batch's rows with all of the table's columns, tidied, and with `file`, `line` and `problem`."""
    schema = pl.Schema(SCHEMAS[batch.table] | {"file": pl.String, "line": pl.Int64, "problem": pl.String})
    try:
        rows = batch.rows.cast({name: kind for name, kind in schema.items() if name in batch.rows.columns})
        rows = rows.match_to_schema(schema, missing_columns="insert")
    except pl.exceptions.PolarsError as error:
        raise BadInput(f"A batch of {batch.table} does not fit pers_graph.tables.SCHEMAS: {error}") from error
    rows = rows.with_columns(_tidy(rows[name]) for name, kind in SCHEMAS[batch.table].items() if kind == pl.String)
    if "name" in rows.columns:
        rows = rows.with_columns(pl.col("name").str.strip_chars())
    if batch.table is Table.places:
        given = pl.concat([rows["city"], rows["state"], rows["categories"].explode()]).drop_nulls().unique()
        tidied = pl.Series([limits.tidy_name(name) for name in given], dtype=pl.String)
        categories = pl.col("categories").list.eval(pl.element().replace(given, tidied))
        rows = rows.with_columns(
            pl.col("city", "state").replace(given, tidied),
            categories.list.drop_nulls().list.unique(maintain_order=True),
        )
    return rows.with_columns(
        problem=pl.coalesce("problem", *_problems(batch.table)), file=pl.col("file").fill_null(batch.file)
    )


def _tidy(column: pl.Series) -> pl.Series:
    """Blank is missing. NUL, which the offline importer reads as the end of its input, is never text."""
    if column.str.contains("\0", literal=True).any():
        column = column.str.replace_all("\0", "", literal=True)
    return column.set(~column.str.contains(r"\S").fill_null(True), None)


def has_impossible_date() -> pl.Expr:
    return ~pl.col("date").is_between(limits.FIRST_DAY, limits.last_day())


def _problems(table: Table) -> list[pl.Expr]:
    failures = [(pl.col(name).is_null(), f"it has no {name}") for name in REQUIRED[table]]
    for name, kind in SCHEMAS[table].items():
        column, longest = pl.col(name), LONGEST.get(name, limits.LONGEST_TEXT)
        if name in limits.RANGES:
            low, high = limits.RANGES[name]
            failures.append((~column.is_between(low, high), f"{name} must be from {low} to {high}"))
        elif kind == pl.String:
            failures.append((column.str.len_chars() > longest, f"{name} is over the limit of {longest:,} characters"))
        elif name == "categories":
            too_long = column.list.eval(pl.element().str.len_chars()).list.max() > longest
            failures.append((too_long, f"a category is over the limit of {longest:,} characters"))
            most = limits.MOST_CATEGORIES
            failures.append((column.list.len() > most, f"it has over {most} categories"))
    if table is Table.reviews:
        says_nothing = pl.all_horizontal(pl.col("user_id", "stars", "date", "text", "sub_ratings").is_null())
        failures.append((says_nothing, "it has no author, stars, date or text"))
    if table is Table.events:
        failures.append(
            (~pl.col("event").is_in(list(EventKind.__members__)), f"event must be one of: {KINDS_IN_WORDS}")
        )
        failures.append((~pl.col("time").is_between(0, latest_ms()), "its time is in the future, or before 1970"))
    if table is Table.other:
        failures.append((pl.lit(True), "it fits no table"))
    return [pl.when(failed).then(pl.lit(reason)) for failed, reason in failures]


class IdMaker:
    """Names a review or tip by a digest of what it says, so that the next load finds it again.

    Stored graphs depend on these ids: the recipe must never change.
    """

    def __init__(self) -> None:
        self._anonymous = pl.Series("key", dtype=pl.UInt64)

    def fill(self, table: Table, rows: pl.DataFrame, known_by: pl.DataFrame | None = None) -> pl.DataFrame:
        if table is Table.tips:
            return rows.with_columns(id=_digests("tip", rows, ["place_id", "user_id", "date", "text"]))
        if table is not Table.reviews or not rows["id"].has_nulls():
            return rows
        hundredths = rows.with_columns((pl.col("stars") * 100).round().cast(pl.Int64))
        if known_by is not None:
            hundredths = hundredths.with_columns(_tidy(part) if part.dtype == pl.String else part for part in known_by)
        made = _digests("review", hundredths, ["place_id", "user_id", "date", "stars", "text"])
        # Two strangers may well leave the same bare five stars, so a file's equal rows with no author are numbered.
        anonymous = rows["id"].is_null() & rows["user_id"].is_null()
        earlier = pl.zeros(rows.height, pl.Int64, eager=True)
        keys = (rows["file"] + made).filter(anonymous).hash()
        earlier = earlier.scatter(anonymous.arg_true(), self._times_seen(keys))
        return rows.with_columns(
            id=pl.coalesce("id", pl.when(earlier > 0).then(made + "-" + earlier.cast(pl.String)), made)
        )

    def _times_seen(self, keys: pl.Series) -> pl.Series:
        before = self._anonymous.filter(self._anonymous.is_in(keys.implode()))
        self._anonymous.append(keys)
        counted = pl.DataFrame({"key": pl.concat([before, keys])}).select(pl.int_range(pl.len()).over("key"))
        return counted.to_series().tail(len(keys))


def _digests(kind: str, rows: pl.DataFrame, columns: list[str]) -> pl.Series:
    said = rows.select(pl.concat_str(pl.col(columns).cast(pl.String).fill_null(""), separator="\0")).to_series()
    return pl.Series([f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:24]}" for text in said], dtype=pl.String)
