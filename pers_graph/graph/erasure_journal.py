"""A copy of the local graph's erasures in a file, so that they outlive the store.

The file only grows. It has a line of JSON for each erasure, so two such files can be joined end to end.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from pers_graph.errors import Unavailable
from pers_graph.graph import builds, changes, erasing
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.erased import Erased, Kind, format_1_digest
from pers_graph.graph.erasing import Erasable, Erasure
from pers_graph.graph.history import read_sources
from pers_graph.graph.place_changes import note_all_changed

NAME = "erasures.jsonl"


def note(graph: Graph, erasure: Erasure) -> None:
    """Call this once the erasure is committed, and before anyone is told so."""
    if graph.local:
        _append(graph.home, [erasure])


def copy_from_graph(graph: Graph, home: Path) -> list[Erasure]:
    """Add the graph's erasures to the home's file. Returns those of the file that the graph lacks."""
    noted = {erasure.key: erasure for erasure in _read(home)}
    stored = {key for (key,) in graph.stream("erase/keys")}
    unnoted = list(stored - noted.keys())
    if unnoted or not (home / NAME).exists():  # An empty file tells a restore that there were none.
        _append(home, [Erasure(*record) for record in graph.read("erase/read", keys=unnoted)])
    return [erasure for key, erasure in noted.items() if key not in stored]


def synchronise(graph: Graph) -> None:
    """Also carries out the erasures that the graph has missed, as one from a backup has."""
    if missed := copy_from_graph(graph, graph.home):
        from pers_graph.graph.corpus_file import forget

        erased = Erased({digest for erasure in missed for digest in erasure.digests}, read_sources(graph))
        for kind in ("user", "review", "place"):
            node_ids = list(_erased_ids(graph, erased, kind))
            if graph.local:
                forget(graph.local.builds, kind, node_ids)
            for node_id in node_ids:
                graph.transaction(partial(_delete, kind, node_id))
        erasing.record(graph, missed)  # Last, so that the next connection finishes a run that was killed.


def _erased_ids(graph: Graph, erased: Erased, kind: Kind) -> Iterator[str]:
    for node_id, source in graph.stream(f"erase/all_{kind}s"):
        if format_1_digest(kind, node_id) in erased.digests:
            yield node_id
        elif erased.has_namesake(kind, source, node_id):
            target = erasing.find_erasable(graph, kind, node_id)
            if target and _is_erased(erased, target):
                yield node_id


def _is_erased(erased: Erased, target: Erasable) -> bool:
    return any(erased.from_source(target.kind, source, target.id) for source in target.sources) or any(
        erased.by_content(target.kind, text.source, target.id, text.content) for text in target.texts
    )


def _delete(kind: Kind, node_id: str, transaction: Runner) -> None:
    builds.lock(transaction)
    if target := erasing.find_erasable(transaction, kind, node_id):
        erasing.delete(transaction, target)
        note_all_changed(transaction)
        changes.mark(transaction, target.place_ids, [text.author for text in target.texts if text.author])
        changes.outdate_lists(transaction)


def _read(home: Path) -> Iterator[Erasure]:
    with suppress(FileNotFoundError), (home / NAME).open("rb") as file:
        for line in file:
            with suppress(msgspec.DecodeError):  # A line that a crash cut short is written again from the graph.
                yield msgspec.json.decode(line, type=Erasure)


def _append(home: Path, erasures: list[Erasure]) -> None:
    try:
        with (home / NAME).open("ab") as file:
            file.write(b"\n" + msgspec.json.Encoder().encode_lines(erasures))  # The last line may be unfinished.
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise Unavailable(
            f"Cannot write {home / NAME} ({error.strerror}), which keeps a restore from undoing erasures. "
            "Make it writable, and the next command brings it up to date."
        ) from error
