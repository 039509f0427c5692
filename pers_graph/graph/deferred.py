"""Lets edges be worked out without the write lock, and then be written in one short transaction."""

from typing import Any

from pers_graph.graph.connection import Runner
from pers_graph.graph.values import Record


class Deferred:
    """A runner that reads at once, and holds its writes back. They return nothing, and its reads do not see them."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._writes: list[tuple[str, dict[str, Any]]] = []

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        return self._runner.read(query, **parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        self._writes.append((query, parameters))
        return []

    def replay(self, transaction: Runner) -> None:
        for query, parameters in self._writes:
            transaction.write(query, **parameters)
