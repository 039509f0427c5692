"""Dates as people and programs spell them."""

import polars as pl

from pers_graph.errors import BadInput

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
ORDERS = ("dmy", "mdy")
_END = r"(?:$|[\st,])"  # A time may follow. The day is taken as written, whatever the zone.
YEAR_FIRST = rf"^(?<y>\d{{4}})[-/.](?<m>\d\d?)[-/.](?<d>\d\d?){_END}"
COMPACT = rf"^(?<y>(?:19|20)\d\d)(?<m>\d\d)(?<d>\d\d){_END}"
YEAR_LAST = rf"^(?<a>\d\d?)[-/.](?<b>\d\d?)[-/.](?<y>\d{{4}}|\d\d){_END}"
_WEEKDAY, _MONTH, _DAY = r"(?:[a-z]+day,? |[a-z]{3}, )?", r"(?<m>[a-z]{3})[a-z]*\.?", r"(?<d>\d\d?)(?:st|nd|rd|th|\.)?"
MONTH_NAMED = (
    rf"^{_WEEKDAY}{_MONTH}[ -]{_DAY},?[ -](?<y>\d{{4}}){_END}",
    rf"^{_WEEKDAY}{_DAY}[ -]{_MONTH},?[ -](?<y>\d{{4}}|\d\d){_END}",
    rf"^{_MONTH} (?<y>\d{{4}})$",
    r"^(?<y>\d{4})-(?<m>\d\d)$",
)
SPREADSHEET_EPOCH = 25_569  # Spreadsheets count days from the end of 1899.


class DateReader:
    """Reads one file's dates. Whether 03/04/2020 is in March is stated by `order`, or settled by the other dates."""

    def __init__(self, file: str, order: str | None = None) -> None:
        if order not in (None, *ORDERS):
            raise BadInput(f"The order of a date is dmy or mdy, not {order!r}.")
        self._file, self._order = file, order

    def read(self, text: pl.Series) -> pl.Series:
        """Null where the text is no date."""
        dates = text.str.head(10).str.to_date("%Y-%m-%d", strict=False)
        dates = dates.set(~text.str.contains(r"^\d{4}-\d\d-\d\d(?:$|[ T])").fill_null(False), None)
        if dates.null_count() > text.null_count():
            tidy = text.str.to_lowercase().str.replace_all(r"\s+", " ")
            spelt = [
                _date(tidy.str.extract_groups(form).struct.unnest()) for form in (YEAR_FIRST, COMPACT, *MONTH_NAMED)
            ]
            dates = pl.select(pl.coalesce(dates, *spelt, self._year_last(tidy), _counted(tidy))).to_series()
        return dates.set(~dates.dt.year().is_between(1900, 2100).fill_null(True), None)

    def _year_last(self, text: pl.Series) -> pl.Series:
        parts = text.str.extract_groups(YEAR_LAST).struct.unnest()
        day_first, month_first = _date(parts.rename({"a": "d", "b": "m"})), _date(parts.rename({"a": "m", "b": "d"}))
        unsure = text.filter(day_first != month_first)
        # Dots are always day first. Otherwise the dates that can be read only one way must agree.
        only = [
            (one.is_not_null() & other.is_null()).any()
            for one, other in ((day_first, month_first), (month_first, day_first))
        ]
        if self._order is None and only[0] != only[1]:
            self._order = ORDERS[only[1]]
        if self._order is None and len(unsure) and not unsure.str.contains(r"^\d+\.").all():
            raise BadInput(
                f"{self._file} has dates such as {unsure[0]!r}, which may start with the day or the month. "
                "Pass --date-order dmy or --date-order mdy."
            )
        if self._order is None:
            return day_first.fill_null(month_first)
        return month_first if self._order == "mdy" else day_first


def _date(parts: pl.DataFrame) -> pl.Series:
    year = pl.when(pl.col("y").str.len_bytes() == 2).then("20" + pl.col("y")).otherwise("y")
    month = pl.col("m").replace({name: str(number) for number, name in enumerate(MONTHS, 1)})
    day = pl.col("d") if "d" in parts.columns else pl.lit("1")
    return parts.select(pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)).to_series()


def _counted(text: pl.Series) -> pl.Expr:
    """A spreadsheet's days, or seconds or milliseconds since 1970. For dates from 1980 on, sizes tell them apart."""
    number = pl.lit(text.cast(pl.Float64, strict=False))
    days = (
        pl.when(number.is_between(29_000, 73_000))
        .then(number - SPREADSHEET_EPOCH)
        .when(number.is_between(3e8, 4e9))
        .then(number / 86_400)
        .when(number.is_between(3e11, 4e12))
        .then(number / 86_400_000)
    )
    return days.floor().cast(pl.Int32).cast(pl.Date)
