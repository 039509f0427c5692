"""The aspect-place graph of one list, and the interface that scores such graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pers_graph.aspects.claims import is_linked
from pers_graph.aspects.config import Linking
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.reasons import Tastes

Shingle = tuple[str, ...]
TIE_DIGITS = 8


@dataclass(frozen=True)
class ListGraph:
    """Places are numbered by their position in the list."""

    links: dict[str, dict[int, int]]  # aspect (in order of name) -> place -> mentions
    categories: list[list[str]]  # of each place
    tastes: Tastes


class Grouping(NamedTuple):
    aspects: Shingle
    places: list[int]


class GraphAlgorithms(Protocol):
    """The graph algorithms, each on a batch of small graphs. Only the order and ratios of scores mean anything."""

    def hits(self, graphs: Sequence[list[list[int]]]) -> list[tuple[list[float], list[float]]]:
        """A graph lists each hub's authorities. Returns the hubs' scores, and each authority's by its number."""

    def pagerank(self, graphs: Sequence[list[dict[int, float]]], damping: float, steps: int) -> list[list[float]]:
        """A graph gives each node's neighbours and weights, symmetrically. Returns each node's score."""

    def shingles(
        self, sides: Sequence[list[dict[str, float]]], totals: dict[str, float] | None = None
    ) -> list[list[list[tuple[Shingle, float]]]]:
        """A side gives each node's weight for each aspect. Returns each node's best shingles, with similarities."""


def list_graph(places: Sequence[PlaceEvidence], tastes: Tastes, linking: Linking) -> ListGraph:
    links: dict[str, dict[int, int]] = {}
    for number, place in enumerate(places):
        for evidence in place.aspects:
            if is_linked(evidence, linking):
                links.setdefault(evidence.aspect, {})[number] = evidence.positive + evidence.negative
    return ListGraph(dict(sorted(links.items())), [each.place.categories for each in places], tastes)


def best_first(nodes: Sequence[int], scores: Sequence[float]) -> list[int]:
    """By falling score. Scores equal but for rounding keep the order of their numbers, on every algorithms."""
    top = max(scores[node] for node in nodes) or 1
    return sorted(nodes, key=lambda node: (-round(scores[node] / top, TIE_DIGITS), node))
