"""The files of places ("meta") in the Google Local data set of 2021. Its reviews need nothing of their own."""

import re
from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from ..values import as_json, literal
from ..yelp_business import DAYS

# Its `state` is what Google showed at that moment, such as "Closed ⋅ Opens 7AM", and no part of the address.
CLOSED_FOR_LONG = r"(?i)^(?:permanently|temporarily) closed"
CITY_AND_STATE = r"(?:^|, )(?<city>[^,]+), (?<state>[A-Z]{2})(?: \d{5}(?:-\d{4})?)?(?:, United States)?$"
_CLOCK = r"(\d\d?)(?::(\d\d))?\s*([AP]M)?"
SPAN = re.compile(rf"{_CLOCK}\s*[\u2013-]\s*{_CLOCK}", re.IGNORECASE)
ALL_DAY = "00:00-00:00"
NOON = 12


def is_meta(names: Sequence[str]) -> bool:
    return {"gmap_id", "name", "address", "state", "hours", "MISC"} <= set(names) and "user_id" not in names


def places(rows: pl.DataFrame) -> pl.DataFrame:
    """With the column names and values of any other list of places."""
    address = pl.col("address").str.strip_prefix((pl.col("name") + ", ").fill_null(""))
    whereabouts = address.str.extract_groups(CITY_AND_STATE)
    return rows.drop("MISC").with_columns(
        address=address,
        city=whereabouts.struct.field("city"),
        state=whereabouts.struct.field("state"),
        is_open=(~pl.col("state").str.contains(CLOSED_FOR_LONG)).cast(pl.String),
        hours=pl.Series(map(_hours, rows["hours"]), dtype=pl.String),
        attributes=pl.Series(map(_attributes, rows["MISC"]), dtype=pl.String),
    )


def _hours(text: str | None) -> str | None:
    """As {"Monday": "07:30-17:00"}, without the days on which it is closed."""
    listed = literal(text) if text else None
    pairs = [pair for pair in listed if isinstance(pair, list) and len(pair) == 2] if isinstance(listed, list) else []
    spans = {
        day.title(): _spans(str(said)) for name, said in pairs for day in DAYS if str(name).lower().startswith(day)
    }
    return as_json({day: span for day, span in spans.items() if span})


@lru_cache(maxsize=4096)
def _spans(said: str) -> str:
    if "24 hours" in said:
        return ALL_DAY
    spans = []
    for hour, minute, half, end_hour, end_minute, end_half in SPAN.findall(said):
        # In "5-9PM" both times are in the same half of the day.
        spans.append(f"{_time(hour, minute, half or end_half)}-{_time(end_hour, end_minute, end_half)}")
    return ",".join(spans)


def _time(hour: str, minute: str, half: str) -> str:
    hours = int(hour) % NOON + (NOON if half.upper() == "PM" else 0) if half else int(hour)
    return f"{hours:02}:{minute or '00'}"


def _attributes(text: str | None) -> str | None:
    """{"Service options": ["Outdoor seating"]} becomes {"OutdoorSeating": true}, as Yelp would say it."""
    groups = literal(text) if text else None
    lists = [names for names in groups.values() if isinstance(names, list)] if isinstance(groups, dict) else []
    return as_json({_flag(str(name)): True for names in lists for name in names})


@lru_cache(maxsize=4096)
def _flag(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"\w+", name))
