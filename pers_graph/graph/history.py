"""What the marker remembers of how the data came to be."""

from dataclasses import dataclass

import msgspec

from pers_graph.graph.connection import Runner

API_SOURCE = "api"  # the source of whatever a write creates


@dataclass(frozen=True)
class DataHistory:
    """Counters that only grow. A model that keeps them can tell later what has happened since it was trained."""

    unloads: int
    turnover: int  # reviews added, changed or removed


def read_history(runner: Runner) -> DataHistory:
    return DataHistory(*runner.read("history/read")[0])


def add_to_history(runner: Runner, *, unloads: int = 0, turnover: int = 0) -> None:
    runner.write("history/add", unloads=unloads, turnover=turnover)


class Source(msgspec.Struct):
    """How a source has been loaded. It is kept after an unload, since its erasures are."""

    # Each prefix that it was loaded with, and a digest of the path, if that gave the source its name.
    prefixes: dict[str, str] = {}

    def own_ids(self, stored_id: str) -> set[str]:
        """The stored id, and what the source's files may call it."""
        return {stored_id, *(stored_id.removeprefix(prefix) for prefix in self.prefixes)}


def read_sources(runner: Runner) -> dict[str, Source]:
    return msgspec.json.decode(runner.read("history/read_sources")[0][0], type=dict[str, Source])


def write_sources(runner: Runner, sources: dict[str, Source]) -> None:
    runner.write("history/write_sources", sources=msgspec.json.encode(sources).decode())
