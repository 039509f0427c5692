"""Lets Neo4j write one batch while Python makes the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pers_graph.bulk import Start, in_background
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.values import Record


class _Behind:
    def __init__(self, graph: Graph, start: Start) -> None:
        self._graph, self._start = graph, start

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        return self._graph.read(query, **parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        self._start(partial(self._graph.write, query, **parameters))
        return []


@contextmanager
def writing_behind(graph: Graph, at_once: int = 1) -> Iterator[Runner]:
    """A runner whose writes return nothing and are only sure to be stored on leaving. One at once keeps their order."""
    with in_background(at_once) as start:
        yield _Behind(graph, start)
