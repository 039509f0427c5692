"""HITS, PageRank and shingles on batches of small graphs: in plain Cypher for requests, in GDS for builds."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise

from pers_graph.graph.connection import Graph, Runner

HITS_ITERATIONS = 33  # what explain/hits.cypher makes
DAMPING = 0.85
PAGERANK_STEPS = 60
SHINGLES_KEPT = 5
BUILD_PROJECTIONS, LIVE_PROJECTIONS = "pers-build-", "pers-live-"


class CypherScorer:
    """One round trip a batch, with nothing to set up."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def hits(self, graphs: Sequence[list[list[int]]]) -> list[tuple[list[float], list[float]]]:
        return [(hubs, authorities) for hubs, authorities in self._runner.read("explain/hits", graphs=graphs)[0][0]]

    def pagerank(self, graphs: Sequence[list[dict[int, int]]]) -> list[list[float]]:
        pairs = [[list(edges.items()) for edges in nodes] for nodes in graphs]
        return list(self._runner.read("explain/pagerank", graphs=pairs, damping=DAMPING, steps=PAGERANK_STEPS)[0][0])

    def shingles(
        self, sides: Sequence[list[dict[str, float]]], totals: dict[str, float] | None = None
    ) -> list[list[list[tuple[tuple[str, ...], float]]]]:
        pairs = [[sorted(node.items()) for node in nodes] for nodes in sides]
        found = self._runner.read("explain/shingles", sides=pairs, totals=totals or {}, keep=SHINGLES_KEPT)[0][0]
        return [[[(tuple(aspects), similarity) for aspects, similarity in node] for node in side] for side in found]


class GdsScorer(CypherScorer):
    """Projects a whole batch as one graph of separate components. GDS has no procedure for shingles."""

    def __init__(self, graph: Graph, prefix: str = LIVE_PROJECTIONS) -> None:
        super().__init__(graph)
        self._graph, self._prefix = graph, prefix

    def hits(self, graphs: Sequence[list[list[int]]]) -> list[tuple[list[float], list[float]]]:
        nodes = [
            [{len(hubs) + authority: 1 for authority in hub} for hub in hubs] + [{}] * (1 + max(map(max, hubs)))
            for hubs in graphs
        ]
        scores = self._scores(nodes, "explain/gds_hits", iterations=HITS_ITERATIONS)
        return [(each[: len(hubs)], each[len(hubs) :]) for hubs, each in zip(graphs, scores, strict=True)]

    def pagerank(self, graphs: Sequence[list[dict[int, int]]]) -> list[list[float]]:
        return self._scores(graphs, "explain/gds_pagerank", 1 - DAMPING, damping=DAMPING, steps=PAGERANK_STEPS)

    def similar_sets(self, sets: Sequence[Sequence[int]], keep: int) -> list[tuple[int, int, float]]:
        """For each set, the `keep` others with the highest Jaccard similarity, by their numbers."""
        edges = [(number, len(sets) + member, 1) for number, members in enumerate(sets) for member in members]
        if not edges:
            return []
        with self._projection(edges) as name:
            return [(a, b, score) for a, b, score in self._graph.read("explain/gds_similarity", name=name, keep=keep)]

    def sweep(self, name: str | None = None) -> None:
        """Drop a projection, or all with this scorer's prefix that a killed process left in the server's memory."""
        self._graph.read("explain/gds_drop", prefix=name or self._prefix)

    def _scores(
        self, graphs: Sequence[list[dict[int, int]]], query: str, isolated: float = 0.0, **options: float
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
    def _projection(self, edges: list[tuple[int, int, int]]) -> Iterator[str]:
        name = f"{self._prefix}{uuid.uuid4().hex}"
        sources, targets, weights = zip(*edges, strict=True)
        try:
            self._graph.read("explain/gds_project", name=name, sources=sources, targets=targets, weights=weights)
            yield name
        finally:
            self.sweep(name)
