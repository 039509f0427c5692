"""Runs an update, or a full build in its place when the models are due."""

from pers_graph.build.due import BuildDue
from pers_graph.build.plan import BuildOptions
from pers_graph.build.update import update
from pers_graph.bulk import seldom_collecting
from pers_graph.graph.connection import Graph
from pers_graph.graph.lease import UPDATE, lease
from pers_graph.progress import Progress
from pers_graph.results import UpdateSummary
from pers_graph.settings import Settings


def update_or_build(settings: Settings, graph: Graph, progress: Progress) -> UpdateSummary:
    try:
        with lease(graph, UPDATE), seldom_collecting():
            return update(settings, graph, progress)
    except BuildDue as due:
        reason = str(due)

    from pers_graph.build.pipeline import build

    progress.note(f"Running a full build. {reason}")
    built = build(settings, graph, BuildOptions(), progress)
    return UpdateSummary(build=built.build, seconds=built.seconds, full_build=built, reason=reason)
