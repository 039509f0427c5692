"""A load or an unload from start to end."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from pers_graph.bulk import seldom_collecting
from pers_graph.errors import BadInput, Conflict, PersError
from pers_graph.graph import load_offline
from pers_graph.graph.connection import Graph
from pers_graph.graph.lease import lease
from pers_graph.graph.load import BoltWriter, stored_users
from pers_graph.graph.unload import remove_source
from pers_graph.loading.staging import Staging
from pers_graph.loading.summary import Summary
from pers_graph.progress import Progress
from pers_graph.settings import read_settings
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
    progress: Progress | None = None,
) -> Summary:
    """Add or update what `batches` hold. Rejected rows raise no error: see the summary's `rejected`.

    `prefix` goes before every id. With `attach`, places and users may be another source's; with both, places may be,
    and the other ids are prefixed. `rejects` names the file for rejected rows.
    """
    if source == "api" or not SOURCE_NAME.fullmatch(source):
        raise BadInput(
            f"A source cannot be named {source!r}. Use up to 64 letters, digits, dots and dashes, not 'api'."
        )
    if not PREFIX.fullmatch(prefix):
        raise BadInput("A prefix has at most 64 characters, and no spaces.")
    progress = progress or Progress()
    summary = Summary(source, rejects_file=_unused(rejects) or _rejects_file(graph, source))
    with lease(graph, "load"), _scratch(graph) as folder, _removed_on_error(summary.rejects_file):
        _rejects_file(graph, source).unlink(missing_ok=True)
        with progress.stage("Reading"):
            tables = Staging(folder, summary, prefix, attach).stage(batches, lambda: stored_users(graph, source))
        writer = BoltWriter(graph, source)
        _check_owners(writer, tables, summary, attach)
        summary.offline = load_offline.try_import(graph, source, tables, folder, progress)
        if not summary.offline:
            for (table, reason), rows in writer.write(tables, progress).items():
                _not_stored(summary, table, reason, rows)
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


def unload(graph: Graph, source: str, *, progress: Progress | None = None) -> dict[str, int]:
    """Remove what loads of `source` added, and return how many of each kind went."""
    with lease(graph, "unload"):
        removed = remove_source(graph, source, progress or Progress())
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


def _home(graph: Graph) -> Path:
    return (graph.local or read_settings()).home


def _rejects_file(graph: Graph, source: str) -> Path:
    return _home(graph) / "rejects" / f"{source}.jsonl"


@contextmanager
def _scratch(graph: Graph) -> Iterator[Path]:
    """A private folder on the database's disk. What a killed load left there is cleared first."""
    parent = _home(graph) / "loading"
    parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(parent.with_suffix(".lock"), blocking=False):
            shutil.rmtree(parent, ignore_errors=True)
            parent.mkdir(exist_ok=True)
            with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
                yield Path(folder)
    except Timeout:
        raise Conflict(f"Another load is using {parent}. Wait for it to end, then try again.") from None
    except OSError as error:
        raise PersError(
            f"The load stopped: {error}. It needs free space in {parent}, and its files readable."
        ) from error


def _check_owners(writer: BoltWriter, tables: Tables, summary: Summary, attach: bool) -> None:
    for table in (Table.places, Table.users, Table.reviews, Table.tips):
        shareable, shared = table in (Table.places, Table.users), 0
        for found in writer.foreign_ids(table, getattr(tables, table)):
            if not (attach and shareable):
                node_id, owner = found.row(0)
                cures = ["pass --prefix to keep these ids apart"]
                if shareable:
                    cures.append(f"pass --attach if these are the same {table}")
                if owner != "api":
                    cures.append(f"pass --source {owner} to update that source")
                raise Conflict(
                    f"Some {table} have ids that source {owner!r} already uses, such as {node_id!r}. "
                    f"Nothing was loaded. Either {', or '.join(cures)}."
                )
            shared += found.height
        if shared:
            summary.notes.append(f"{table}: {shared:,} belong to another source, and were attached to")
            summary.counts[table].implied = max(0, summary.counts[table].implied - shared)


def _not_stored(summary: Summary, table: Table, reason: str, rows: int) -> None:
    """An erased user may have had no row of their own."""
    count = summary.counts[table]
    own_rows = min(rows, count.stored)
    count.stored -= own_rows
    count.implied -= rows - own_rows
    summary.skip(table, reason, own_rows)
