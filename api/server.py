"""Checks that the service can start, and starts it."""

import os
import pickle
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass

from pers_graph.errors import PersError, Unavailable
from pers_graph.graph.connection import connect
from pers_graph.progress import Progress
from pers_graph.settings import Settings

from .access import Access
from .settings import read_http_settings

MOST_DEFAULT_WORKERS = 8


@dataclass(frozen=True)
class Plan:
    settings: Settings
    access: Access
    access_log: bool
    address: str  # host:port
    workers: int
    neo4j_uri: str


def prepare(settings: Settings, host: str, port: int, workers: int | None) -> Plan:
    """Starts the local Neo4j if need be. Whatever would stop the service raises here."""
    http = read_http_settings()
    access = Access(settings, http, host)
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise Unavailable(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from error
    with connect(settings, Progress(shown=True)) as graph:
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return Plan(settings, access, http.access_log, address, workers or min(cores, MOST_DEFAULT_WORKERS), graph.uri)


def serve(settings: Settings, host: str = "127.0.0.1", port: int = 8000, workers: int | None = None) -> None:
    """Serve until Ctrl-C or SIGTERM.

    gunicorn gets a process of its own: the caller may have started thread pools, which do not survive a fork.
    """
    plan = prepare(settings, host, port, workers)
    master = subprocess.Popen([sys.executable, "-P", "-m", f"{__package__}.workers"], stdin=subprocess.PIPE)
    previous = signal.signal(signal.SIGTERM, lambda *_: master.terminate())
    try:
        master.communicate(pickle.dumps(plan))  # A pipe keeps the keys out of the process list.
    except KeyboardInterrupt:
        return
    finally:
        master.terminate()
        master.wait()
        signal.signal(signal.SIGTERM, previous)
    if master.returncode not in (0, -signal.SIGTERM):
        raise PersError(f"The service stopped with status {master.returncode}. The log above says why.")
