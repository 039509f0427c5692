"""Keeps a directory of the places for each connection, and brings it up to date before each use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from numpy.typing import NDArray

from pers_graph.directory.places import Directory, PlaceRow
from pers_graph.graph import place_changes
from pers_graph.graph.connection import Graph
from pers_graph.graph.values import Record
from pers_graph.models import BuildModels

ROWS_A_BATCH = 10_000
MOST_RETIRED_ROWS = 50_000


class GraphDirectory(Directory):
    """A directory that knows which state of the graph it shows."""

    def __init__(self, build: str | None, detailed: bool) -> None:
        """Only a `detailed` one has hours and attributes, which take the longest to read."""
        super().__init__()
        self.build, self.detailed = build, detailed
        self.latest_change: str | None = None
        self._numbered_by: str | None = None
        self._numbers = np.empty(0, np.int64)

    def take(self, records: Iterator[Record]) -> None:
        while batch := [row for (row,) in islice(records, ROWS_A_BATCH)]:
            self.extend(msgspec.convert(batch, list[PlaceRow]))

    def numbers(self, model: BuildModels) -> NDArray[np.int64]:
        """[rows] each place's number in the model, or -1 if it came after the build."""
        if self._numbered_by != model.version:
            self._numbered_by, self._numbers = model.version, np.empty(0, np.int64)
        if added := [model.place_numbers.get(place, -1) for place in self.ids[len(self._numbers) :]]:
            self._numbers = np.append(self._numbers, added)
        return self._numbers


class _Kept:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.directory: GraphDirectory | None = None


_KEPT: WeakKeyDictionary[Graph, _Kept] = WeakKeyDictionary()


@contextmanager
def current_directory(graph: Graph, detailed: bool = False) -> Iterator[GraphDirectory]:
    """With every write so far. Other threads wait for it until the block ends, so make no query inside."""
    build, latest_change = place_changes.read_latest(graph)
    kept = _KEPT.setdefault(graph, _Kept())
    with kept.lock:
        directory = kept.directory
        if directory is None or directory.build != build or detailed > directory.detailed:
            directory = _read_all(graph, build, detailed)
        elif directory.latest_change != latest_change:
            kept.directory = None  # If this fails half way, the next use starts afresh.
            directory = _updated(graph, directory)
        kept.directory = directory
        yield directory


def _read_all(graph: Graph, build: str | None, detailed: bool) -> GraphDirectory:
    directory = GraphDirectory(build, detailed)
    _, directory.latest_change = place_changes.read_latest(graph)  # First, so that a change meanwhile is read again.
    directory.take(graph.stream("directory/all_places", detailed=detailed))
    return directory


def _updated(graph: Graph, directory: GraphDirectory) -> GraphDirectory:
    directory.latest_change, changed = place_changes.read_since(graph, directory.latest_change)
    if changed is None or len(directory) - len(directory.rows) > MOST_RETIRED_ROWS:
        return _read_all(graph, directory.build, directory.detailed)
    directory.retire(changed)
    directory.take(iter(graph.read("directory/places", ids=list(changed), detailed=directory.detailed)))
    return directory
