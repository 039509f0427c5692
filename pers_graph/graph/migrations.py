"""Brings a graph of an earlier format up to date. Its number changes last, so the next run finishes a killed one."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.history import Source, write_sources
from pers_graph.tables import QUOTED_VALUE


def from_format_1(graph: Graph) -> None:
    for rejects in (graph.home / "rejects").glob("*.jsonl"):
        _drop_records(rejects)
    sources = {source: Source({_prefix(first, last): ""}) for source, first, last in graph.read("migrate/id_ranges")}

    def upgrade(transaction: Runner) -> None:
        transaction.write("edit/lock")
        if transaction.read("schema/state")[0]["format"] == 1:  # Another process may have been first.
            write_sources(transaction, sources)
            transaction.write("migrate/to_format_2")

    graph.transaction(upgrade)


def _prefix(first_id: str, last_id: str) -> str:
    """Format 1 did not record prefixes. Take what all ids begin with, up to its last mark of punctuation."""
    shared = os.path.commonprefix([first_id, last_id])  # noqa: RUF071
    return re.sub(r"[^\W_]*\Z", "", shared)


def _drop_records(rejects: Path) -> None:
    """Rejects files used to hold the rows themselves, which an erasure could not reach."""
    kept = []
    for line in rejects.read_bytes().splitlines():
        with suppress(ValueError):  # A killed load may have left half a line.
            row = json.loads(line)
            row.pop("record", None)
            kept.append(json.dumps(row | {"reason": re.sub(QUOTED_VALUE, "", row["reason"])}) + "\n")
    unfinished = rejects.with_suffix(f".{os.getpid()}")
    unfinished.write_text("".join(kept), encoding="utf-8")
    unfinished.replace(rejects)
