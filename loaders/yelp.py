"""The Yelp dataset, in any of its layouts. A record's fields tell its kind, so file names and order do not matter."""

from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from pers_graph.tables import Batch, Table

from . import yelp_business
from .files import Paths, files
from .formats import SUFFIXES, read_records
from .records import Picker, pick_named, squash, with_all
from .selection import Selection
from .values import Converter

BUSINESS = ["name", "address", "full_address", "city", "state", "latitude", "longitude", "is_open", "open", "price"]
BUSINESS += ["categories", "attributes", "hours", *yelp_business.DAYS]
CHECKIN = ("date", "time", "checkin_info", "checkins")
FIELDS = ("review_id", "user_id", "business_id", "photo_id", "stars", "text", "friends", *BUSINESS, *CHECKIN)
FILE_WORDS = {
    "business": Table.places,
    "checkin": Table.checkins,
    "user": Table.users,
    "review": Table.reviews,
    "tip": Table.tips,
}

_KNOWN = pick_named(FIELDS)


def read(
    path: Paths,
    *,
    city: str | Sequence[str] = (),
    state: str | Sequence[str] = (),
    category: str | Sequence[str] = (),
    date_order: str | None = None,
    encoding: str | None = None,
) -> Iterator[Batch]:
    """With filters, only the places that pass all of them, with their reviews, tips, check-ins and authors."""
    selection = Selection(city=city, state=state, categories=category)
    batches = partial(_batches, path, date_order, encoding)
    if not selection:
        yield from batches(set(Table))
        return
    # Each pass needs the ids that the one before it kept.
    yield from selection.places(batches({Table.places}))
    yield from selection.visits(batches({Table.reviews, Table.tips, Table.checkins, Table.other}))
    yield from selection.authors(batches({Table.users, Table.friendships}))


def _pick(names: Sequence[str]) -> dict[str, str]:
    picked = _KNOWN.pick(names)
    if "businessacceptscreditcards" in map(squash, names):
        return {name: picked.get(name, yelp_business.ATTRIBUTE + name) for name in names}
    return picked


def _batches(path: Paths, date_order: str | None, encoding: str | None, tables: set[Table]) -> Iterator[Batch]:
    for file in files(path, SUFFIXES, encoding):
        # Only a shortcut, for passes that would otherwise parse gigabytes for nothing.
        named = FILE_WORDS.get(file.path.stem.rpartition("_")[2])
        wanted = tables if named is None else set(Table) if named in tables else set()
        converter = Converter(file.name, date_order)
        for number, records in enumerate(read_records(file, Picker(_pick, _KNOWN.knows)) if wanted else ()):
            if number == 0 and records.names and not {"business_id", "user_id"} & set(records.rows.columns):
                if Table.other in wanted:
                    yield Batch(Table.other, note=f"{file.name} has no business_id or user_id, and was left out.")
                break
            if Table.other in wanted:
                yield Batch(Table.other, records.broken, file.name)
            for table, part in _by_kind(with_all(records.rows, FIELDS)).items():
                if table in wanted:
                    yield from _convert(table, part, converter, file.name)


def _by_kind(rows: pl.DataFrame) -> dict[Table, pl.DataFrame]:
    def has(*names: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(name).is_not_null() for name in names)

    is_written = has("text") | (has("user_id") & has("business_id"))
    flat = [name for name in rows.columns if name.startswith(yelp_business.ATTRIBUTE)]
    tests = {
        Table.other: has("photo_id"),
        Table.reviews: has("review_id") | (is_written & has("stars")),
        Table.tips: is_written,
        Table.users: has("user_id", "friends"),
        Table.places: has(*BUSINESS, *flat),
        Table.checkins: has(*CHECKIN),
    }
    kind = pl.coalesce(*(pl.when(test).then(pl.lit(table.value)) for table, test in tests.items()), pl.lit("other"))
    kinds = rows.select(kind).to_series()
    return {Table(name): rows.filter(kinds == name) for name in kinds.unique(maintain_order=True)}


def _convert(table: Table, rows: pl.DataFrame, converter: Converter, file: str) -> Iterator[Batch]:
    if table is Table.places:
        yield converter.batch(table, yelp_business.places(rows))
    elif table is Table.checkins:
        yield converter.batch(table, yelp_business.checkins(rows))
    elif table is Table.users:
        users = converter.batch(table, rows.rename({"user_id": "id"}))
        yield users
        # A JSON list and a string of ids read alike.
        friends = rows["friends"].str.replace_all(r"""[\s\[\]"']""", "").str.split(",")
        pairs = pl.DataFrame({"user_id": users.rows["id"], "friend_id": friends}).explode("friend_id").drop_nulls()
        yield Batch(Table.friendships, pairs.filter(~pl.col("friend_id").is_in(["", "None"])), file)
    elif table is Table.other:
        unknown = rows.filter(pl.col("photo_id").is_null())
        problem = pl.lit("it is no business, user, review, tip or check-in")
        photos = {"a photo's record": rows.height - unknown.height}
        yield Batch(table, unknown.select("line", problem=problem), file, photos)
    else:
        yield converter.batch(table, rows.rename({"review_id": "id", "business_id": "place_id"}))
