"""JSON Lines, CSV and Parquet as tables of text, with each record's line."""

import codecs
import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import msgspec
import polars as pl

from pers_graph.errors import BadInput

from .files import RECORD_BYTES, File, too_long

# Given a file's column names, says which to read and what to call each.
Pick = Callable[[Sequence[str]], dict[str, str]]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", ".parquet")
BLOCK_BYTES = 12 << 20
BLOCK_ROWS = 50_000
NESTING = 32
HEADER_WITHIN = 30
TRUNCATED = "the file ends inside this record: it is truncated, so download it again"


class Records(msgspec.Struct):
    """`rows` has `line` and the picked columns, as text; lists and objects are JSON. `broken` could not be parsed."""

    names: Sequence[str]
    rows: pl.DataFrame
    broken: pl.DataFrame  # line, problem, text


def squash(name: str) -> str:
    """So that "Review ID", "reviewId" and "review_id" are one name."""
    return re.sub(r"[\W_]", "", name.casefold())


def pick_named(known: Iterable[str]) -> Pick:
    wanted = {squash(name): name for name in known}
    return lambda names: {name: wanted[squash(name)] for name in names if squash(name) in wanted}


def read_records(file: File, pick: Pick) -> Iterator[Records]:
    head = file.stream.peek(64).removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(b"PAR1"):
        return _parquet(file, pick)
    if head.startswith(b"{") or file.path.suffix in JSON_SUFFIXES:
        return _json_lines(file, pick)
    return _csv(file, pick)


def _records(
    names: Sequence[str], columns: Iterable[pl.Series], lines: Iterable[int], broken: list[tuple[int, str, str]]
) -> Records:
    merged = {"line": pl.Series("line", lines, dtype=pl.Int64)}
    for column in columns:
        merged[column.name] = merged[column.name].fill_null(column) if column.name in merged else column
    schema = pl.Schema({"line": pl.Int64, "problem": pl.String, "text": pl.String})
    return Records(names, pl.DataFrame(merged), pl.DataFrame(broken, schema, orient="row"))


def _as_text(name: str, values: list[Any]) -> pl.Series:
    if set(map(type, values)) - {str, type(None)}:
        encode = msgspec.json.Encoder(enc_hook=str).encode
        values = [value if value is None or type(value) is str else encode(value).decode() for value in values]
    return pl.Series(name, values, dtype=pl.String)


def _json_lines(file: File, pick: Pick) -> Iterator[Records]:
    first = 1
    while block := file.stream.read(BLOCK_BYTES):
        lines = block.removeprefix(codecs.BOM_UTF8).split(b"\n")
        lines[-1] += file.stream.readline(RECORD_BYTES + 1)
        unended = first + len(lines) - 1 if not lines[-1].endswith(b"\n") else None
        for start in range(0, len(lines), BLOCK_ROWS):
            objects, numbers, broken = _decode(file, lines[start : start + BLOCK_ROWS], first + start, unended)
            if first + start == 1 and broken and not objects and broken[0][1] != TRUNCATED:
                raise BadInput(
                    f"{file.name} is not JSON Lines (line {broken[0][0]}: {broken[0][1]}). "
                    "Save it as UTF-8, with one object a line; `jq -c '.[]'` does that to an array."
                )
            names = list(dict.fromkeys(chain.from_iterable(objects)))
            columns = (_as_text(name, [found.get(key) for found in objects]) for key, name in pick(names).items())
            yield _records(names, columns, numbers, broken)
        first += len(lines)


def _decode(
    file: File, lines: list[bytes], first: int, unended: int | None
) -> tuple[list[dict[str, Any]], list[int], list[tuple[int, str, str]]]:
    decode = msgspec.json.Decoder(dict).decode
    objects, numbers, broken = [], [], []
    for number, line in enumerate(lines, first):
        if len(line) > RECORD_BYTES:
            raise too_long(file, number)
        try:
            found = decode(line)
            too_deep = (b"[" in line or line.find(b"{", 1) > 0) and _deeper(found, NESTING)
        except RecursionError:
            too_deep = True
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if line.strip():
                cut_short = number == unended and line.lstrip().startswith(b"{") and not line.rstrip().endswith(b"}")
                broken.append((number, TRUNCATED if cut_short else str(error), line.decode(errors="replace")))
            continue
        if too_deep:
            raise BadInput(f"{file.name}, line {number}: a record nests over the limit of {NESTING} deep. Remove it.")
        objects.append(found)
        numbers.append(number)
    return objects, numbers, broken


