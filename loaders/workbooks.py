"""An Excel workbook, as a CSV file for each sheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from pers_graph.errors import BadInput

from .streams import File, file_of

WORKBOOK_SUFFIX = ".xlsx"
ROWS_AT_ONCE = 1000
EXACT_BELOW = 10**15  # Excel keeps 15 digits, so a longer number is an id that it has ruined.
ESCAPED_RETURN = "_x000D_"  # The first half of a Windows line break, which openpyxl leaves escaped.
DAMAGE = (KeyError, ValueError, TypeError, ParseError)


def is_sheet(file: File) -> bool:
    return file.path.parent.suffix == WORKBOOK_SUFFIX


def sheets(name: str, stream: IO[bytes]) -> Iterator[File]:
    import openpyxl  # It is slow to import, and seldom needed.

    try:
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except DAMAGE as error:
        raise _damaged(name, error) from error
    for sheet in workbook.worksheets:
        yield file_of(f"{name}/{sheet.title}", _as_csv(name, sheet))


def _as_csv(name: str, sheet: Any) -> Iterator[bytes]:
    sheet.reset_dimensions()  # Some programs state a wrong size, and rows past it would be lost.
    rows, width = sheet.iter_rows(values_only=True), 0
    try:
        while some := [_cells(row) for row in islice(rows, ROWS_AT_ONCE)]:
            width = max(width, *map(len, some))  # Empty cells at the end of a row are not saved.
            out = io.StringIO()
            csv.writer(out).writerows(cells + [""] * (width - len(cells)) for cells in some)
            yield out.getvalue().encode()
    except DAMAGE as error:
        raise _damaged(name, error) from error


def _cells(row: Iterable[Any]) -> list[str]:
    cells = [_text(value) for value in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(value: Any) -> str:
    if isinstance(value, int | float) and abs(value) >= EXACT_BELOW:
        return f"{value:E}"
    return "" if value is None else str(value).replace(ESCAPED_RETURN, "")


def _damaged(name: str, error: Exception) -> BadInput:
    return BadInput(f"{name} is damaged, or is no Excel workbook ({error}). Save it again as .xlsx.")
