"""Makes the default list of many users, groups it by all three methods in GDS, and stores it."""

import threading
from collections.abc import Sequence
from functools import partial

from pers_graph.build.workers import Workers
from pers_graph.bulk import in_background
from pers_graph.explain.methods import METHODS
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.connection import Graph
from pers_graph.models import BuildModels
from pers_graph.progress import Advance
from pers_graph.recommend.lists import Lister, Subject
from pers_graph.recommend.options import ListOptions
from pers_graph.recommend.reads import read_people
from pers_graph.recommend.stored import to_edges

USERS_A_BATCH = 1000
BATCHES_AT_ONCE = 3  # One is in Python while the others are in Neo4j.


def store_lists(graph: Graph, model: BuildModels, user_ids: Sequence[str], workers: Workers, advance: Advance) -> None:
    writing = threading.Lock()  # Two writers would deadlock on popular places.
    ranking = threading.Lock()  # Two rankers would pass the interpreter back and forth at each small array.

    def store(batch: Sequence[str]) -> None:
        people = read_people(graph, batch, model.id)[1].values()
        subjects = [Subject.of(person, model) for person in people]
        revisions = {person.user_id: person.revision for person in people if person.revision}
        lister, scorer = Lister(graph, model, ListOptions()), GdsAlgorithms(graph, BUILD_PROJECTIONS)
        with ranking:
            lists = lister.rank(subjects, partial(workers.rank, model))
        groupings = {method: lister.group(subjects, lists, method, scorer) for method in METHODS}
        rows = [
            (answer.user_id, to_edges(answer, {method: groups[index] for method, groups in groupings.items()}))
            for index, answer in enumerate(lister.explain(subjects, lists, groupings["core"]))
        ]
        with writing:
            graph.write("build/write_recommended", rows=rows, revisions=revisions)
        advance(len(batch))

    with in_background(BATCHES_AT_ONCE) as start:
        for first in range(0, len(user_ids), USERS_A_BATCH):
            start(partial(store, user_ids[first : first + USERS_A_BATCH]))
