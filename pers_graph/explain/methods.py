"""The three methods behind one interface."""

from collections.abc import Callable, Sequence

from pers_graph.explain.core import cores
from pers_graph.explain.dense import dense_groups
from pers_graph.explain.graphs import Grouping, ListGraph, Scorer
from pers_graph.explain.rank import ranks

Method = Callable[[Sequence[ListGraph], Scorer], list[list[Grouping]]]
METHODS: dict[str, Method] = {"core": cores, "rank": ranks, "dense": dense_groups}
