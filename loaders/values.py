"""Turns columns of text into a typed batch. A value that cannot be read is never guessed, but counted as missing."""

import ast
from collections import Counter
from datetime import date
from typing import Any

import msgspec
import polars as pl

from pers_graph.tables import SCHEMAS, Batch, Table

from .dates import DateReader, counted_back, is_relative
from .ratings import FIVE_STARS, Scale, to_stars

MISSING = ["", "-", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "NaN", "nan", "NaT", "\\N"]
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "open", "operational"), True)
TRUTH |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "closed"), False)
TRUTH |= dict.fromkeys(("closed_permanently", "closed_temporarily", "permanently closed", "temporarily closed"), False)
# What a spreadsheet makes of an id that starts with a dash, or of a long number.
RUINED_ID = r"^(?:#(?:NAME\?|VALUE!|REF!|NUM!|DIV/0!)|\d(?:[.,]\d+)?[eE]\+\d+|\d\.\d+e\d+|\d{16,}\.0)$"
RUINED = "a spreadsheet has overwritten its {}, so use the original file"
RELATIVE_DATE = "a date: it is relative, as in 'a week ago' (pers load csv --saved-on YYYY-MM-DD dates these)"
PRICE_SIGNS, PRICE_LEVELS = r"^(\p{Sc}{1,4})(?:\s*-\s*\p{Sc}{1,4})?$", (1, 4)  # Of "$$ - $$$", the lower.
DEGREES = {"latitude": 90, "longitude": 180}
LONGEST_LITERAL = 20_000


class Converter:
    """Types one file's rows. `scale` is that of its ratings, and `saved_on` the day that "a week ago" counts from."""

    def __init__(
        self, file: str, date_order: str | None = None, scale: Scale = FIVE_STARS, saved_on: date | None = None
    ) -> None:
        self._file, self.scale, self._saved_on, self._dates = file, scale, saved_on, DateReader(file, date_order)

    def batch(self, table: Table, rows: pl.DataFrame, skipped: dict[str, int] | None = None) -> Batch:
        """Columns that the table lacks are dropped, and those that are not text are taken as typed already."""
        columns = [rows[name] for name in ("file", "line") if name in rows.columns]
        problems = [pl.lit(rows["problem"])] if "problem" in rows.columns else []
        missing = Counter[str]()
        for name, kind in SCHEMAS[table].items():
            if name not in rows.columns:
                continue
            column = rows[name]
            if column.dtype == pl.String and name.endswith("id"):
                text = present(column)
                column = clean_ids(text)
                if column.null_count() > text.null_count():
                    problems.append(pl.when(column.is_null() & text.is_not_null()).then(pl.lit(RUINED.format(name))))
            elif column.dtype == pl.String and kind != pl.String:
                text = present(column)
                column, reason = self._convert(name, kind, text)
                if kind == pl.Date and not self._saved_on and column.null_count() > text.null_count():
                    relative = is_relative(text)
                    missing[RELATIVE_DATE], text = int(relative.sum()), text.set(relative, None)
                missing[reason] = column.null_count() - text.null_count()
            columns.append(column.alias(name))
        typed = pl.DataFrame(columns)
        if problems:
            typed = typed.with_columns(problem=pl.coalesce(problems))
        return Batch(table, typed, self._file, skipped or {}, missing=+missing)

    def _convert(self, name: str, kind: pl.DataType | type[pl.DataType], text: pl.Series) -> tuple[pl.Series, str]:
        """The values, and what is said of those that cannot be read."""
        if name == "stars":
            low, high = self.scale
            return to_stars(text, self.scale), f"stars: the value is no rating from {low:g} to {high:g}"
        if name == "price":
            levels = whole_numbers(text).fill_null(text.str.extract(PRICE_SIGNS).str.len_chars())
            return _within(levels, *PRICE_LEVELS), "a price level: it is not from 1 to 4"
        if kind == pl.Date:
            dates = self._dates.read(text)
            if self._saved_on:
                dates = dates.fill_null(counted_back(text, self._saved_on))
            return dates, "a date: it cannot be read"
        if kind == pl.Boolean:
            truths = text.str.to_lowercase().replace_strict(TRUTH, default=None, return_dtype=pl.Boolean)
            return truths, f"a value for {name}: it is neither yes nor no"
        if kind == pl.Int64:
            return whole_numbers(text), f"{name}: the value is no whole number"
        if name in DEGREES:
            most = DEGREES[name]
            return degrees(name, text), f"a {name}: it is no number from -{most} to {most}"
        return pl.Series([None if names is None else split_names(names) for names in text], dtype=kind), name


def _within(values: pl.Series, low: float, high: float) -> pl.Series:
    return values.set(~values.is_between(low, high).fill_null(True), None)


def present(text: pl.Series) -> pl.Series:
    """Without the spaces around it, and null where it only says that there is no value."""
    text = text.str.strip_chars()
    return text.set(text.is_in(MISSING).fill_null(False), None)


def numbers(text: pl.Series) -> pl.Series:
    return text.str.replace(",", ".", literal=True).str.replace("\u2212", "-").cast(pl.Float64, strict=False)


def degrees(axis: str, text: pl.Series) -> pl.Series:
    return _within(numbers(text), -DEGREES[axis], DEGREES[axis])


def whole_numbers(text: pl.Series) -> pl.Series:
    return text.str.replace(r"[.,]0$", "").cast(pl.Int64, strict=False)


def clean_ids(text: pl.Series) -> pl.Series:
    if not text.str.contains(r"[#.+]").any():
        return text
    # A column of whole numbers with a gap in it is often saved as 7.0, 8.0.
    return text.set(text.str.contains(RUINED_ID).fill_null(False), None).str.replace(r"^(\d+)\.0$", "${1}")


def literal(text: str, longest: int = LONGEST_LITERAL) -> Any:
    """What a piece of JSON or a Python repr stands for, else the text itself."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        pass
    if len(text) > longest or not text.startswith(("{", "[", "'", '"', "u'", 'u"', "True", "False", "None")):
        return text
    try:
        return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, OverflowError):
        return text


def split_names(text: str) -> list[str]:
    """A list, or names set apart by semicolons or bars, else by commas."""
    if text.startswith("[") and isinstance(names := literal(text), list):
        # An API may give each as an object, such as {"alias": "wine_bars", "title": "Wine Bars"}.
        named = (name.get("title", name.get("name")) if isinstance(name, dict) else name for name in names)
        return [str(name) for name in named if name is not None]
    return [name.strip() for name in text.split(next((sign for sign in ";|" if sign in text), ","))]


def as_json(value: dict[str, Any]) -> str | None:
    return msgspec.json.encode(value, order="sorted").decode() if value else None
