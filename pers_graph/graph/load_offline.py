"""A first big load, through Neo4j's offline importer.

The importer makes a new store in a scratch folder. One atomic step puts it in the place of the old one, and only if
that holds nothing. So a load that is killed at any point leaves either an empty database or a full one.
"""

import ctypes
import os
import shutil
from pathlib import Path

import psutil

from pers_graph.graph import schema
from pers_graph.graph.connection import Graph
from pers_graph.graph.load_files import ImportFiles
from pers_graph.graph.server import LocalServer
from pers_graph.progress import Progress
from pers_graph.tables import Tables

WORTH_A_RESTART = 300_000  # rows
HERE, EXCHANGE = -100, 2  # AT_FDCWD, and RENAME_EXCHANGE or macOS's RENAME_SWAP


def try_import(graph: Graph, source: str, tables: Tables, folder: Path, progress: Progress) -> bool:
    """False, with nothing written, if the load is small, the server is not the local one, or it holds anything."""
    rows = sum(map(len, vars(tables).values()))
    if graph.local is None or rows < WORTH_A_RESTART:
        return False
    server = LocalServer(graph.local, progress)
    data, new_data = server.root / "data", folder / "data"
    logged = _logged(data, graph.database)
    if not _holds_nothing(graph):
        return False
    with progress.stage("Preparing the import", rows) as advance:
        arguments = ImportFiles(folder, advance).write(source, tables)
    with server.lock:  # Nobody starts the server meanwhile.
        if not _holds_nothing(graph) or not (running := server.running()):
            return False
        # A clean stop would spend many seconds on a store that is about to go, and Neo4j recovers from this one.
        psutil.Process(running.pid).kill()
        try:
            with progress.stage("Importing"):
                _import(server, graph.database, arguments, new_data)
            shutil.copytree(data, new_data, ignore=shutil.ignore_patterns(graph.database), dirs_exist_ok=True)
            # Every commit reaches the log first, so an unchanged log means that nothing came after the check.
            imported = _logged(data, graph.database) <= logged and _exchange(data, new_data)
        finally:
            server.start()
    with progress.stage("Indexing"):
        schema.claim(graph)
    return imported


def _holds_nothing(graph: Graph) -> bool:
    return bool(graph.read("load/holds_nothing")[0][0])


def _logged(data: Path, database: str) -> set[tuple[str, int, int]]:
    logs = (data / "transactions" / database).glob("neostore.transaction.db.*")
    return {(log.name, log.stat().st_size, log.stat().st_mtime_ns) for log in logs}


def _import(server: LocalServer, database: str, arguments: list[str], data: Path) -> None:
    settings = data.with_name("import.conf")
    settings.write_text(f"server.directories.data={data}\n", encoding="utf-8")
    files = (f"--additional-config={settings}", f"--report-file={data.with_name('report')}")
    server.admin("database", "import", "full", database, *files, *arguments)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, if the file system can. Neo4j cannot start on a store that is half moved."""
    system, paths = ctypes.CDLL(None), (os.fsencode(first.resolve()), os.fsencode(second))
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(HERE, paths[0], HERE, paths[1], EXCHANGE) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(*paths, EXCHANGE) == 0
