"""A first big load, through Neo4j's offline importer.

The importer makes a new store beside the old one, and it is swapped in only if the old one holds nothing. So a load
that is killed at any point leaves either an empty database or a full one.
"""

from pathlib import Path

from pers_graph.graph import schema
from pers_graph.graph.connection import Graph
from pers_graph.loading.import_files import IMPORT_FOLDER, ImportFiles
from pers_graph.localdb.server import LocalServer
from pers_graph.localdb.store import DATABASE
from pers_graph.progress import Progress
from pers_graph.tables import Tables

WORTH_A_RESTART = 300_000  # rows


def try_import(graph: Graph, source: str, tables: Tables, folder: Path, progress: Progress) -> bool:
    """False, with nothing written, if the load is small, the server is not the local one, or it holds anything."""
    rows = sum(map(len, vars(tables).values()))
    if graph.local is None or rows < WORTH_A_RESTART:
        return False
    server = LocalServer(graph.local, progress)
    logged = server.store.log_files()
    if not _holds_nothing(graph):
        return False
    with progress.stage("Preparing the import", rows) as advance:
        arguments = ImportFiles(folder, advance).write(source, tables)
    with server.lock:  # Nobody starts the server meanwhile.
        if not _holds_nothing(graph):
            return False
        server.kill()  # A clean stop would spend many seconds on a store that is about to go.
        try:
            # Every commit reaches the log first, so an unchanged log means that nothing came after the check.
            if untouched := server.store.log_files() <= logged:
                with server.staging(keep_logins=True) as staged, progress.stage("Importing"):
                    (staged.root / IMPORT_FOLDER).symlink_to(folder)
                    staged.programs.admin("database", "import", "full", DATABASE, *arguments)
                    server.store.swap_in_staged()
        finally:
            server.start()
    with progress.stage("Indexing"):
        schema.claim(graph)
    return untouched


def _holds_nothing(graph: Graph) -> bool:
    return bool(graph.read("load/holds_nothing")[0][0])
