"""A load or an unload from start to end."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from pers_graph.bulk import seldom_collecting
from pers_graph.errors import BadInput
from pers_graph.graph import erasing, erasure_journal
from pers_graph.graph.connection import Graph
from pers_graph.graph.erased import Erased, read_digests
from pers_graph.graph.history import API_SOURCE, Source, add_to_history, read_sources, write_sources
from pers_graph.graph.lease import lease
from pers_graph.graph.place_changes import note_all_changed
from pers_graph.loading import offline as load_offline
from pers_graph.loading.bolt import (
    WRITING_ORDER,
    BoltWriter,
    Outcome,
    awaited_friends,
    in_turn,
    stored_users,
    write_awaited_friends,
)
from pers_graph.loading.erased_rows import ErasedRows
from pers_graph.loading.events import EventWriter
from pers_graph.loading.owners import check_owners, check_same_data
from pers_graph.loading.scratch import scratch_folder
from pers_graph.loading.staging import Staging
from pers_graph.loading.summary import Summary
from pers_graph.loading.unloading import remove_source
from pers_graph.progress import Progress
from pers_graph.tables import Batch, Table, Tables

SOURCE_NAME = re.compile(r"\w[\w.-]{0,63}")
PREFIX = re.compile(r"[^\s\x00-\x1f]{0,64}")


@seldom_collecting()
def load(
    graph: Graph,
    source: str,
    batches: Iterable[Batch],
    *,
    prefix: str = "",
    attach: bool = False,
    rejects: Path | None = None,
    named_after: object = None,
    progress: Progress | None = None,
) -> Summary:
    """Add or update what `batches` hold. Rejected rows raise no error: see the summary's `rejected`.

    `prefix` goes before every id. With `attach`, places and users may be another source's; with both, places may be,
    and the other ids are prefixed. `rejects` names the file for rejected rows. `named_after` is the path that gave
    the source its name, if the user gave none: then the load is refused if it looks like another file of that name.
    """
    if source == API_SOURCE or not SOURCE_NAME.fullmatch(source):
        raise BadInput(
            f"A source cannot be named {source!r}. Use up to 64 letters, digits, dots and dashes, not 'api'."
        )
    if not PREFIX.fullmatch(prefix):
        raise BadInput("A prefix has at most 64 characters, and no spaces.")
    progress = progress or Progress()
    summary = Summary(source, rejects_file=_unused(rejects) or _rejects_file(graph, source))
    with lease(graph, "load"), scratch_folder(graph.home) as folder, _removed_on_error(summary.rejects_file):
        _rejects_file(graph, source).unlink(missing_ok=True)
        with progress.stage("Reading"):
            staging = Staging(folder, summary, prefix, attach)
            staging.friends.add_awaited(awaited_friends(graph, source))
            staged = staging.stage(batches, lambda: stored_users(graph, source))
        sources, digests = read_sources(graph), read_digests(graph)
        prefixes = sources.setdefault(source, Source()).prefixes
        last_path = prefixes.get(prefix)
        prefixes[prefix] = (last_path or "") if named_after is None else _path_digest(named_after)
        erased = Erased(digests, sources)
        erased_rows = ErasedRows(graph, erased, source, attach)
        tables = erased_rows.left_out_of(staged)
        if named_after is not None:
            check_same_data(graph, source, tables, same_path=last_path == prefixes[prefix])
        writer = BoltWriter(graph, source, digests)
        check_owners(writer, tables, summary, attach)

        _keep_erased(graph, erased_rows.learned - digests)
        summary.offline = load_offline.try_import(graph, source, tables, folder, progress)
        write_sources(graph, sources)  # Only now, since an import replaces the marker.
        outcomes = _imported(graph, tables) if summary.offline else writer.write(tables, progress)
        write_awaited_friends(graph, source, map(erased_rows.without_erased_friends, staging.friends.awaited))
        in_turn(graph, note_all_changed)
        for table, outcome in outcomes.items():
            summary.written(table, len(getattr(staged, table)), outcome)
        EventWriter(graph, writer, erased, summary).write(staging.events, progress)
    if not summary.rejected:
        summary.rejects_file = None
    return summary


def preview(source: str, batches: Iterable[Batch], *, rejects: Path | None = None) -> Summary:
    """The summary that a load into an empty graph would give. It needs no server."""
    summary = Summary(source, rejects_file=_unused(rejects))
    with TemporaryDirectory() as folder:
        Staging(Path(folder), summary, prefix="", attach=False).stage(batches, lambda: ())
    summary.notes.append("This was a dry run: nothing was stored.")
    return summary


def read_source(kind: str, path: object, source: str | None = None, **options: object) -> tuple[str, Iterable[Batch]]:
    """The source's name and its batches, from the loader registered as `kind` under the `pers.loaders` entry points."""
    loaders = entry_points(group="pers.loaders")
    if kind not in loaders.names:
        raise BadInput(f"No loader is named {kind!r}. Choose from: {', '.join(sorted(loaders.names))}.")
    read = loaders[kind].load()
    if source is None:
        name_source = getattr(sys.modules[read.__module__], "default_source", None)
        source = name_source(path) if name_source else kind
    return source, read(path, **options)


def unload(
    graph: Graph, source: str, *, with_attached: bool = False, progress: Progress | None = None
) -> dict[str, int]:
    """Remove what loads of `source` added, and return how many of each kind went.

    `with_attached` also removes the reviews, tips and events that others have attached to its places.
    """
    with lease(graph, "unload"):
        removed = remove_source(graph, source, with_attached, progress or Progress())
        if SOURCE_NAME.fullmatch(source):
            _rejects_file(graph, source).unlink(missing_ok=True)
    return removed


def _unused(rejects: Path | None) -> Path | None:
    if rejects and rejects.exists():
        raise BadInput(f"{rejects} exists already. Name a new file for the rejected rows.")
    return rejects


@contextmanager
def _removed_on_error(rejects: Path | None) -> Iterator[None]:
    """So that the same command can be run again."""
    try:
        yield
    except BaseException:
        if rejects:
            rejects.unlink(missing_ok=True)
        raise


def _rejects_file(graph: Graph, source: str) -> Path:
    return graph.home / "rejects" / f"{source}.jsonl"


def _path_digest(path: object) -> str:
    """All frames, which have no path, get the same."""
    given = path if isinstance(path, Sequence) and not isinstance(path, str) else [path]
    paths = [os.fsencode(Path(each).expanduser().resolve()) for each in given if isinstance(each, str | os.PathLike)]
    return hashlib.sha256(b"\0".join(paths[:1])).hexdigest()


def _keep_erased(graph: Graph, digests: set[str]) -> None:
    if digests:
        erasure = erasing.Erasure.of(digests)
        erasing.record(graph, [erasure])
        erasure_journal.note(graph, erasure)


def _imported(graph: Graph, tables: Tables) -> dict[Table, Outcome]:
    add_to_history(graph, turnover=len(tables.reviews))
    sizes = {table: len(getattr(tables, table)) for table in WRITING_ORDER}
    return {table: Outcome(taken=size, new=size) for table, size in sizes.items()}
