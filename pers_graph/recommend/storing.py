"""Makes users' default lists, groups them by all three methods, and stores them as RECOMMENDED edges."""

import threading
from collections.abc import Sequence

from pers_graph.errors import BadInput, unknown
from pers_graph.explain.graphs import GraphAlgorithms
from pers_graph.explain.methods import METHODS
from pers_graph.graph.algorithms import CypherAlgorithms
from pers_graph.graph.builds import Superseded
from pers_graph.graph.changes import read_epoch
from pers_graph.graph.connection import Graph
from pers_graph.models import BuildModels, ModelCache
from pers_graph.recommend.lists import Lister, Rank, Subject
from pers_graph.recommend.options import ListOptions
from pers_graph.recommend.reads import read_people
from pers_graph.recommend.retrying import consistent
from pers_graph.recommend.stored import to_edges

USERS_A_BATCH = 1000


class ListWriter:
    """Several threads may share one."""

    def __init__(self, graph: Graph, model: BuildModels, algorithms: GraphAlgorithms, rank: Rank | None = None) -> None:
        self._graph, self._model, self._algorithms, self._rank = graph, model, algorithms, rank
        self._writing = threading.Lock()  # Two writers would deadlock on popular places.
        self._ranking = threading.Lock()  # Two rankers would pass the interpreter back and forth at each small array.

    def store(self, user_ids: Sequence[str]) -> None:
        """Each list notes the epoch and its user's revision as they were first, so a change meanwhile outdates it."""
        graph, model = self._graph, self._model
        epoch = read_epoch(graph)
        people = read_people(graph, user_ids, model.id)[1].values()
        subjects = [Subject.of(person, model) for person in people]
        revisions = {person.user_id: person.revision for person in people if person.revision}
        lister = Lister(graph, model, ListOptions())
        with self._ranking:
            lists = lister.rank(subjects, self._rank)
        groupings = {method: lister.group(subjects, lists, method, self._algorithms) for method in METHODS}
        rows = [
            (answer.user_id, to_edges(answer, lists[index], {method: own[index] for method, own in groupings.items()}))
            for index, answer in enumerate(lister.explain(subjects, lists, groupings["core"]))
        ]
        with self._writing:
            found = graph.write("build/write_recommended", build=model.id, rows=rows, revisions=revisions, epoch=epoch)
        if rows and not found[0][0]:
            raise Superseded


def store_lists(graph: Graph, models: ModelCache, user_ids: Sequence[str]) -> None:
    """For the served build. If a user is unknown, no list is stored."""
    if isinstance(user_ids, str):
        raise BadInput("store_lists takes a list of ids, not one string.")
    distinct = sorted(set(user_ids))
    for (missing,) in graph.read("serve/unknown_users", ids=distinct):
        raise unknown("user", missing)

    @consistent
    def store(batch: Sequence[str]) -> None:
        ListWriter(graph, models.served(graph), CypherAlgorithms(graph)).store(batch)

    for first in range(0, len(distinct), USERS_A_BATCH):
        store(distinct[first : first + USERS_A_BATCH])
