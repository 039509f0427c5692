"""Reads a file as JSON Lines, CSV or Parquet, whichever it is."""

import codecs
from collections.abc import Iterator

import polars as pl

from pers_graph.errors import BadInput

from .delimited import read_delimited
from .files import File
from .json_lines import read_json_lines
from .records import BLOCK_ROWS, Pick, Records, as_text, to_records

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", ".parquet")


def read_records(file: File, pick: Pick) -> Iterator[Records]:
    head = file.stream.peek(64).removeprefix(codecs.BOM_UTF8).lstrip()
    if head.startswith(b"PAR1"):
        return _parquet(file, pick)
    if head.startswith(b"{") or file.path.suffix in JSON_SUFFIXES:
        return read_json_lines(file, pick)
    return read_delimited(file, pick)


def _parquet(file: File, pick: Pick) -> Iterator[Records]:
    with file.seekable() as stream:
        try:
            table = pl.scan_parquet(stream)
            names = table.collect_schema().names()
            picked, first = pick(names), 1
            for rows in table.select(list(picked) or names[:1]).collect_batches(chunk_size=BLOCK_ROWS // 2):
                columns = (
                    as_text(name, rows[key].to_list())
                    if rows[key].dtype.is_nested()
                    else rows[key].cast(pl.String).alias(name)
                    for key, name in picked.items()
                )
                yield to_records(names, columns, range(first, first + rows.height), [])
                first += rows.height
        except pl.exceptions.PolarsError as error:
            raise BadInput(f"{file.name} is truncated or damaged ({error}). Download it again.") from error
