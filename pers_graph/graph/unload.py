"""Removes one source from the graph, in small transactions, so that running a killed unload again finishes it."""

from collections import Counter
from itertools import islice

from pers_graph.errors import Conflict, NotFound
from pers_graph.graph.connection import Graph
from pers_graph.graph.load import write_in_turn
from pers_graph.progress import Progress

NODES_A_TRANSACTION = {"reviews": 10_000, "tips": 10_000, "places": 200, "users": 2000}


def remove_source(graph: Graph, source: str, progress: Progress) -> dict[str, int]:
    held: dict[str, Counter[str]] = {}
    for name, kind, count in graph.read("load/sources"):
        held.setdefault(name, Counter())[kind] = count
    if source not in held:
        raise NotFound(f"The graph holds no source named {source!r}. It holds: {', '.join(sorted(held)) or 'none'}.")
    _refuse_if_attached(graph, source)
    removed = dict.fromkeys(NODES_A_TRANSACTION, 0)
    for kind, size in NODES_A_TRANSACTION.items():
        with progress.stage(f"Removing {kind}", held[source][kind]) as advance:
            records = graph.stream("load/source_nodes", source=source, label=kind[:-1].title())
            while nodes := [record[0] for record in islice(records, size)]:
                query = "load/remove_texts" if kind in ("reviews", "tips") else f"load/remove_{kind}"
                removed[kind] += write_in_turn(graph, query, nodes=nodes, source=source)
                advance(len(nodes))
        if kind == "places":  # A review may have come through the API meanwhile.
            _refuse_if_attached(graph, source)
    graph.write("load/remove_unused_categories")
    return removed


def _refuse_if_attached(graph: Graph, source: str) -> None:
    if attached := graph.read("load/attached", source=source):
        names = " and ".join(f"{other!r} ({count:,})" for other, count in attached)
        raise Conflict(
            f"Reviews or tips from {names} are attached to places of {source!r}, and would lose them. "
            f"Remove those first: pers unload {attached[0][0]}"
        )
