"""gunicorn's master and workers. Run this in a process that has not yet loaded polars."""

import gc
import logging
import os
import pickle
import shutil
import sys
import tempfile
from typing import TYPE_CHECKING, Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from threadpoolctl import threadpool_limits

from pers_graph.errors import Unavailable
from pers_graph.graph.connection import Graph, reach
from pers_graph.graph.server import LocalServer

from .server import Plan

if TYPE_CHECKING:
    from flask import Flask

# Threads, so that a browser's idle connection or a slow write does not hold up a whole worker.
THREADS = 4
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS")


class ErrorLog(Logger):  # type: ignore[misc]
    def access(self, *_: object) -> None:
        """The application logs requests."""


class Master(BaseApplication):  # type: ignore[misc]
    def __init__(self, plan: Plan, options: dict[str, Any]) -> None:
        self._plan, self._options = plan, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> "Flask":
        """Runs in each worker, after the fork. It starts nothing, so it also works while Neo4j is away."""
        from pers_graph.service.pers import Pers

        from .app import create_app, warm

        threadpool_limits(1)  # The Neo4j driver loads numpy before ONE_THREAD is set.
        plan, local = self._plan, LocalServer(self._plan.settings)
        if plan.settings.neo4j_uri:
            graph = reach(plan.settings)
        else:
            graph = Graph(plan.neo4j_uri, "neo4j", local.password(), "neo4j", local)
        pers = Pers(plan.settings, graph)
        try:
            warm(pers)
        except Unavailable as error:
            logging.getLogger("pers").warning("Not ready: %s", error)
        return create_app(pers, plan.access, plan.access_log)


def run(plan: Plan) -> None:
    """Ends this process when the service stops."""
    metrics = tempfile.mkdtemp(prefix="pers-metrics-")
    # The libraries read these once, on import.
    os.environ.update(dict.fromkeys(ONE_THREAD, "1"), PROMETHEUS_MULTIPROC_DIR=metrics)
    from pers_graph.ranking import ranker  # noqa: F401

    from . import app, monitoring  # noqa: F401

    gc.freeze()  # What is imported by now stays shared between the workers.
    banner = f"PERS is at http://{plan.address}/ and its API at http://{plan.address}/docs. Ctrl-C stops it."
    options = {
        "bind": plan.address,
        "workers": plan.workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "keepalive": 75,  # longer than a proxy keeps an idle connection
        "timeout": 120,
        "graceful_timeout": 10,
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "logger_class": ErrorLog,
        "logconfig_dict": monitoring.LOGGING,
        "when_ready": lambda _: print(banner, flush=True),
        "on_exit": lambda _: shutil.rmtree(metrics),
    }
    Master(plan, options).run()


if __name__ == "__main__":
    run(pickle.load(sys.stdin.buffer))
