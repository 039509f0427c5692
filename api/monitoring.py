"""Metrics that add up across workers, and logs of one JSON object a line."""

import datetime as dt
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import msgspec
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from pers_graph.client import Pers
from pers_graph.errors import PersError
from pers_graph.graph.deadlines import as_request
from pers_graph.results import Freshness

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
GRAPH_WAIT_SECONDS = 0.25
METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
REQUESTS = Counter("pers_http_requests", "Requests answered.", ("method", "route", "status"))
SECONDS = Histogram("pers_http_request_seconds", "Time taken to answer.", ("method", "route"), buckets=BUCKETS)


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(method, route, status), SECONDS.labels(method, route)


def _line(level: str, event: str, **facts: object) -> str:
    entry = {"time": dt.datetime.now(dt.UTC), "level": level, "event": event, "pid": os.getpid(), **facts}
    return msgspec.json.encode(entry).decode()


def record(method: str, route: str, status: int, seconds: float, logged: bool) -> None:
    """`route` is the pattern, so no id, coordinate or key reaches a log or a label."""
    method = method if method in METHODS else "OTHER"
    requests, durations = _series(method, route, status)
    requests.inc()
    durations.observe(seconds)
    if logged:  # Straight to the stream: a record of the logging module costs more than all the rest.
        line = _line("info", "request", method=method, route=route, status=status, ms=round(seconds * 1000, 2))
        sys.stderr.write(f"{line}\n")


class FreshnessGauges(Collector):
    """Read from the graph at each scrape, so that they hold whichever process runs the updates.

    A scrape must not hang with Neo4j. So a thread does the reading, and until it succeeds the last ages go on growing.
    """

    def __init__(self, pers: Pers) -> None:
        self._pers = pers
        self._reader = threading.Thread()
        self._last: tuple[Freshness, float] | None = None  # and when it was read

    def collect(self) -> Iterator[GaugeMetricFamily]:
        if not self._reader.is_alive():
            self._reader = threading.Thread(target=self._read, daemon=True)
            self._reader.start()
            self._reader.join(GRAPH_WAIT_SECONDS)
        if self._last:
            last, read_at = self._last
            since = time.monotonic() - read_at
            for name, meaning, value in (
                ("data_age_seconds", "Time since the last update or build began.", last.data_age_seconds + since),
                ("build_age_seconds", "Time since the last full build began.", last.build_age_seconds + since),
                ("pending_changes", "Places and users that await an update.", last.pending_changes),
            ):
                yield GaugeMetricFamily(f"pers_{name}", meaning, value)

    def _read(self) -> None:
        with suppress(PersError), as_request():
            self._last = self._pers.freshness(), time.monotonic()


def metrics_text(freshness: FreshnessGauges) -> bytes:
    registry = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry) + generate_latest(freshness)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        trace = {"traceback": self.formatException(record.exc_info)} if record.exc_info else {}
        return _line(record.levelname.lower(), record.name, message=record.getMessage(), **trace)


LOGGING = {
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"level": "WARNING", "handlers": ["stderr"]},
    "loggers": {"gunicorn.error": {"level": "WARNING", "propagate": True}},
}
