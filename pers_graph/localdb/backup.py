"""A backup: one zip file that holds a dump of the local graph and the model files of its builds."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pers_graph.errors import BadInput, PersError
from pers_graph.graph.connection import Graph
from pers_graph.graph.lease import lease
from pers_graph.localdb.server import LocalServer
from pers_graph.localdb.store import DATABASE

DUMP = f"{DATABASE}.dump"
PRIVATE = 0o600


def back_up(graph: Graph, server: LocalServer, target: Path) -> None:
    if target.exists() or not target.parent.is_dir():
        raise BadInput(f"Cannot write {target}: name a new file in a folder that exists.")
    try:
        with lease(graph, "backup"), _whole_file(target) as file, zipfile.ZipFile(file, "w") as archive:
            # Neo4j Community dumps only a stopped database. The dump comes through a pipe, so it is in no other file.
            with server.stopped(), server.progress.stage("Dumping"), archive.open(DUMP, "w", force_zip64=True) as dump:
                server.programs.admin("database", "dump", DATABASE, "--to-stdout", output=dump)
            for path in sorted(server.settings.builds.rglob("*")):
                archive.write(path, path.relative_to(server.settings.home))
    except OSError as error:
        raise PersError(
            f"The backup was not made: {error}. It needs free space in {target.parent}, and the right to write there."
        ) from error


@contextmanager
def _whole_file(target: Path) -> Iterator[IO[bytes]]:
    """A file that gets its name only when it is complete. Until then it has none, so it ends with this process."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        descriptor = os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, PRIVATE)
        nameless = True
    except (AttributeError, OSError):  # macOS and network file systems have no files without a name.
        partial.unlink(missing_ok=True)
        descriptor = os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE)
        nameless = False
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
            if nameless:
                # Python follows the link in /proc only if it is given a folder's descriptor, here an unused one.
                os.link(f"/proc/self/fd/{descriptor}", target, src_dir_fd=descriptor)
            else:
                partial.rename(target)
    finally:
        if not nameless:
            partial.unlink(missing_ok=True)
