"""Turns columns of text into a typed batch. A value that cannot be read rejects its row, and is never guessed."""

import ast
from typing import Any

import msgspec
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import SCHEMAS, Batch, Table

from .dates import DateReader

MISSING = ["", "-", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "NaN", "nan", "NaT", "\\N"]
TRUTH = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "open"), True)
TRUTH |= dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "closed"), False)
# What a spreadsheet makes of an id that starts with a dash, or of a long number.
RUINED_ID = r"^(?:#(?:NAME\?|VALUE!|REF!|NUM!|DIV/0!)|\d(?:[.,]\d+)?[eE]\+\d+|\d\.\d+e\d+|\d{16,}\.0)$"
LONGEST_LITERAL = 20_000


class Converter:
    """Types one file's rows. `scale` is the lowest and the highest rating that the file may give."""

    def __init__(self, file: str, date_order: str | None = None, scale: tuple[float, float] = (1, 5)) -> None:
        self._file, self._scale, self._dates = file, scale, DateReader(file, date_order)

    def batch(self, table: Table, rows: pl.DataFrame, skipped: dict[str, int] | None = None) -> Batch:
        """Columns that the table lacks are dropped, and those that are not text are taken as typed already."""
        columns = [rows[name] for name in ("file", "line", "problem") if name in rows.columns]
        problems = [pl.col("problem")] if "problem" in rows.columns else []
        for name, kind in SCHEMAS[table].items():
            if name not in rows.columns:
                continue
            column = rows[name]
            if column.dtype == pl.String and (kind != pl.String or name.endswith("id")):
                text = present(column)
                column, expected = self._convert(name, kind, text)
                if column.null_count() > text.null_count():
                    problem = pl.format("{} '{}' is not {}", pl.lit(name), pl.lit(text).str.head(40), pl.lit(expected))
                    problems.append(pl.when(column.is_null()).then(problem))
            columns.append(column.alias(name))
        typed = pl.DataFrame(columns)
        return Batch(
            table, typed.with_columns(problem=pl.coalesce(problems)) if problems else typed, self._file, skipped or {}
        )

    def _convert(self, name: str, kind: pl.DataType | type[pl.DataType], text: pl.Series) -> tuple[pl.Series, str]:
        if name.endswith("id"):
            return _ids(text), "an id: a spreadsheet has overwritten it, so use the original file"
        if name == "stars":
            return self._stars(text), f"a rating from {self._scale[0]:g} to {self._scale[1]:g}"
        if name == "price":
            signs = text.str.extract(r"^([$€£]{1,4})$").str.len_chars()
            return whole_numbers(text).fill_null(signs), "a price level from 1 to 4"
        if kind == pl.Date:
            return self._dates.read(text), "a date"
        if kind == pl.Boolean:
            return text.str.to_lowercase().replace_strict(TRUTH, default=None, return_dtype=pl.Boolean), "yes or no"
        if kind == pl.Int64:
            return whole_numbers(text), "a whole number"
        if kind == pl.Float64:
            return numbers(text), "a number"
        return pl.Series([None if names is None else split_names(names) for names in text], dtype=kind), "a list"

    def _stars(self, text: pl.Series) -> pl.Series:
        low, high = self._scale
        rating = text.cast(pl.Float64, strict=False)
        if rating.null_count() > text.null_count():
            rating = numbers(text.str.replace(rf"(?i)\s*(?:(?:/|out of|of)\s*{high:g})?\s*(?:stars?)?$", ""))
            rating = rating.fill_null(text.str.extract("^(★+)☆*$").str.len_chars())
        # On a wider scale, the rows that happen to fit this one would be stored wrong.
        above = rating.filter(rating.is_between(high, 100, closed="right"))
        if len(above) >= max(3, rating.count() / 4):
            raise BadInput(
                f"Many ratings in {self._file} are above {high:g}, such as {above[0]:g}. "
                "State their scale, as in `pers load csv --scale 1-10`."
            )
        return (1 + 4 * (rating - low) / (high - low)).round(4).set(~rating.is_between(low, high).fill_null(True), None)


def present(text: pl.Series) -> pl.Series:
    """Without the spaces around it, and null where it only says that there is no value."""
    text = text.str.strip_chars()
    return text.set(text.is_in(MISSING).fill_null(False), None)


def numbers(text: pl.Series) -> pl.Series:
    return text.str.replace(",", ".", literal=True).str.replace("\u2212", "-").cast(pl.Float64, strict=False)


def whole_numbers(text: pl.Series) -> pl.Series:
    return text.str.replace(r"[.,]0$", "").cast(pl.Int64, strict=False)


def _ids(text: pl.Series) -> pl.Series:
    if not text.str.contains(r"[#.+]").any():
        return text
    # A column of whole numbers with a gap in it is often saved as 7.0, 8.0.
    return text.set(text.str.contains(RUINED_ID).fill_null(False), None).str.replace(r"^(\d+)\.0$", "${1}")


def literal(text: str) -> Any:
    """What a piece of JSON or a Python repr stands for, else the text itself."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        pass
    if len(text) > LONGEST_LITERAL or not text.startswith(("{", "[", "'", '"', "u'", 'u"', "True", "False", "None")):
        return text
    try:
        return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError, OverflowError):
        return text


def split_names(text: str) -> list[str]:
    """A list, or names set apart by semicolons or bars, else by commas."""
    if text.startswith("[") and isinstance(names := literal(text), list):
        return [str(name) for name in names if name is not None]
    return [name.strip() for name in text.split(next((sign for sign in ";|" if sign in text), ","))]


def as_json(value: dict[str, Any]) -> str | None:
    return msgspec.json.encode(value, order="sorted").decode() if value else None
