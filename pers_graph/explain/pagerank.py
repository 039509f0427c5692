"""PERS-Rank (Baral and Li 2017): weighted PageRank over places and aspects."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pers_graph.explain.graphs import GraphAlgorithms, Grouping, ListGraph, best_first

DAMPING = 0.85
STEPS = 60
# A list's edges grow with the square of its places. For a longer list than this, sending them to Neo4j would take far
# more time and memory than to score them here.
LONGEST_SENT = 20


def adjacency(graph: ListGraph) -> NDArray[np.float64]:
    """Places, then aspects. Mentions weigh an aspect's edges; places that share a category have a unit edge."""
    places = len(graph.categories)
    columns: dict[str, int] = {}
    held = [[columns.setdefault(name, len(columns)) for name in categories] for categories in graph.categories]
    membership = np.zeros((places, len(columns)), np.float32)
    for place, categories in enumerate(held):
        membership[place, categories] = 1
    nodes = places + len(graph.links)
    weights = np.zeros((nodes, nodes))
    weights[:places, :places] = membership @ membership.T > 0
    np.fill_diagonal(weights, 0)
    for aspect, mentions in enumerate(graph.links.values(), start=places):
        weights[aspect, list(mentions)] = weights[list(mentions), aspect] = list(mentions.values())
    return weights


def neighbours(graph: ListGraph) -> list[dict[int, float]]:
    return [{other: weight for other, weight in enumerate(row) if weight} for row in adjacency(graph).tolist()]


def pagerank(weights: NDArray[np.float64]) -> list[float]:
    """The same steps as `GraphAlgorithms.pagerank` takes."""
    outgoing = weights.sum(axis=1)
    outgoing[outgoing == 0] = 1  # A node with no edge passes nothing on.
    scores = np.full(len(weights), 1 - DAMPING)
    for _ in range(STEPS):
        scores = 1 - DAMPING + DAMPING * (weights @ (scores / outgoing))
    return list(scores.tolist())


def ranks(graphs: Sequence[ListGraph], algorithms: GraphAlgorithms) -> list[list[Grouping]]:
    sent = {
        index: neighbours(graph)
        for index, graph in enumerate(graphs)
        if graph.links and len(graph.categories) <= LONGEST_SENT
    }
    scores = dict(zip(sent, algorithms.pagerank(list(sent.values()), DAMPING, STEPS), strict=True))
    return [
        _groups(graph, scores.get(index) or pagerank(adjacency(graph))) if graph.links else []
        for index, graph in enumerate(graphs)
    ]


def _groups(graph: ListGraph, scores: list[float]) -> list[Grouping]:
    aspects = dict(enumerate(graph.links, start=len(graph.categories)))
    return [
        Grouping((aspects[node],), best_first(list(graph.links[aspects[node]]), scores))
        for node in best_first(list(aspects), scores)
    ]
