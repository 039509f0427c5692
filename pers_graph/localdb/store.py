"""The files of a local graph, and how a new store takes their place.

A new store is made in a home of its own, the staging folder. One rename marks it as complete, and only then are its
parts moved in. Each start finishes a move that was cut short, so a kill at any point leaves the old store or the new.
"""

import shutil
from pathlib import Path

from pers_graph.errors import PersError
from pers_graph.settings import Settings

DATABASE = "neo4j"
SERVER_FOLDER = "neo4j"
DATA = Path(SERVER_FOLDER, "data")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


class Store:
    def __init__(self, settings: Settings) -> None:
        self._builds = settings.builds
        self.data = settings.home / DATA
        # Both lie inside the data folder, which may be a disk of its own, because a rename cannot cross disks.
        self.staging = self.data / "staging"
        self._complete = self.data / "complete"

    def exists(self) -> bool:
        return any(path.exists() for path in (self._complete, *self._folders(DATABASE)))

    def log_files(self) -> set[tuple[str, int, int]]:
        """The transaction log's files, with their sizes and times. Every commit changes them."""
        logs = (self.data / "transactions" / DATABASE).glob("neostore.transaction.db.*")
        return {(log.name, log.stat().st_size, log.stat().st_mtime_ns) for log in logs}

    def copy_logins_to(self, other: "Store") -> None:
        ignored = shutil.ignore_patterns(DATABASE, self.staging.name)
        shutil.copytree(self.data, other.data, ignore=ignored, dirs_exist_ok=True)

    def remove_logins(self) -> None:
        """Neo4j keeps them in its system database, which holds none of the graph and is made anew if it is missing."""
        for folder in (*self._folders("system"), self.data / "dbms"):
            _remove(folder)

    def swap_in_staged(self) -> None:
        """Both servers must be stopped. The model files are replaced only if the staging home has a folder for them."""
        if not (self.staging / DATA / "databases" / DATABASE / "neostore").is_file():
            raise PersError(f"Neo4j made no store in {self.staging}, so the graph was left as it was.")
        self.staging.rename(self._complete)
        self.finish_swap()

    def finish_swap(self) -> None:
        if not self._complete.exists():
            return
        moves = {part: self.data / part.name for part in (self._complete / DATA).iterdir()}
        if (builds := self._complete / self._builds.name).exists():
            moves[builds] = self._builds.resolve()
        for new, place in moves.items():
            _remove(place)
            shutil.move(new, place)
        self._complete.rename(self.staging)
        self.remove_staged()

    def remove_staged(self) -> None:
        _remove(self.staging)

    def _folders(self, database: str) -> list[Path]:
        return [self.data / kind / database for kind in ("databases", "transactions")]
