"""Stores the default lists of a build's many users, grouped in GDS."""

from collections.abc import Sequence
from functools import partial

from pers_graph.build.workers import Workers
from pers_graph.bulk import in_background
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.connection import Graph
from pers_graph.models import BuildModels
from pers_graph.progress import Advance
from pers_graph.recommend.storing import USERS_A_BATCH, ListWriter

BATCHES_AT_ONCE = 3  # One is in Python while the others are in Neo4j.


def store_lists(graph: Graph, model: BuildModels, user_ids: Sequence[str], workers: Workers, advance: Advance) -> None:
    writer = ListWriter(graph, model, GdsAlgorithms(graph, BUILD_PROJECTIONS), partial(workers.rank, model))

    def store(batch: Sequence[str]) -> None:
        writer.store(batch)
        advance(len(batch))

    with in_background(BATCHES_AT_ONCE) as start:
        for first in range(0, len(user_ids), USERS_A_BATCH):
            start(partial(store, user_ids[first : first + USERS_A_BATCH]))
