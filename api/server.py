"""Runs the service under gunicorn."""

import gc
import logging
import os
import shutil
import socket
import tempfile
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from threadpoolctl import threadpool_limits

from pers_graph.errors import Unavailable
from pers_graph.graph.deadlines import as_request
from pers_graph.localdb.reach import connect
from pers_graph.progress import Progress
from pers_graph.resources import cores
from pers_graph.settings import Settings

from .access import Access
from .settings import read_http_settings

MOST_DEFAULT_WORKERS = 8
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS")
OPTIONS = {
    "keepalive": 75,  # longer than a proxy keeps an idle connection
    "timeout": 120,
    "graceful_timeout": 10,
    "limit_request_line": 8190,
    "control_socket_disable": True,
}


class ErrorLog(Logger):  # type: ignore[misc]
    access_log_enabled = False  # The application logs requests.


class Master(BaseApplication):  # type: ignore[misc]
    """`load` runs in each worker, after the fork."""

    def __init__(self, load: Callable[[], object], options: dict[str, Any]) -> None:
        self.load, self._options = load, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)


def _free_address(host: str, port: int) -> str:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise Unavailable(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def serve(settings: Settings, host: str = "127.0.0.1", port: int = 8000, workers: int | None = None) -> None:
    """Takes this process over and ends it. Call it in a fresh one: polars' threads do not survive a fork."""
    http = read_http_settings()
    access, address = Access(settings, http, host), _free_address(host, port)
    graph = connect(settings, Progress(shown=True))
    graph.close()

    # The libraries read these once, on import. numpy came in with the Neo4j driver, and is limited in `load`.
    metrics = tempfile.mkdtemp(prefix="pers-metrics-")
    os.environ.update(dict.fromkeys(ONE_THREAD, "1"), PROMETHEUS_MULTIPROC_DIR=metrics)
    from pers_graph.client import Pers
    from pers_graph.ranking import ranker  # noqa: F401

    from .app import create_app, warm
    from .monitoring import LOGGING
    from .worker import Dispatcher, Worker

    gc.freeze()  # What is imported by now stays shared between the workers.

    def load() -> Dispatcher:
        threadpool_limits(1)
        pers = Pers(settings, graph.reopened())
        try:
            with as_request():
                warm(pers)
        except Unavailable as error:
            logging.getLogger("pers").warning("Not ready: %s", error)
        return Dispatcher(create_app(pers, access, http.access_log))

    banner = f"PERS is at http://{address}/ and its API at http://{address}/docs. Ctrl-C stops it."
    options = {
        "bind": address,
        "workers": workers or min(cores(), MOST_DEFAULT_WORKERS),
        "worker_class": Worker,
        "logger_class": ErrorLog,
        "logconfig_dict": LOGGING,
        "when_ready": lambda _: print(banner, flush=True),
        "on_exit": lambda _: shutil.rmtree(metrics),
    }
    Master(load, OPTIONS | options).run()
