"""Rows as a table, JSON or CSV on standard output. Whatever users wrote stays text in each."""

import csv
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from pers_graph.terminal import CONTROL, printable

FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
# Yelp's ids may start with a dash and must stay exact. With only these characters, nothing can be called.
PLAIN_ID = re.compile(r"-[\w-]*", re.ASCII)


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


FormatOption = Annotated[Format, typer.Option("--format")]


def _json(value: object) -> str:
    import msgspec

    text = msgspec.json.encode(value, enc_hook=lambda other: list(other) if isinstance(other, tuple) else str(other))
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text.decode())


def _cell(value: object) -> str:
    if value is None:
        return ""
    return _json(value) if isinstance(value, list | dict | bool) else printable(str(value))


def _spreadsheet_cell(value: object) -> object:
    if type(value) in (int, float):
        return value
    text = _cell(value)
    return f"'{text}" if text.lstrip(" \n").startswith(FORMULA_START) and not PLAIN_ID.fullmatch(text) else text


def print_json(value: object) -> None:
    print(_json(value))


def print_rows(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], form: Format) -> None:
    if form is Format.json:
        print_json(list(rows))
    elif form is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_spreadsheet_cell, columns))
        writer.writerows([_spreadsheet_cell(row[column]) for column in columns] for row in rows)
    else:
        from rich import box
        from rich.console import Console
        from rich.table import Column, Table

        table = Table(*(Column(printable(column), overflow="fold") for column in columns), box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*(_cell(row[column]) for column in columns))
        Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 200).print(table)
