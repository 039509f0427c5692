"""Decides when an update must give way to a full build."""

import msgspec

from pers_graph.build.plan import why_retrain
from pers_graph.events import DAY_MS
from pers_graph.graph.changes import Status
from pers_graph.graph.connection import Runner
from pers_graph.graph.history import read_history
from pers_graph.models import BuildModels
from pers_graph.models.config import choose_config
from pers_graph.text.aspects import Aspect


class BuildDue(Exception):
    """Its message says why."""


def check_models(runner: Runner, served: BuildModels, status: Status) -> None:
    """Raises BuildDue, or NeedsBuild if their files cannot be used."""
    served.preload(writes=False)
    config = choose_config(None, served.record)
    if status.building:  # It has taken the marks of what changed.
        raise BuildDue("The last build did not finish.")
    if status.turnover and status.turnover >= config.build.rebuild_share * status.reviews_then:
        raise BuildDue(
            f"{status.turnover:,} reviews have come, gone or changed since the last build, "
            f"which had {status.reviews_then:,}."
        )
    days = (status.now - status.built_at) / DAY_MS
    if days >= config.build.rebuild_days and (status.marked or served.updates):
        raise BuildDue(f"The last build is {days:.1f} days old, and the data has changed since.")
    ((_, texts),) = runner.read("build/counts")
    aspects = msgspec.json.decode(served.record.aspects, type=list[Aspect])
    if reason := why_retrain(served, aspects, config, texts, read_history(runner)):
        raise BuildDue(f"The text model must be trained again. {reason}")
