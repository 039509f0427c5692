"""Records of any file format as tables of text, each with its line."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import msgspec
import polars as pl


@dataclass(frozen=True)
class Picker:
    """What a loader wants of a file."""

    # Given a file's column names, says which to read and what to call each.
    pick: Callable[[Sequence[str]], dict[str, str]]
    # Whether a name is that of a field, by which a header or a record is told from what surrounds it.
    knows: Callable[[str], bool]

    def count_known(self, names: Iterable[str]) -> int:
        return sum(map(self.knows, names))


BLOCK_BYTES = 12 << 20
BLOCK_ROWS = 50_000
TRUNCATED = "the file ends inside this record: it is truncated, so download it again"
# The key under which a record, such as a place, holds a list of reviews.
REVIEWS_KEY = re.compile(r"(?i)reviews?[._ ]?(?:data|list)$|reviews$|^comments$")


class Records(msgspec.Struct):
    """`rows` has `line` and the picked columns, as text; lists and objects are JSON. `broken` could not be parsed."""

    names: Sequence[str]
    rows: pl.DataFrame
    broken: pl.DataFrame  # line, problem, text


def squash(name: str) -> str:
    """So that "Review ID", "reviewId" and "review_id" are one name."""
    return re.sub(r"[\W_]", "", name.casefold())


def pick_named(known: Iterable[str]) -> Picker:
    wanted = {squash(name): name for name in known}
    return Picker(
        pick=lambda names: {name: wanted[squash(name)] for name in names if squash(name) in wanted},
        knows=lambda name: squash(name) in wanted,
    )


def to_records(
    names: Sequence[str], columns: Iterable[pl.Series], lines: Iterable[int], broken: list[tuple[int, str, str]]
) -> Records:
    merged = {"line": pl.Series("line", lines, dtype=pl.Int64)}
    for column in columns:
        merged[column.name] = merged[column.name].fill_null(column) if column.name in merged else column
    schema = pl.Schema({"line": pl.Int64, "problem": pl.String, "text": pl.String})
    return Records(names, pl.DataFrame(merged), pl.DataFrame(broken, schema, orient="row"))


def as_text(name: str, values: list[Any]) -> pl.Series:
    if set(map(type, values)) - {str, type(None)}:
        encode = msgspec.json.Encoder(enc_hook=str).encode
        values = [value if value is None or type(value) is str else encode(value).decode() for value in values]
    return pl.Series(name, values, dtype=pl.String)


def from_objects(
    objects: list[dict[str, Any]], picker: Picker, lines: Iterable[int], broken: list[tuple[int, str, str]]
) -> Records:
    names = list(dict.fromkeys(chain.from_iterable(objects)))
    columns = (as_text(name, [found.get(key) for found in objects]) for key, name in picker.pick(names).items())
    return to_records(names, columns, lines, broken)


def with_all(rows: pl.DataFrame, names: Iterable[str]) -> pl.DataFrame:
    """With a column of nulls for each of `names` that is missing."""
    return rows.with_columns(pl.lit(None, pl.String).alias(name) for name in names if name not in rows.columns)
