"""The marker's short log of the places that changed last, by which each process keeps its directory current.

Each entry has a random key, so an entry from before a restore is never taken for one after it.
"""

from collections.abc import Sequence

from pers_graph.graph.connection import Runner

ENTRIES_KEPT = 500


def note_changed(transaction: Runner, place_ids: Sequence[str]) -> None:
    """The caller holds the write lock."""
    if len(place_ids) >= ENTRIES_KEPT:
        note_all_changed(transaction)
    elif place_ids:
        transaction.write("directory/note_changed", places=list(place_ids), kept=ENTRIES_KEPT)


def note_all_changed(transaction: Runner) -> None:
    """The caller holds the write lock. With the log emptied, every process reads all places again."""
    transaction.write("directory/note_changed", places=[""], kept=1)


def read_latest(runner: Runner) -> tuple[str | None, str | None]:
    """The served build, and the key of the latest change."""
    ((build, key),) = runner.read("directory/latest")
    return build, key


def read_since(runner: Runner, key: str | None) -> tuple[str | None, set[str] | None]:
    """The latest key, and the places that changed after `key`, or None if the log does not reach back that far."""
    ((keys, place_ids),) = runner.read("directory/changes")
    return keys[-1] if keys else None, set(place_ids[keys.index(key) + 1 :]) if key in keys else None
