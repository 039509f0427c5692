"""Runs Neo4j's programs, the server and neo4j-admin, in a server's folder."""

import os
import shutil
import subprocess
import time
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

import psutil

from pers_graph.errors import PersError
from pers_graph.localdb import install
from pers_graph.localdb.server_config import java_options
from pers_graph.progress import Progress
from pers_graph.settings import Settings

SHOWN_LINES = 8
POLL_SECONDS = 0.05


def last_words(log: bytes) -> str:
    """The end of what Java printed, without its stack frames."""
    lines = [line for line in log.decode(errors="replace").splitlines() if line and not line.startswith("\t")]
    return "\n".join(lines[-SHOWN_LINES:])


def is_running(pid: int, mark: str) -> bool:
    """A program is known by its mark, since after a reboot its id may belong to another."""
    try:
        return mark in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def kill(mark: str) -> None:
    """End the programs that have `mark`, and wait until they have let go of their files and ports."""
    for pid in psutil.pids():
        if is_running(pid, mark):
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(pid)
                process.kill()
                # A dead program stays listed, with one thread, until its parent collects it.
                while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                    time.sleep(POLL_SECONDS)


class Programs:
    def __init__(self, root: Path, settings: Settings, progress: Progress) -> None:
        self._root, self._settings, self._progress = root, settings, progress
        # A mark is an argument that only this folder's server, or its neo4j-admin, has.
        self.server_mark = f"--home-dir={root}"
        self.admin_mark = f"-Dpers.admin={root}"

    def spawn_server(self, log: Path) -> int:
        """Returns the id of the server's process, which outlives this one."""
        program = ["-cp", f"lib/*{os.pathsep}plugins/*", install.RELEASE.main_class]
        # Popen warns of a child that is left running.
        with log.open("wb") as output, warnings.catch_warnings(action="ignore", category=ResourceWarning):
            return subprocess.Popen(
                [*self._java(), *program, self.server_mark, f"--config-dir={self._root / 'conf'}"],
                cwd=self._root,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # Ctrl-C on the command that started it must not stop it.
            ).pid

    def admin(self, *arguments: str, output: IO[bytes] | None = None) -> None:
        """Run neo4j-admin. With `output`, its standard output is copied there."""
        words = (word.replace("\\", "\\\\").replace('"', '\\"') for word in ("org.neo4j.cli.AdminTool", *arguments))
        # Java reads the arguments from a private file, which keeps a password out of the process list.
        with NamedTemporaryFile("w", dir=self._root, encoding="utf-8") as argument_file, TemporaryFile() as log:
            argument_file.writelines(f'"{word}"\n' for word in words)
            argument_file.flush()
            with subprocess.Popen(
                [*self._java(), self.admin_mark, "-cp", "lib/*", f"@{argument_file.name}"],
                cwd=self._root,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if output else log,
                stderr=log,
            ) as process:
                try:
                    if output and process.stdout:
                        shutil.copyfileobj(process.stdout, output)
                    process.wait()
                finally:
                    process.kill()
            if process.returncode:
                log.seek(0)
                raise PersError(f"neo4j-admin {' '.join(arguments[:2])} failed:\n{last_words(log.read())}")

    def _java(self) -> list[str]:
        return [str(install.java(self._settings.cache, self._progress)), *java_options(self._settings)]

    def _environment(self) -> dict[str, str]:
        # Java reads file names by the locale, and a service or a cron job often has one that knows only ASCII.
        return os.environ | {"NEO4J_HOME": str(self._root), "NEO4J_CONF": str(self._root / "conf"), "LC_ALL": "C.UTF-8"}
