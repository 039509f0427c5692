"""The three methods behind one interface."""

from collections.abc import Callable, Sequence

from pers_graph.explain.graphs import GraphAlgorithms, Grouping, ListGraph
from pers_graph.explain.hits import cores
from pers_graph.explain.pagerank import ranks
from pers_graph.explain.shingles import dense_groups

Method = Callable[[Sequence[ListGraph], GraphAlgorithms], list[list[Grouping]]]
METHODS: dict[str, Method] = {"core": cores, "rank": ranks, "dense": dense_groups}
