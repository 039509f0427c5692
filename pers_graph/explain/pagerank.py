"""PERS-Rank (Baral and Li 2017): weighted PageRank over places and aspects."""

from collections.abc import Sequence

from pers_graph.explain.graphs import GraphAlgorithms, Grouping, ListGraph, best_first


def neighbours(graph: ListGraph) -> list[dict[int, int]]:
    """Places, then aspects. Mentions weigh an aspect's edges; places that share a category have a unit edge."""
    kinds = [set(categories) for categories in graph.categories]
    nodes = [
        {other: 1 for other, theirs in enumerate(kinds) if other != place and not mine.isdisjoint(theirs)}
        for place, mine in enumerate(kinds)
    ]
    for places in graph.links.values():
        for place, mentions in places.items():
            nodes[place][len(nodes)] = mentions
        nodes.append(places)
    return nodes


def ranks(graphs: Sequence[ListGraph], algorithms: GraphAlgorithms) -> list[list[Grouping]]:
    linked = [graph for graph in graphs if graph.links]
    scores = iter(algorithms.pagerank([neighbours(graph) for graph in linked]))
    return [_groups(graph, next(scores)) if graph.links else [] for graph in graphs]


def _groups(graph: ListGraph, scores: list[float]) -> list[Grouping]:
    aspects = dict(enumerate(graph.links, start=len(graph.categories)))
    return [
        Grouping((aspects[node],), best_first(list(graph.links[aspects[node]]), scores))
        for node in best_first(list(aspects), scores)
    ]
