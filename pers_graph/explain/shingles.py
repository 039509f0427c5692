"""PERS-Dense (Baral and Li 2017): a user and places joined on shared shingles, which are sets of aspects."""

from collections.abc import Sequence
from itertools import product

from pers_graph.explain.graphs import GraphAlgorithms, Grouping, ListGraph, Shingle, best_first
from pers_graph.explain.reasons import Tastes

Shingled = list[tuple[Shingle, float]]


def cluster_id(shingle: Shingle) -> str:
    return "+".join(shingle)


def user_weights(tastes: Tastes) -> dict[str, float]:
    """By lift, since by count nearly everyone's shingles would be the same."""
    return {aspect: taste.lift for aspect, taste in tastes.items()}


def dense_groups(graphs: Sequence[ListGraph], algorithms: GraphAlgorithms) -> list[list[Grouping]]:
    sides: list[list[dict[str, float]]] = []
    for graph in graphs:
        places: list[dict[str, float]] = [{} for _ in graph.categories]
        for aspect, linked in graph.links.items():
            for place, mentions in linked.items():
                places[place][aspect] = mentions
        sides += [[user_weights(graph.tastes)], places]
    shingled = algorithms.shingles(sides)
    return [_join(user, places) for (user,), places in zip(shingled[::2], shingled[1::2], strict=True)]


def _join(user: Shingled, places: list[Shingled]) -> list[Grouping]:
    """A group's density is the sum, over its places, of their similarity to the shingle times the user's."""
    holders: dict[Shingle, list[float]] = {}
    for place, shingles in enumerate(places):
        for shingle, strength in _shared(user, shingles).items():
            holders.setdefault(shingle, [0.0] * len(places))[place] = strength
    groups = [
        Grouping(shingle, best_first([place for place, strength in enumerate(strengths) if strength], strengths))
        for shingle, strengths in sorted(holders.items())
    ]
    density = [sum(holders[group.aspects]) for group in groups]
    return [groups[index] for index in best_first(range(len(groups)), density)] if groups else []


def _shared(user: Shingled, place: Shingled) -> dict[Shingle, float]:
    """The shingles that both hold or, failing that, the longest parts of them. A user with none shares them all."""
    if not user:
        return dict(place)
    shared: dict[Shingle, float] = {}
    for (mine, to_me), (theirs, to_them) in product(user, place):
        if common := tuple(aspect for aspect in theirs if aspect in mine):
            shared[common] = max(shared.get(common, 0), to_me * to_them)
    longest = max(map(len, shared), default=0)
    return {shingle: strength for shingle, strength in shared.items() if len(shingle) == longest}
