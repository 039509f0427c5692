"""One file that holds the local graph and the model files of its builds."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pers_graph.errors import BadInput, Conflict
from pers_graph.graph.connection import Graph
from pers_graph.graph.lease import lease
from pers_graph.graph.server import LocalServer

DUMP = "neo4j.dump"


@contextmanager
def _stopped(server: LocalServer) -> Iterator[None]:
    """Neo4j Community dumps and loads only a stopped database."""
    with server.lock:
        server.stop()
        try:
            yield
        finally:
            server.start()


def back_up(graph: Graph, server: LocalServer, target: Path) -> None:
    if target.exists() or not target.parent.is_dir():
        raise BadInput(f"Cannot write {target}: name a new file in a folder that exists.")
    home = server.settings.home
    with lease(graph, "backup"), TemporaryDirectory(dir=target.parent, prefix=".pers-backup-") as scratch:
        with _stopped(server):
            server.admin("database", "dump", "neo4j", f"--to-path={Path(scratch).resolve()}")
        unfinished = Path(scratch) / "backup"
        unfinished.touch(mode=0o600)
        with zipfile.ZipFile(unfinished, "w") as archive:
            archive.write(Path(scratch) / DUMP, DUMP)
            for path in sorted(server.settings.builds.rglob("*")):
                archive.write(path, path.relative_to(home))
        unfinished.rename(target)


def restore(graph: Graph, server: LocalServer, source: Path, replace: bool) -> None:
    settings = server.settings
    with lease(graph, "restore"), TemporaryDirectory(dir=settings.home, prefix=".restore-") as scratch:
        if not replace and graph.read("schema/any_data"):
            raise Conflict(f"The graph in {settings.home} is not empty. Add --replace, or use a new PERS_HOME.")
        try:  # Every checksum is checked here, before anything is overwritten.
            with zipfile.ZipFile(source) as archive:
                archive.getinfo(DUMP)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise BadInput(f"{source} is damaged or is not a file of `pers db backup`: {error}") from error
        with _stopped(server):
            server.admin("database", "load", "neo4j", f"--from-path={scratch}", "--overwrite-destination")
            shutil.rmtree(settings.builds, ignore_errors=True)
            if (builds := Path(scratch) / settings.builds.name).exists():
                builds.rename(settings.builds)
