"""Reads a file as JSON, JSON Lines, CSV or Parquet, whichever it is."""

import codecs
import re
from collections.abc import Iterator

import polars as pl

from pers_graph.errors import BadInput

from .delimited import read_delimited
from .files import PARQUET_MAGIC
from .json_document import read_json_document
from .json_lines import read_json_lines
from .records import BLOCK_ROWS, Picker, Records, as_text, to_records
from .streams import BUFFER_BYTES, RECORD_BYTES, File

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", ".parquet")
JSON_START = re.compile(rb"\s*(?:\{|\[\s*[{\[])")


def read_records(file: File, picker: Picker) -> Iterator[Records]:
    if file.stream.peek().startswith(PARQUET_MAGIC):
        return _parquet(file, picker)
    if file.stream.peek().startswith(codecs.BOM_UTF8):
        file.stream.read(len(codecs.BOM_UTF8))
    if file.path.suffix not in JSON_SUFFIXES and not JSON_START.match(file.stream.peek()):
        return read_delimited(file, picker)
    head = file.stream.readline(RECORD_BYTES + 1) + file.stream.read(BUFFER_BYTES)
    read = read_json_document if _is_one_document(head) else read_json_lines
    return read(file.starting_with(head), picker)


def _is_one_document(head: bytes) -> bool:
    """JSON Lines starts with an object that ends on its line, and more follow. `head` holds the whole first line."""
    first, _, rest = head.strip().partition(b"\n")
    if not first.startswith(b"{"):
        return bool(first) and (first.startswith(b"[") or not rest.startswith(b"{"))
    if not rest:
        return first.endswith(b"}") or len(first) > RECORD_BYTES
    return first.rstrip().endswith(b"[") or not (first.rstrip().endswith(b"}") or rest.startswith(b"{"))


def _parquet(file: File, picker: Picker) -> Iterator[Records]:
    with file.seekable() as stream:
        try:
            table = pl.scan_parquet(stream)
            names = table.collect_schema().names()
            picked, first = picker.pick(names), 1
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
