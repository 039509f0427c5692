"""PERS-Core (Baral and Li 2017): bipartite cores by HITS (Kleinberg 1999), peeled off one at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from pers_graph.explain.graphs import GraphAlgorithms, Grouping, ListGraph, best_first

Links = dict[str, list[int]]


def cores(graphs: Sequence[ListGraph], algorithms: GraphAlgorithms) -> list[list[Grouping]]:
    """A core is the strongest hub, an aspect, with its places by authority. Its edges then leave the graph."""
    found: list[list[Grouping]] = [[] for _ in graphs]
    left = [{aspect: list(places) for aspect, places in graph.links.items()} for graph in graphs]
    # For one list a round trip costs more than HITS does, so the likely later rounds are scored along with this one.
    rounds = None if len(graphs) == 1 else 1
    while asked := [(index, each) for index, links in enumerate(left) for each in islice(_residues(links), rounds)]:
        scores = algorithms.hits([list(links.values()) for _, links in asked])
        for (index, links), (hubs, authorities) in zip(asked, scores, strict=True):
            if links.keys() == left[index].keys():  # Otherwise the guess was wrong, and the round is asked again.
                aspect = list(links)[best_first(range(len(hubs)), hubs)[0]]
                found[index].append(Grouping((aspect,), best_first(left[index].pop(aspect), authorities)))
    for groups, links in zip(found, left, strict=True):  # A last aspect gives all its places the same authority.
        groups.extend(Grouping((aspect,), places) for aspect, places in links.items())
    return found


def _residues(links: Links) -> Iterator[Links]:
    """The graph, and then what is left of it if each round takes the aspect whose places have the most edges."""
    links = dict(links)
    while len(links) > 1:
        yield dict(links)
        degrees = Counter(chain.from_iterable(links.values()))
        del links[max(links, key=lambda aspect: sum(map(degrees.__getitem__, links[aspect])))]
