"""Ownership of a database: the marker node, its format version, and the constraints and indexes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files

from pers_graph.errors import Conflict
from pers_graph.graph import erasure_journal
from pers_graph.graph.connection import Graph, Runner

FORMAT = 2


def claim(graph: Graph) -> None:
    """Mark and index an unused database, bring an earlier one up to date, and refuse somebody else's or a later one."""
    (state,) = graph.read("schema/state")
    if state["format"] is None and state["labels"]:
        raise Conflict(
            f"The database at {graph.uri} holds {', '.join(state['labels'])} nodes that PERS did not make, "
            "so PERS leaves it alone. Use an empty database: set NEO4J_DATABASE, NEO4J_URI or PERS_HOME."
        )
    if (state["format"] or 0) > FORMAT:
        raise Conflict(f"This graph has format {state['format']}, and this PERS reads format {FORMAT}. Upgrade PERS.")
    if state["format"] == 1:
        from pers_graph.graph.migrations import from_format_1

        from_format_1(graph)
    if not state["indexed"]:
        create(graph)
    if graph.local:
        erasure_journal.synchronise(graph)


def create(graph: Graph) -> None:
    """Create whatever is missing of the constraints, the indexes and the marker."""
    # A constraint is ready when its transaction ends. The other indexes fill in the background.
    for kind in ("constraints", "indexes"):
        graph.transaction(partial(_run_all, f"schema/{kind}"))
    graph.write("schema/mark", format=FORMAT)


@contextmanager
def without_date_index(graph: Graph) -> Iterator[None]:
    """For a first big load: the index is made faster from the finished store than a review at a time."""
    graph.write("schema/unmark_indexed")
    graph.write("schema/drop_date_index")
    yield
    create(graph)


def _run_all(folder: str, transaction: Runner) -> None:
    for name in sorted(file.name for file in (files("pers_graph.cypher") / folder).iterdir()):
        transaction.write(f"{folder}/{name.removesuffix('.cypher')}")
