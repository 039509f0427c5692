"""Makes a finished build the served one, and clears away the others."""

import shutil
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from pers_graph.edits.refresh import refresh
from pers_graph.errors import Conflict
from pers_graph.graph import builds
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.changes import Revisions, read_marked
from pers_graph.graph.connection import Graph, Runner
from pers_graph.models import BuildModels

CHANGES_A_TRANSACTION = 100  # places, and as many users


def switch_to(graph: Graph, model: BuildModels) -> None:
    """Replay what was written during the build. The pointer moves in the transaction that replays the last of it.

    Those places and users stay marked, since their new quotes and the ranker's trends wait for the next update.
    """
    replayed = Revisions({}, {})

    def replay(transaction: Runner) -> Revisions | None:
        builds.lock(transaction)
        waiting = read_marked(transaction).newer_than(replayed)
        batch = Revisions(*(dict(islice(side.items(), CHANGES_A_TRANSACTION)) for side in waiting))
        refresh(transaction, model, list(batch.places), list(batch.users))
        if batch != waiting:
            return batch
        if not transaction.write("build/switch", id=model.id):
            raise Conflict("The graph was replaced during this build, as by a restore. Run `pers build` again.")
        return None

    while (batch := graph.transaction(replay)) is not None:
        replayed.places.update(batch.places)
        replayed.users.update(batch.users)


def clear_others(graph: Graph, folder: Path, aspects: Sequence[str]) -> None:
    """Remove the edges, files and projections of earlier builds, finished or killed."""
    others = builds.unserved(graph)
    GdsAlgorithms(graph, BUILD_PROJECTIONS).sweep()
    for build in others:
        # Only this graph's builds: the home may also hold those of another server.
        shutil.rmtree(folder / Path(build).name, ignore_errors=True)
    builds.clear_unserved(graph, aspects)
