"""Build nodes, and the pointer to the one that is served."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from pers_graph.errors import Unavailable
from pers_graph.graph.connection import Graph, Runner

CLEARING_ATTEMPTS = 5


class Superseded(Unavailable):
    """The version that a request started on was replaced meanwhile. Asking again uses the new one."""

    def __init__(self) -> None:
        super().__init__("The graph changed during the request. Try again.")


@dataclass(frozen=True, kw_only=True)
class BuildRecord:
    """The properties of a Build node. With the graph, they are enough to make its model files again."""

    id: str
    model_format: int
    files: str  # JSON: each model file's checksum
    aspects: str  # JSON
    settings: str  # JSON: all of them
    overrides: str  # JSON: those that differ from the defaults
    reader: str  # the text model's id, which each text that it has analysed carries
    # The number of texts, and the marker's two counters, when the text model was trained.
    trained_on: int
    unloads: int
    turnover: int


def read_record(runner: Runner, build_id: str | None = None) -> BuildRecord | None:
    """By default the served build's."""
    return next((BuildRecord(**found) for found in runner.read("build/record", id=build_id)), None)


def read_pointer(runner: Runner) -> str | None:
    """The served version: a build's id, and after an update also a dot and the number of that update."""
    return next((build for (build,) in runner.read("serve/pointer")), None)


def lock(runner: Runner) -> str | None:
    """Hold off other writes until this transaction ends. Returns the served version."""
    ((version,),) = runner.write("edit/lock")
    return cast(str | None, version)


def unserved(graph: Graph) -> list[str]:
    """Read in a transaction, which fails once the lease is lost: the list might then hold a later job's build."""
    return [build for (build,) in graph.transaction(lambda transaction: transaction.read("build/unserved"))]


def clear_unserved(graph: Graph, aspects: Sequence[str]) -> None:
    """Delete all that belongs to other builds than the served one, and unused aspects other than `aspects`."""
    others = unserved(graph)
    for attempt in range(1, CLEARING_ATTEMPTS + 1 if others else 0):
        try:
            graph.read("build/clear_edges", builds=others)
            break
        except Unavailable:  # Its batches are not retried after a deadlock with a write.
            if attempt == CLEARING_ATTEMPTS:
                raise
    graph.write("build/clear_nodes", builds=others, aspects=aspects)
