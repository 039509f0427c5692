"""Makes a finished build the served one, and clears away the others."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pers_graph.edits.refresh import refresh
from pers_graph.errors import Conflict
from pers_graph.graph import builds
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.connection import Graph, Runner
from pers_graph.models import BuildModels

CHANGES_A_TRANSACTION = 200


def switch_to(graph: Graph, model: BuildModels) -> None:
    """Replay what was written during the build. The pointer moves in the transaction that replays the last of it."""

    def replay(transaction: Runner) -> bool:
        builds.lock(transaction)
        ((places, users),) = transaction.write("build/take_changes", limit=CHANGES_A_TRANSACTION)
        if places or users:
            refresh(transaction, model, places, users)
        finished = len(places) + len(users) < CHANGES_A_TRANSACTION
        if finished and not transaction.write("build/switch", id=model.id):
            raise Conflict("The graph was replaced during this build, as by a restore. Run `pers build` again.")
        return finished

    while not graph.transaction(replay):
        pass


def clear_others(graph: Graph, folder: Path, aspects: Sequence[str]) -> None:
    """Remove the edges, files and projections of earlier builds, finished or killed."""
    others = builds.unserved(graph)
    GdsAlgorithms(graph, BUILD_PROJECTIONS).sweep()
    for build in others:
        # Only this graph's builds: the home may also hold those of another server.
        shutil.rmtree(folder / Path(build).name, ignore_errors=True)
    builds.clear_unserved(graph, aspects)
