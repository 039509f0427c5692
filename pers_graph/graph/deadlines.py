"""How long to wait for Neo4j.

Neo4j itself ends a transaction that runs for too long. A frozen Neo4j ends nothing, so the wait for each answer has a
limit on this side too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import neo4j
from neo4j._exceptions import SocketDeadlineExceededError
from neo4j.exceptions import ConnectionAcquisitionTimeoutError

REQUEST_WAIT_SECONDS = 8  # for each answer, so that a request fails within ten
REQUEST_TRANSACTION_SECONDS = 60  # An erasure of a busy user is many queries in one transaction.
CONNECT_SECONDS = 20
GRACE_SECONDS = 10  # Neo4j looks for overdue transactions only now and then, and its own error says more.
# Neo4j sends a sign of life during a long query, and tells the driver how long a silence means that it is gone.
SILENCE_HINT = "connection.recv_timeout_seconds"
WAITS_RUN_OUT = (TimeoutError, ConnectionAcquisitionTimeoutError, SocketDeadlineExceededError)


@dataclass
class _Request:
    seconds_left: float  # for the next answer


_request: ContextVar[_Request | None] = ContextVar("request", default=None)


@contextmanager
def as_request(waited: float = 0) -> Iterator[None]:
    """Somebody is waiting for this thread's queries, and has already waited for `waited` seconds."""
    token = _request.set(_Request(REQUEST_WAIT_SECONDS - waited))
    try:
        yield
    finally:
        _request.reset(token)


def in_request() -> bool:
    return _request.get() is not None


def note_answer() -> None:
    if request := _request.get():
        request.seconds_left = REQUEST_WAIT_SECONDS


def note_silence() -> None:
    """A request waits in vain only once. Any later query of it fails at once."""
    if request := _request.get():
        request.seconds_left = 0


def transaction_seconds(query_seconds: float) -> float:
    return min(query_seconds, REQUEST_TRANSACTION_SECONDS) if in_request() else query_seconds


def limit_waits(driver: neo4j.Driver, query_seconds: float) -> None:
    """Give each connection its timeouts as it leaves the driver's pool. The driver has no public read timeout."""
    pool: Any = driver._pool
    acquire = pool.acquire

    def acquire_with_timeouts(**options: Any) -> Any:
        request = _request.get()
        seconds = request.seconds_left if request else query_seconds + GRACE_SECONDS
        if seconds <= 0:
            raise ConnectionAcquisitionTimeoutError("The request has no time left.")
        connection = acquire(**options | {"timeout": min(seconds, CONNECT_SECONDS)})
        seconds = min(seconds, connection.connection_hints.get(SILENCE_HINT) or seconds)
        connection.socket.set_read_timeout(seconds)
        connection.socket.set_write_timeout(seconds)
        return connection

    pool.acquire = acquire_with_timeouts
