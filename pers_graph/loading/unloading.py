"""Removes one source from the graph, in small transactions, so that running a killed unload again finishes it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from pers_graph.errors import Conflict, NotFound
from pers_graph.graph.changes import outdate_lists
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.history import API_SOURCE, add_to_history
from pers_graph.graph.place_changes import note_all_changed
from pers_graph.graph.values import Record
from pers_graph.loading.bolt import in_turn
from pers_graph.progress import Progress

NODES_A_TRANSACTION = {"reviews": 10_000, "tips": 10_000, "places": 200, "users": 2000}
EDGES_A_TRANSACTION = 5000  # of events
LABELS = {"reviews": "Review", "tips": "Tip", "places": "Place", "users": "User"}
TEXTS = ("reviews", "tips")


def remove_source(graph: Graph, source: str, with_attached: bool, progress: Progress) -> dict[str, int]:
    held: dict[str, Counter[str]] = {}
    for name, kind, count in (*graph.read("load/sources"), *graph.read("load/event_sources")):
        held.setdefault(name, Counter())[kind] = count
    if source not in held:
        raise NotFound(f"The graph holds no source named {source!r}. It holds: {', '.join(sorted(held)) or 'none'}.")
    if not with_attached:
        _refuse_if_attached(graph, source, with_events=True)
    in_turn(graph, partial(add_to_history, unloads=1))
    removed = dict.fromkeys(NODES_A_TRANSACTION, 0)
    if events := sum(_remove(graph, "events", source, graph.stream("load/source_events", source=source))):
        removed["events"] = events
    for other, _ in graph.read("load/attached", source=source) if with_attached else ():
        for kind in TEXTS:
            nodes = graph.stream("load/attached_nodes", source=source, other=other, label=LABELS[kind])
            removed[kind] += sum(_remove(graph, kind, other, nodes))
    for kind in NODES_A_TRANSACTION:
        with progress.stage(f"Removing {kind}", held[source][kind]) as advance:
            nodes = graph.stream("load/source_nodes", source=source, label=LABELS[kind])
            for count in _remove(graph, kind, source, nodes):
                removed[kind] += count
                advance(count)
        if kind == "places":
            graph.write("load/remove_unused_categories")
            in_turn(graph, note_all_changed)
            # A review may have come through the API meanwhile. A late event goes with its place, or on a busy
            # service no unload could ever finish.
            _refuse_if_attached(graph, source, with_events=False)
    return removed


def _remove(graph: Graph, kind: str, source: str, records: Iterator[Record]) -> Iterator[int]:
    """Yields how many each transaction removed."""

    def remove(nodes: list[str], transaction: Runner) -> int:
        query = "load/remove_texts" if kind in TEXTS else f"load/remove_{kind}"
        count = int(transaction.write(query, nodes=nodes, source=source)[0][0])
        outdate_lists(transaction)
        if kind == "reviews":
            add_to_history(transaction, turnover=count)
        return count

    while nodes := [record[0] for record in islice(records, NODES_A_TRANSACTION.get(kind, EDGES_A_TRANSACTION))]:
        yield in_turn(graph, partial(remove, nodes))


def _refuse_if_attached(graph: Graph, source: str, with_events: bool) -> None:
    attached = {"reviews or tips": graph.read("load/attached", source=source)}
    if with_events:
        attached["events"] = graph.read("load/attached_events", source=source)
    if losses := [
        f"{what} of other origin, which would be lost: {_origins(by)}" for what, by in attached.items() if by
    ]:
        raise Conflict(
            f"The places of {source!r} have {'. They also have '.join(losses)}. "
            f"To remove just those too, run: pers unload {source} --with-attached. "
            "To update the source instead, load it again, which keeps them."
        )


def _origins(counts: list[Record]) -> str:
    return " and ".join(
        f"{count:,} from {'the API' if other == API_SOURCE else repr(other)}" for other, count in counts
    )
