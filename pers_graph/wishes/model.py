"""The part of a build that answers wishes."""

from pathlib import Path

from pers_graph import artifacts
from pers_graph.wishes.index import WishIndex
from pers_graph.wishes.meanings import Meanings

MEANINGS = "meanings"  # the root of their files


class WishModel:
    def __init__(self, folder: Path) -> None:
        self.folder, self.index, self.meanings = folder, WishIndex(folder), artifacts.load(Meanings, folder, MEANINGS)
        # For a place that has had reviews withdrawn: the graph's counts when that was looked into, and which have gone.
        self.erased: dict[int, tuple[tuple[int, int], list[int]]] = {}
