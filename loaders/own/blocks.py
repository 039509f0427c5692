"""Reads a file as blocks of text, with all of its columns."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from pers_graph.tables import Batch, Table

from ..formats import read_records
from ..records import BLOCK_ROWS, Picker, squash, with_all
from ..streams import File
from .names import is_known
from .nested import LINE, unnest


def read_blocks(file: File, stated: Iterable[str]) -> Iterator[pl.DataFrame | Batch]:
    """Blocks of rows, among batches of the records that could not be parsed. A block has every column seen so far."""
    wanted, spellings = set(map(squash, stated)), {LINE: f"{LINE} "}

    def pick(names: Sequence[str]) -> dict[str, str]:
        """Names that differ only in case or spacing are one column."""
        return {name: spellings.setdefault(squash(name), name) for name in names if squash(name)}

    seen: dict[str, None] = {}
    for records in read_records(file, Picker(pick, lambda name: is_known(name) or squash(name) in wanted)):
        if records.broken.height:
            yield Batch(Table.other, records.broken, file.name)
        for rows in unnest(records.rows).iter_slices(BLOCK_ROWS):
            seen |= dict.fromkeys(rows.columns)
            yield with_all(rows, seen)[list(seen)]
