"""Dates as people and programs spell them."""

from collections.abc import Callable
from datetime import date
from functools import partial

import polars as pl

from pers_graph.errors import BadInput

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ORDERS = ("dmy", "mdy")
YEARS = (1900, 2100)
LAST_CENTURY_FROM = 69  # As POSIX reads a year of two digits.
ISO_LENGTH = len("2020-03-14")

_LABEL = r"^(?:[a-z ,:]+ )??"  # As in "Dined on" or "Date of stay:", and a weekday.
_END = r"(?:$|[\st,])"  # A time may follow. The day is taken as written, whatever the zone.
_MONTH, _DAY = rf"(?<m>{'|'.join(MONTHS)})[a-z]*\.?", r"(?<d>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"'?(?<y>\d{4}|\d\d)"
YEAR_LAST = rf"{_LABEL}(?<a>\d\d?)[-/.](?<b>\d\d?)[-/.]{_YEAR}{_END}"
PLAIN_FORMS = (
    rf"{_LABEL}(?<y>\d{{4}})[-/.](?<m>\d\d?)[-/.](?<d>\d\d?){_END}",
    rf"^(?<y>(?:19|20)\d\d)(?<m>\d\d)(?<d>\d\d){_END}",
    rf"{_LABEL}{_MONTH}[ -]{_DAY},?[ -](?:\d\d:\d\d:\d\d (?:\S+ )?)?{_YEAR}{_END}",
    rf"{_LABEL}{_DAY}[ -]{_MONTH},?[ -]{_YEAR}{_END}",
    # A month with no day stands for its first. "Mar-20" is how Excel writes one.
    rf"{_LABEL}{_MONTH},?[ -](?<y>\d{{4}})$",
    rf"^{_MONTH}-(?<y>\d\d)$",
    r"^(?<y>\d{4})[-/](?<m>\d\d?)$",
    r"^(?<m>\d\d?)[-/](?<y>\d{4})$",
)
UNIT_DAYS = {"second": 1 / 86_400, "minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_AGO = rf"(?<count>\d{{1,3}}|an?|one)\s(?<unit>{'|'.join(UNIT_DAYS)})s?\sago"
RELATIVE = rf"(?i)^\s*(?:[a-z:]+ ){{0,3}}?(?:{_AGO}|(?<named>today|yesterday))(?:\s+(?:on|at)\s+\S+)?\s*$"

# A date as a number, by its size: (least, most, units in a day, days from 1970 to the day that it is counted from).
# These tell dates from 1980 on apart: a spreadsheet's days, then Unix seconds, milliseconds and microseconds.
COUNTED = (
    (29_000, 73_000, 1, -25_569),
    (3e8, 4e9, 86_400, 0),
    (3e11, 4e12, 86_400e3, 0),
    (3e14, 4e15, 86_400e6, 0),
)


class DateReader:
    """Reads one file's dates. Whether 03/04/2020 is in March is stated by `order`, or settled by the other dates."""

    def __init__(self, file: str, order: str | None = None) -> None:
        if order not in (None, *ORDERS):
            raise BadInput(f"The order of a date is dmy or mdy, not {order!r}.")
        self._file, self._order = file, order

    def read(self, text: pl.Series) -> pl.Series:
        """Null where the text is no date."""
        dates = text.str.head(ISO_LENGTH).str.to_date("%Y-%m-%d", strict=False)
        dates = dates.set(~text.str.contains(r"^\d{4}-\d\d-\d\d(?:$|[ T])").fill_null(False), None)
        if dates.null_count() > text.null_count():
            dates = dates.fill_null(_counted(text))
        if dates.null_count() > text.null_count():
            unread = text.set(dates.is_not_null(), None).str.to_lowercase().str.replace_all(r"\s+", " ")
            dates = dates.fill_null(self._spelt(unread))
        return dates.set(~dates.dt.year().is_between(*YEARS).fill_null(True), None)

    def _spelt(self, text: pl.Series) -> pl.Series:
        """Each spelling is read once, and by no more forms than it takes."""
        readers: list[Callable[[pl.Series], pl.Series]] = [self._year_last]
        readers += [partial(_in_form, form) for form in PLAIN_FORMS]
        unread, spellings, dates = text.drop_nulls().unique(maintain_order=True), [], []
        for read in readers:
            found = read(unread)
            spellings.append(unread.filter(found.is_not_null()))
            dates.append(found.drop_nulls())
            unread = unread.filter(found.is_null())
        return text.replace_strict(pl.concat(spellings), pl.concat(dates), default=None, return_dtype=pl.Date)

    def _year_last(self, text: pl.Series) -> pl.Series:
        parts = text.str.extract_groups(YEAR_LAST).struct.unnest()
        day_first, month_first = _date(parts.rename({"a": "d", "b": "m"})), _date(parts.rename({"a": "m", "b": "d"}))
        unsure = text.filter(day_first != month_first)
        # Dots are always day first. Otherwise the dates that can be read only one way must agree.
        some_day_first = (day_first.is_not_null() & month_first.is_null()).any()
        some_month_first = (month_first.is_not_null() & day_first.is_null()).any()
        if self._order is None and some_day_first != some_month_first:
            self._order = "dmy" if some_day_first else "mdy"
        if self._order is None and len(unsure) and not unsure.str.contains(r"^\D*\d+\.").all():
            raise BadInput(
                f"{self._file} has dates such as {unsure[0]!r}, which may start with the day or the month. "
                "Pass --date-order dmy or --date-order mdy."
            )
        if self._order is None:
            return day_first.fill_null(month_first)
        return month_first if self._order == "mdy" else day_first


def is_relative(text: pl.Series) -> pl.Series:
    return text.str.contains(RELATIVE).fill_null(False)


def counted_back(text: pl.Series, saved_on: date) -> pl.Series:
    """The dates that "3 weeks ago" and the like meant on the day that the file was saved."""
    parts = text.str.to_lowercase().str.extract_groups(RELATIVE).struct.unnest()
    count = pl.col("count").cast(pl.Int64, strict=False).fill_null(1)
    days = pl.coalesce(
        count * pl.col("unit").replace_strict(UNIT_DAYS, default=None, return_dtype=pl.Float64),
        pl.col("named").replace_strict({"today": 0, "yesterday": 1}, default=None, return_dtype=pl.Float64),
    )
    return parts.select(pl.lit(saved_on) - pl.duration(days=days.cast(pl.Int64))).to_series()


def _in_form(form: str, text: pl.Series) -> pl.Series:
    return _date(text.str.extract_groups(form).struct.unnest())


def _date(parts: pl.DataFrame) -> pl.Series:
    century = pl.when(pl.col("y") >= str(LAST_CENTURY_FROM)).then(pl.lit("19")).otherwise(pl.lit("20"))
    year = pl.when(pl.col("y").str.len_bytes() == 2).then(century + pl.col("y")).otherwise("y")
    month = pl.col("m").replace({name: str(number) for number, name in enumerate(MONTHS, 1)})
    day = pl.col("d") if "d" in parts.columns else pl.lit("1")
    return parts.select(pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)).to_series()


def _counted(text: pl.Series) -> pl.Series:
    number = pl.lit(text.cast(pl.Float64, strict=False))
    days = pl.coalesce(
        pl.when(number.is_between(least, most)).then(number / per_day + start)
        for least, most, per_day, start in COUNTED
    )
    return pl.select(days.floor().cast(pl.Int32).cast(pl.Date)).to_series()
