"""PERS-Dense (Baral and Li 2017): a user and places joined on shared shingles, which are sets of aspects."""

from collections.abc import Sequence

from pers_graph.explain.graphs import Grouping, ListGraph, Scorer, Shingle, best_first
from pers_graph.explain.reasons import Tastes

Shingled = list[tuple[Shingle, float]]


def cluster_id(shingle: Shingle) -> str:
    return "+".join(shingle)


def user_weights(tastes: Tastes) -> dict[str, float]:
    """By lift, since by count nearly everyone's shingles would be the same."""
    return {aspect: taste.lift for aspect, taste in tastes.items()}


def dense_groups(graphs: Sequence[ListGraph], scorer: Scorer) -> list[list[Grouping]]:
    sides: list[list[dict[str, float]]] = []
    for graph in graphs:
        places: list[dict[str, float]] = [{} for _ in graph.categories]
        for aspect, linked in graph.links.items():
            for place, mentions in linked.items():
                places[place][aspect] = mentions
        sides += [[user_weights(graph.tastes)], places]
    shingled = scorer.shingles(sides)
    return [_join(user, places) for (user,), places in zip(shingled[::2], shingled[1::2], strict=True)]


def _join(user: Shingled, places: list[Shingled]) -> list[Grouping]:
    """A shorter shingle is shared with any that holds it. Someone with no known tastes shares them all."""
    holders: dict[Shingle, dict[int, float]] = {}
    for place, shingles in enumerate(places):
        for shingle, similarity in shingles:
            holders.setdefault(shingle, {})[place] = similarity
    groups, density = [], []
    for shingle, members in sorted(holders.items()):
        own = set(shingle)
        shared = [similarity for theirs, similarity in user if own <= set(theirs) or own >= set(theirs)]
        if shared or not user:
            similarities = [members.get(place, 0.0) for place in range(len(places))]
            groups.append(Grouping(shingle, best_first(list(members), similarities)))
            density.append(max(shared, default=1.0) * sum(similarities))
    return [groups[index] for index in best_first(range(len(groups)), density)] if groups else []
