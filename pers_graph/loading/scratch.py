"""The folder where a load's rows wait. It is in the home, so on the local database's disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from pers_graph.errors import Conflict, PersError

FOLDER = "loading"
WAIT_SECONDS = 1  # An erasure holds the lock for a moment.


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    parent = home / FOLDER
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with _emptied(parent, WAIT_SECONDS):
            parent.mkdir(exist_ok=True)
            with TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
                yield Path(folder)
    except Timeout:
        raise Conflict(f"Another load is using {parent}. Wait for it to end, then try again.") from None
    except OSError as error:
        raise PersError(
            f"The load stopped: {error}. It needs free space in {parent}, and its files readable."
        ) from error


def clear_abandoned(home: Path) -> None:
    """A killed load leaves a copy of all its rows. A running one removes its own."""
    if (home / FOLDER).exists():
        with suppress(Timeout), _emptied(home / FOLDER, 0):
            pass


@contextmanager
def _emptied(parent: Path, wait_seconds: float) -> Iterator[None]:
    with FileLock(parent.with_suffix(".lock"), timeout=wait_seconds):
        shutil.rmtree(parent, ignore_errors=True)
        yield
