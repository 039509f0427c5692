"""Brings back a backup. It is unpacked and opened in a staging home, and the old graph goes only once that worked."""

import shutil
import zipfile
import zlib
from pathlib import Path

from pers_graph.errors import BadInput, Conflict, PersError, Unavailable
from pers_graph.graph import erasure_journal
from pers_graph.graph.failures import is_broken
from pers_graph.graph.lease import job_lock, lease
from pers_graph.localdb.backup import DUMP
from pers_graph.localdb.reach import connect, reach
from pers_graph.localdb.server import DidNotStart, LocalServer
from pers_graph.localdb.store import DATABASE


def restore(server: LocalServer, source: Path, replace: bool) -> None:
    journal = server.settings.home / erasure_journal.NAME
    server.make_home()
    with job_lock(server.settings), _open_backup(source) as archive:
        readable = server.store.exists() and _look_at_old_graph(server, replace)
        try:
            with server.stopped(), server.staging(keep_logins=readable) as staged:
                with server.progress.stage("Unpacking"):
                    _unpack(archive, staged)
                if journal.exists():
                    shutil.copy(journal, staged.settings.home)
                with server.progress.stage("Opening the backup"):
                    connect(staged.settings).close()  # This migrates the graph, and erases what the journal lists.
                    staged.stop()
                server.store.swap_in_staged()
        except Conflict:  # It names its own cure.
            raise
        except (OSError, PersError) as error:
            raise PersError(
                f"The restore stopped: {error}\nNothing was lost. Check that {server.store.data} has room for both the "
                "old graph and the new, then run the command again."
            ) from error
        connect(server.settings).close()  # The journal learns of the backup's own erasures.


def _open_backup(source: Path) -> zipfile.ZipFile:
    try:
        with zipfile.ZipFile(source) as archive:
            archive.getinfo(DUMP)
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} fails its checksum")
        return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        raise BadInput(f"{source} is damaged or is not a file of `pers db backup`: {error}") from error
    except OSError as error:
        raise BadInput(f"Cannot read {source}: {error.strerror}.") from error


def _look_at_old_graph(server: LocalServer, replace: bool) -> bool:
    """Refuse to overwrite it by accident or under a job, and save its erasures. Returns whether it can be read."""
    home = server.settings.home
    try:
        with reach(server.settings, server.progress) as graph:
            erasure_journal.copy_from_graph(graph, home)
            with lease(graph, "restore"):
                if not replace and graph.read("schema/any_data"):
                    raise Conflict(f"The graph in {home} is not empty. Add --replace, or use a new PERS_HOME.")
    except Unavailable as error:
        if not (isinstance(error, DidNotStart) or is_broken(error)):
            raise
        if not replace:
            raise Conflict(f"The graph in {home} cannot be read. Add --replace to overwrite it.\n{error}") from error
        if not (home / erasure_journal.NAME).exists():
            server.progress.note(
                f"The old graph cannot be read and the home has no {erasure_journal.NAME}, so PERS cannot know who or "
                "what was erased after the backup. Erase them again."
            )
        return False
    return True


def _unpack(archive: zipfile.ZipFile, staged: LocalServer) -> None:
    builds = staged.settings.builds
    builds.mkdir()
    archive.extractall(builds.parent, [name for name in archive.namelist() if name.startswith(f"{builds.name}/")])
    dump = Path(archive.extract(DUMP, staged.root))
    staged.programs.admin("database", "load", DATABASE, "--from-path=.")
    dump.unlink()
