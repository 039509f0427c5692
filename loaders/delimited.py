"""CSV as people save it: any delimiter, a title above the header, empty rows."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from .records import BLOCK_BYTES, BLOCK_ROWS, TRUNCATED, Picker, Records, to_records
from .streams import RECORD_BYTES, File, too_long

HEADER_WITHIN = 30
DELIMITERS = ",;\t|"
CELL_OVERHEAD_BYTES = 8
WIDEST_QUICK_ROW = 500  # Cells. The pattern that checks a block grows with them.


@dataclass(frozen=True)
class _Header:
    line: int
    names: list[str]
    delimiter: str
    spaced: bool  # A space follows each delimiter.


def read_delimited(file: File, picker: Picker) -> Iterator[Records]:
    """Blocks that follow the standard go through polars. From the first that does not, rows are read one by one."""
    csv.field_size_limit(2 * RECORD_BYTES)
    block = _next_block(file)
    top = list(islice(File(file.name, io.BufferedReader(io.BytesIO(block))).lines(), HEADER_WITHIN))
    if not top:
        return
    header = _find_header(top, picker)
    picked = picker.pick(header.names)
    block = block[sum(len(line.encode()) for line in top[: header.line]) :]
    first_line = header.line + 1
    while (records := _read_quickly(block, first_line, header, picked)) is not None:
        yield records
        first_line += _count(block, b"\n")
        if not (block := _next_block(file)):
            return
    yield from _read_slowly(file.starting_with(block), first_line, header, picked)


def _next_block(file: File) -> bytes:
    """Whole rows, unless a quote is a stray one."""
    parts = [file.stream.read(BLOCK_BYTES)]
    quotes, room = _count(parts[0], b'"'), RECORD_BYTES + 1
    while room > 0 and (line := file.stream.readline(room)):
        parts.append(line)
        quotes, room = quotes + line.count(b'"'), room - len(line)
        if quotes % 2 == 0:
            break
    return b"".join(parts)


def _count(block: bytes, byte: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(byte)))


def _find_header(top: list[str], picker: Picker) -> _Header:
    """The header is the line, and the delimiter the one, that gives the most known names."""

    def merit(header: _Header) -> tuple[int, bool, int, int]:
        return picker.count_known(header.names), bool(header.names), -header.line, len(header.names)

    candidates = []
    for number, line in enumerate(top, 1):
        for delimiter in DELIMITERS:
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            while names and not names[-1].strip():
                names.pop()
            spaced = line.count(f"{delimiter} ") >= max(1, len(names) - 1)
            candidates.append(_Header(number, names, delimiter, spaced))
    return max(candidates, key=merit)


def _read_quickly(block: bytes, first_line: int, header: _Header, picked: dict[str, str]) -> Records | None:
    """polars pads a short row and overlooks a stray quote, so a pattern first proves that the block has neither."""
    width, delimiter = len(header.names), f"\\x{ord(header.delimiter):02x}"
    if header.spaced or not 1 < width <= WIDEST_QUICK_ROW or not 0 < len(block) <= RECORD_BYTES:
        return None
    cell = rf'(?:"(?:[^"]|"")*"|[^"{delimiter}\r\n]*)'
    row = rf"{cell}(?:{delimiter}{cell}){{{width - 1}}}"
    try:
        if not pl.Series([block]).cast(pl.String).str.contains(rf"\A(?:{row}\r?\n)*(?:{row})?\z").item():
            return None
        schema = {str(at): pl.String for at in range(width)}
        cells = pl.read_csv(block, has_header=False, separator=header.delimiter, schema=schema, null_values="")
    except pl.exceptions.PolarsError:
        return None
    height = 1 + pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
    lines = cells.select(first_line + height.cum_sum() - height).to_series()
    if not cells["0"].str.contains(r"\S").all(ignore_nulls=False):
        filled = cells.select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series().fill_null(False)
        cells, lines = cells.filter(filled), lines.filter(filled)
    columns = (cells[str(at)].alias(picked[name]) for at, name in enumerate(header.names) if name in picked)
    return to_records(header.names, columns, lines, [])


def _read_slowly(file: File, first_line: int, header: _Header, picked: dict[str, str]) -> Iterator[Records]:
    names = header.names
    parsed = _csv_rows(file, first_line, len(names), delimiter=header.delimiter, skipinitialspace=header.spaced)
    more = True
    while more:
        rows, numbers, broken, size, more = [], [], [], 0, False
        for number, cells, problem, text in parsed:
            if problem:
                broken.append((number, problem, text))
            else:
                rows.append(cells)
                numbers.append(number)
            size += len(text) + CELL_OVERHEAD_BYTES * len(cells)
            if more := size > BLOCK_BYTES or len(rows) + len(broken) >= BLOCK_ROWS:
                break
        columns = (
            pl.Series(picked[key], [cells[at] or None for cells in rows], dtype=pl.String)
            for at, key in enumerate(names)
            if key in picked
        )
        yield to_records(names, columns, numbers, broken)


def _csv_rows(file: File, number: int, width: int, **dialect: Any) -> Iterator[tuple[int, list[str], str, str]]:
    """Line, cells, problem and text of each row that is not empty."""
    lines = file.lines(number)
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
        if not problem and len(cells) < width and not "".join(cells[1:]):
            cells = _unwrapped(cells, width, dialect)
        if not problem and len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
            cut_short = len(cells) < width and not taken[-1].endswith(("\n", "\r"))
            problem = TRUNCATED if cut_short else f"it has {len(cells)} cells, and the header {width}"
        if any(map(str.strip, cells)):
            yield number, cells, problem, "".join(taken)
        number += len(taken)
        taken.clear()


def _unwrapped(cells: list[str], width: int, dialect: dict[str, Any]) -> list[str]:
    """A spreadsheet that expects another delimiter takes a whole row for one cell, and saves it in quotes."""
    try:
        inner = next(csv.reader(cells[:1], strict=True, **dialect), [])
    except csv.Error:
        return cells
    return inner if len(inner) == width else cells