def _deeper(value: dict[str, Any] | list[Any], limit: int) -> bool:
    inside = value.values() if isinstance(value, dict) else value
    return limit == 0 or any(_deeper(item, limit - 1) for item in inside if type(item) in (dict, list))


def _parquet(file: File, pick: Pick) -> Iterator[Records]:
    with file.seekable() as stream:
        try:
            table = pl.scan_parquet(stream)
            names = table.collect_schema().names()
            picked, first = pick(names), 1
            for rows in table.select(list(picked) or names[:1]).collect_batches(chunk_size=BLOCK_ROWS // 2):
                columns = (
                    _as_text(name, rows[key].to_list())
                    if rows[key].dtype.is_nested()
                    else rows[key].cast(pl.String).alias(name)
                    for key, name in picked.items()
                )
                yield _records(names, columns, range(first, first + rows.height), [])
                first += rows.height
        except pl.exceptions.PolarsError as error:
            raise BadInput(f"{file.name} is truncated or damaged ({error}). Download it again.") from error


def _csv(file: File, pick: Pick) -> Iterator[Records]:
    csv.field_size_limit(2 * RECORD_BYTES)
    lines = file.lines()
    top = list(islice(lines, HEADER_WITHIN))
    if not top:
        return
    # The header is the line, and the delimiter the one, that gives the most known names.
    splits = [
        (n, sign, next(csv.reader([line], delimiter=sign, skipinitialspace=True)))
        for n, line in enumerate(top, 1)
        for sign in ",;\t|"
    ]
    header, delimiter, names = max(
        splits, key=lambda split: (len(pick(split[2])), bool(split[2]), -split[0], len(split[2]))
    )
    while names and not names[-1].strip():
        names.pop()
    picked, width = pick(names), len(names)
    spaced = top[header - 1].count(f"{delimiter} ") >= max(1, width - 1)
    parsed = _csv_rows(
        file, chain(top[header:], lines), header + 1, width, delimiter=delimiter, skipinitialspace=spaced
    )
    more = True
    while more:
        rows, numbers, broken, size, more = [], [], [], 0, False
        for number, cells, problem, text in parsed:
            if problem:
                broken.append((number, problem, text))
            else:
                rows.append(cells)
                numbers.append(number)
            size += len(text) + 8 * len(cells)
            if more := size > BLOCK_BYTES or len(rows) + len(broken) >= BLOCK_ROWS:
                break
        columns = (
            pl.Series(picked[key], [cells[at] or None for cells in rows], dtype=pl.String)
            for at, key in enumerate(names)
            if key in picked
        )
        yield _records(names, columns, numbers, broken)


def _csv_rows(
    file: File, lines: Iterator[str], number: int, width: int, **dialect: Any
) -> Iterator[tuple[int, list[str], str, str]]:
    """Line, cells, problem and text of each row that is not empty."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(lines, ""):
            size = len(line) + (size if taken else 0)
            if size > RECORD_BYTES:
                raise too_long(file, number)
            taken.append(line)
            yield line

    reader = csv.reader(feed(), strict=True, **dialect)
    while True:
        problem = ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # A stray quote swallows the lines after it, so they are read again as rows of their own.
            cells, problem = taken[:1], f"its quotes do not pair up ({error})"
            if "end of data" in str(error):
                problem = "a quote is never closed: the file is truncated, or the quote is a stray one"
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(feed(), strict=True, **dialect)
        if not problem and len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            cut_short = len(cells) < width and not taken[-1].endswith(("\n", "\r"))
            problem = TRUNCATED if cut_short else f"it has {len(cells)} cells, and the header {width}"
        if any(map(str.strip, cells)):
            yield number, cells, problem, "".join(taken)
        number += len(taken)
        taken.clear()
