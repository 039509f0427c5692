"""Objects inside records become dotted columns, and a list of reviews inside a record a row for each."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from ..records import REVIEWS_KEY, as_text
from ..values import literal
from .names import ELSEWHERE, candidates, words

LINE = "line"  # The column that says where in its file a row stands.
DEEPEST = 4
MOST_KEYS = 200  # An object with more keys is a table of its own, and its keys are no fields.
LONGEST_REPR = 2_000_000  # Characters. Python takes much memory to parse its own spelling of a list.
KEPT_WHOLE = {"hours", "attributes", "MISC"}
OBJECT, OBJECTS, TEXTS = r"""^\{\s*["']""", r"""^\[\s*\{\s*["']""", r"""^\[\s*["']"""
# A scraper's CSV lays a list of reviews out as "reviews/0/text", "reviews/1/text" and so on.
NUMBERED = re.compile(r"(?P<list>[^/.]+)[/.](?P<number>\d+)[/.](?P<field>.+)")


def unnest(rows: pl.DataFrame) -> pl.DataFrame:
    rows = _stack_numbered(rows)
    for _ in range(DEEPEST):
        nested = [name for name in rows.columns if name != LINE and _is_nested(rows, name)]
        for name in nested:
            rows = _expand(rows, name)
        if not nested:
            break
    return _join_lists(_split_points(rows))


def _is_nested(rows: pl.DataFrame, name: str) -> bool:
    shape = f"{OBJECT}|{OBJECTS}|{TEXTS}" if _holds_reviews(rows, name) else OBJECT
    return name not in KEPT_WHOLE and _starts_as(rows[name], shape)


def _holds_reviews(rows: pl.DataFrame, name: str) -> bool:
    """Beside a text, "comments" are the replies to it."""
    others = [other for other in rows.columns if other != name]
    return bool(REVIEWS_KEY.search(name)) and (name.casefold() != "comments" or not candidates("text", others))


def _starts_as(column: pl.Series, shape: str) -> bool:
    """Whether the first value has the shape, and is not just a text that starts like it."""
    first = column.first(ignore_nulls=True)
    if first == "[]":
        first = column.filter(column != "[]").first()
    return isinstance(first, str) and bool(re.match(shape, first)) and not isinstance(_parse(first), str)


def _join_lists(rows: pl.DataFrame) -> pl.DataFrame:
    """Scrapers give a list of the pieces that they found, such as paragraphs, where one value is meant."""

    def joined(name: str) -> pl.Series:
        separator = ", " if candidates("address", [name]) else "\n"
        values = (_parse(text) if text and text.startswith("[") else text for text in rows[name])
        texts = [separator.join(map(str, value)) if isinstance(value, list) else value for value in values]
        return pl.Series(name, texts, dtype=pl.String).replace("", None)

    def is_one_value(name: str) -> bool:
        """Lists of tags, pictures and the like are left as they are, and so are categories, which are split later."""
        named = any(candidates(field, [name]) for field in ("place_name", "address", "text"))
        return named or not (name in KEPT_WHOLE or ELSEWHERE.search(words(name)) or candidates("categories", [name]))

    return rows.with_columns(
        joined(name) for name in rows.columns if _starts_as(rows[name], TEXTS) and is_one_value(name)
    )


def _parse(text: str | None) -> Any:
    return None if text is None else literal(text, longest=LONGEST_REPR)


def _expand(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    as_rows = _holds_reviews(rows, name) and not _starts_as(rows[name], OBJECT)
    positions, objects = [], []
    for position, text in enumerate(rows[name]):
        value = _parse(text)
        for found in _objects(value if as_rows and isinstance(value, list) else [value]):
            positions.append(position)
            objects.append(found)
    keys = list(dict.fromkeys(key for found in objects for key in found))
    if len(keys) > MOST_KEYS:
        return rows
    # The reviews have one prefix whatever their key, since it tells their columns from their place's.
    prefix = "reviews" if as_rows else name
    columns = [as_text(f"{prefix}.{key}" if key else name, [found.get(key) for found in objects]) for key in keys]
    return rows.drop(name)[positions].with_columns(columns)


def _objects(items: list[Any]) -> Iterator[dict[str, Any]]:
    """At least one, so that no record is lost. A value that is no object keeps its own column."""
    for item in items or [None]:
        yield item if isinstance(item, dict) else {} if item is None else {"": item}


def _stack_numbered(rows: pl.DataFrame) -> pl.DataFrame:
    by_number: dict[str, dict[str, str]] = {}
    for name in rows.columns:
        if (found := NUMBERED.fullmatch(name)) and REVIEWS_KEY.search(found["list"]):
            by_number.setdefault(found["number"], {})[name] = f"reviews.{found['field']}"
    if not by_number:
        return rows
    rest = [name for name in rows.columns if not any(name in names for names in by_number.values())]
    parts = [rows.select(*rest, *names).rename(names) for names in by_number.values()]
    filled = [part.filter(pl.any_horizontal(pl.exclude(rest).is_not_null())) for part in parts[1:]]
    return pl.concat([parts[0], *filled], how="diagonal").sort(LINE, maintain_order=True)


def _split_points(rows: pl.DataFrame) -> pl.DataFrame:
    """GeoJSON gives a point as [longitude, latitude], and Google gives [0, 0] for none."""
    if "geometry.coordinates" not in rows.columns:
        return rows
    point = rows["geometry.coordinates"].replace("[0,0]", None)
    axes = point.str.extract_groups(r"^\[(?<longitude>[-\d.e]+),\s*(?<latitude>[-\d.e]+)").struct.unnest()
    return rows.drop(point.name).with_columns(axis.alias(f"geometry.{axis.name}") for axis in axes)
