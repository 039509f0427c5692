"""Moments as people and programs spell them."""

import polars as pl

from pers_graph.events import DAY_MS

from .dates import COUNTED, DateReader

CLOCK = (
    r"(?i)[\st,](?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?\s*(?<half>[ap]m)?"
    r"\s*(?:utc|gmt)?(?:(?<sign>[-+])(?<hours>\d\d):?(?<minutes>\d\d)?)?"
)
NOON = 12


class TimeReader:
    """Reads one file's timestamps. A time with no offset is in UTC, and a day alone stands for its start."""

    def __init__(self, file: str, date_order: str | None = None) -> None:
        self._dates = DateReader(file, date_order)

    def read(self, text: pl.Series) -> pl.Series:
        """Milliseconds since 1970. Null where the text is no time."""
        spelt = self._dates.read(text).cast(pl.Int64) * DAY_MS + _time_of_day(text)
        return _counted(text).fill_null(spelt)


def _counted(text: pl.Series) -> pl.Series:
    number = pl.lit(text.cast(pl.Float64, strict=False))
    ms = pl.coalesce(
        pl.when(number.is_between(least, most)).then(number * (DAY_MS / per_day) + start * DAY_MS)
        for least, most, per_day, start in COUNTED
    )
    return pl.select(ms.round().cast(pl.Int64)).to_series()


def _time_of_day(text: pl.Series) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % NOON + NOON * (half == "pm"))
    offset = (60 * number("hours") + number("minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    seconds = 60 * (60 * hour + number("minute") - offset) + number("second")
    return text.str.extract_groups(CLOCK).struct.unnest().select((1000 * seconds).round().cast(pl.Int64)).to_series()
