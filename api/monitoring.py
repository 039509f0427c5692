"""Metrics that add up across workers, and logs of one JSON object a line."""

import datetime as dt
import logging
import os
import sys
from functools import cache

import msgspec
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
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


def metrics_text() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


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
