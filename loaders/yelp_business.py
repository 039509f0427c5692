"""Yelp's businesses and check-ins, which it has laid out differently in almost every year."""

import re
from functools import lru_cache
from typing import Any

import polars as pl

from .values import as_json, literal, present

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ATTRIBUTE = "attribute:"  # Marks the columns of Kaggle's file of attributes.
PRICE_KEYS = ("RestaurantsPriceRange2", "Price Range")

_literal = lru_cache(maxsize=4096)(literal)


def places(rows: pl.DataFrame) -> pl.DataFrame:
    """The columns of the places table, still as text."""
    flat = [name for name in rows.columns if name.startswith(ATTRIBUTE)]
    attributes = [
        _attributes(text)
        | {
            name.removeprefix(ATTRIBUTE): _value(cell)
            for name, cell in zip(flat, cells, strict=True)
            if cell not in (None, "Na")
        }
        for text, *cells in rows.select("attributes", *flat).iter_rows()
    ]
    hours = [_hours(text, days) for text, *days in rows.select("hours", *DAYS).iter_rows()]
    prices = [
        next((str(found[key]) for key in PRICE_KEYS if found.get(key) in (1, 2, 3, 4)), None) for found in attributes
    ]
    unquoted = r'(?s)^"(.*)"$'  # Kaggle's names and addresses have a second pair of quotes.
    return rows.select(
        "line",
        "latitude",
        "longitude",
        "city",
        "state",
        "stars",
        "categories",
        id="business_id",
        name=pl.col("name").str.replace(unquoted, "${1}"),
        address=pl.coalesce("address", "full_address").str.replace(unquoted, "${1}").str.replace_all(r"\s*\n", ", "),
        open=pl.coalesce("is_open", "open"),
        price=pl.col("price").fill_null(pl.Series(prices, dtype=pl.String)),
        hours=pl.Series(map(as_json, hours), dtype=pl.String),
        attributes=pl.Series(map(as_json, attributes), dtype=pl.String),
    )


def _mapping(text: str | None, separator: str) -> dict[str, Any]:
    """An object, or a list of "key, separator, value" strings."""
    found = literal(text) if text else None
    if isinstance(found, list):
        return {key: value for key, _, value in (str(item).partition(separator) for item in found)}
    return found if isinstance(found, dict) else {}


def _value(value: Any) -> Any:
    return _literal(value) if isinstance(value, str) else value


def _attributes(text: str | None) -> dict[str, Any]:
    return {key: value for key, spelt in _mapping(text, ": ").items() if (value := _value(spelt)) is not None}


def _hours(text: str | None, days: list[str | None]) -> dict[str, Any]:
    """As {"Monday": "07:30-17:00"}."""
    spans = _mapping(text, " ") or dict(zip(DAYS, days, strict=True))
    return {
        day.title(): _padded(f"{span.get('open')}-{span.get('close')}" if isinstance(span, dict) else str(span))
        for day, span in spans.items()
        if span not in (None, "None")
    }


@lru_cache(maxsize=4096)
def _padded(span: str) -> str:
    return re.sub(r"\b(\d)\b", r"0\1", span)


def checkins(rows: pl.DataFrame) -> pl.DataFrame:
    """Counts by the hour follow a colon, in an object or a list; later dumps list each visit's time instead."""
    by_hour = pl.coalesce("checkin_info", "time").str.extract_all(r':\d+"?[,}\]]')
    total = by_hour.list.eval(pl.element().str.strip_chars(':",}]').cast(pl.Int64, strict=False)).list.sum()
    visits = pl.lit(present(rows["date"])).str.count_matches(",", literal=True) + 1
    count = pl.coalesce("checkins", total.cast(pl.String), visits.cast(pl.String))
    return rows.select("line", place_id="business_id", checkins=count)
