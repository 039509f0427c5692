"""PERS-Core (Baral and Li 2017): bipartite cores by HITS (Kleinberg 1999), peeled off one at a time."""

from collections.abc import Sequence

from pers_graph.explain.graphs import Grouping, ListGraph, Scorer, best_first


def cores(graphs: Sequence[ListGraph], scorer: Scorer) -> list[list[Grouping]]:
    """A core is the strongest hub, an aspect, with its places by authority. Its edges then leave the graph."""
    found: list[list[Grouping]] = [[] for _ in graphs]
    left = [{aspect: list(places) for aspect, places in graph.links.items()} for graph in graphs]
    while contested := [index for index, links in enumerate(left) if len(links) > 1]:
        scores = scorer.hits([list(left[index].values()) for index in contested])
        for index, (hubs, authorities) in zip(contested, scores, strict=True):
            aspect = list(left[index])[best_first(range(len(hubs)), hubs)[0]]
            found[index].append(Grouping((aspect,), best_first(left[index].pop(aspect), authorities)))
    for groups, links in zip(found, left, strict=True):  # A last aspect gives all its places the same authority.
        groups.extend(Grouping((aspect,), places) for aspect, places in links.items())
    return found
