"""CSV as people save it: any delimiter, a title above the header, empty rows."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from .files import RECORD_BYTES, File, too_long
from .records import BLOCK_BYTES, BLOCK_ROWS, TRUNCATED, Pick, Records, to_records

HEADER_WITHIN = 30


def read_delimited(file: File, pick: Pick) -> Iterator[Records]:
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
        yield to_records(names, columns, numbers, broken)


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
