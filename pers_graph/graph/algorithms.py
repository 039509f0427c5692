"""HITS, PageRank and shingles on batches of small graphs: in plain Cypher for requests, in GDS for builds."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import Any

from pers_graph.graph.connection import Graph, Runner

HITS_ITERATIONS = 33  # what explain/hits.cypher makes
EDGES_A_MESSAGE = 10_000  # so that no one query of a large batch comes near its deadline
SHINGLES_KEPT = 5
BUILD_PROJECTIONS, EVALUATION_PROJECTIONS = "pers-build-", "pers-evaluate-"


class CypherAlgorithms:
    """One round trip for all but large batches, with nothing to set up."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def hits(self, graphs: Sequence[list[list[int]]]) -> list[tuple[list[float], list[float]]]:
        both_ways = ((hubs, _hubs_by_authority(hubs)) for hubs in graphs)
        return [(hubs, authorities) for hubs, authorities in self._run("explain/hits", graphs, both_ways)]

    def pagerank(self, graphs: Sequence[list[dict[int, float]]], damping: float, steps: int) -> list[list[float]]:
        pairs = ([list(edges.items()) for edges in nodes] for nodes in graphs)
        return self._run("explain/pagerank", graphs, pairs, damping=damping, steps=steps)

    def shingles(
        self, sides: Sequence[list[dict[str, float]]], totals: dict[str, float] | None = None
    ) -> list[list[list[tuple[tuple[str, ...], float]]]]:
        weighed = (_shares(nodes, totals or {}) for nodes in sides)
        found = self._run("explain/shingles", sides, weighed, keep=SHINGLES_KEPT)
        return [[[(tuple(aspects), similarity) for aspects, similarity in node] for node in side] for side in found]

    def _run(self, query: str, graphs: Sequence[Sequence[Sized]], encoded: Iterable[Any], **options: Any) -> list[Any]:
        """Send the graphs in their encoded form, a few at a time. Returns a result for each."""
        results, message, edges = [], [], 0
        for number, (nodes, each) in enumerate(zip(graphs, encoded, strict=True), start=1):
            message.append(each)
            edges += sum(map(len, nodes))
            if edges >= EDGES_A_MESSAGE or number == len(graphs):
                results += self._runner.read(query, graphs=message, **options)[0][0]
                message, edges = [], 0
        return results


def _hubs_by_authority(hubs: list[list[int]]) -> list[list[int]]:
    authorities: list[list[int]] = [[] for _ in range(1 + max(map(max, hubs)))]
    for hub, linked in enumerate(hubs):
        for authority in linked:
            authorities[authority].append(hub)
    return authorities


def _shares(nodes: list[dict[str, float]], totals: dict[str, float]) -> list[list[tuple[str, float, float]]]:
    """For each aspect of each node: its share of the node's weight, and those shares summed over the side."""
    shares = []
    summed: defaultdict[str, float] = defaultdict(float)
    for node in nodes:
        whole = sum(node.values()) or 1
        shares.append({aspect: weight / whole for aspect, weight in sorted(node.items())})
        for aspect, share in shares[-1].items():
            summed[aspect] += share
    summed.update(totals)
    return [[(aspect, share, summed[aspect]) for aspect, share in node.items()] for node in shares]


class GdsAlgorithms(CypherAlgorithms):
    """Projects a whole batch as one graph of separate components. GDS has no procedure for shingles."""

    def __init__(self, graph: Graph, prefix: str = EVALUATION_PROJECTIONS) -> None:
        super().__init__(graph)
        self._graph, self._prefix = graph, prefix

    def hits(self, graphs: Sequence[list[list[int]]]) -> list[tuple[list[float], list[float]]]:
        nodes = [
            [{len(hubs) + authority: 1.0 for authority in hub} for hub in hubs] + [{}] * (1 + max(map(max, hubs)))
            for hubs in graphs
        ]
        scores = self._scores(nodes, "explain/gds_hits", iterations=HITS_ITERATIONS)
        return [(each[: len(hubs)], each[len(hubs) :]) for hubs, each in zip(graphs, scores, strict=True)]

    def pagerank(self, graphs: Sequence[list[dict[int, float]]], damping: float, steps: int) -> list[list[float]]:
        return self._scores(graphs, "explain/gds_pagerank", 1 - damping, damping=damping, steps=steps)

    def similar_sets(self, sets: Sequence[Sequence[int]], keep: int) -> list[tuple[int, int, float]]:
        """For each set, the `keep` others with the highest Jaccard similarity, by their numbers."""
        edges = [(number, len(sets) + member, 1) for number, members in enumerate(sets) for member in members]
        if not edges:
            return []
        with self._projection(edges) as name:
            return [(a, b, score) for a, b, score in self._graph.read("explain/gds_similarity", name=name, keep=keep)]

    def sweep(self, name: str | None = None) -> None:
        """Drop a projection, or all with this object's prefix that a killed process left in the server's memory."""
        self._graph.read("explain/gds_drop", prefix=name or self._prefix)

    def _scores(
        self, graphs: Sequence[list[dict[int, float]]], query: str, isolated: float = 0.0, **options: float
    ) -> list[list[float]]:
        starts = [0, *accumulate(map(len, graphs))]
        edges = [
            (start + node, start + other, weight)
            for start, nodes in zip(starts, graphs, strict=False)
            for node, neighbours in enumerate(nodes)
            for other, weight in neighbours.items()
        ]
        scores = [isolated] * starts[-1]
        if edges:
            with self._projection(edges) as name:
                for node, score in zip(*self._graph.read(query, name=name, **options)[0], strict=True):
                    scores[node] = score
        return [scores[start:end] for start, end in pairwise(starts)]

    @contextmanager
    def _projection(self, edges: Sequence[tuple[int, int, float]]) -> Iterator[str]:
        name = f"{self._prefix}{uuid.uuid4().hex}"
        sources, targets, weights = zip(*edges, strict=True)
        try:
            self._graph.read("explain/gds_project", name=name, sources=sources, targets=targets, weights=weights)
            yield name
        finally:
            self.sweep(name)
