"""Runs the queries of cypher/ by name, each with a deadline."""

import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

import neo4j
from neo4j import exceptions

from pers_graph.errors import BadInput
from pers_graph.graph import deadlines, failures
from pers_graph.graph.values import Record
from pers_graph.settings import QUERY_SECONDS, Settings, read_settings

T = TypeVar("T")
DEADLOCK_RETRIES = 10


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher. A line `// include OTHER` stands for that other file."""
    text = (files("pers_graph.cypher") / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"^ *// include (\S+)$", lambda line: cypher(line[1]), text, flags=re.MULTILINE)


def _direct(uri: str) -> str:
    """A neo4j:// address asks the server for its cluster's routes, and one server has none worth the wait."""
    if not uri.lower().startswith(("bolt", "neo4j")):
        raise ValueError(uri)
    return re.sub("^neo4j", "bolt", uri, flags=re.IGNORECASE)


class Runner(Protocol):
    """A graph, or one transaction on it."""

    def read(self, query: str, /, **parameters: Any) -> list[Record]: ...

    def write(self, query: str, /, **parameters: Any) -> list[Record]: ...


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        return list(self._transaction.run(cypher(query), parameters))

    write = read


class Graph:
    """One database. Safe to share between threads, but not across a fork."""

    def __init__(
        self,
        uri: str,
        username: str,
        password: str,
        database: str,
        local: Settings | None = None,
        query_seconds: float = QUERY_SECONDS,
    ) -> None:
        """`local` describes the home, if the server is that home's own."""
        self.uri, self.database, self.local, self.query_seconds = uri, database, local, query_seconds
        # While a job holds the lease, this is called before each commit, and raises if the lease is lost.
        self.fence: Callable[[Transaction], None] | None = None
        self._login = username, password
        try:
            self._driver = neo4j.GraphDatabase.driver(
                _direct(uri),
                auth=self._login,
                connection_timeout=3,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise BadInput("NEO4J_URI must look like bolt://host:7687, with no user or password in it.") from error
        deadlines.limit_waits(self._driver, query_seconds)

    @property
    def home(self) -> Path:
        """Where loads into this graph keep their files."""
        return (self.local or read_settings()).home

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def reopened(self) -> "Graph":
        """A new connection for a forked process. It starts and asks nothing, so it works while Neo4j is away."""
        return Graph(self.uri, *self._login, self.database, self.local, self.query_seconds)

    def server_agent(self) -> str:
        """The product and version that the server gives in its greeting."""
        with self.translating():
            return self._driver.get_server_info().agent

    def read(self, query: str, /, **parameters: Any) -> list[Record]:
        """Run a query in one round trip, outside any transaction. It must be safe to run twice."""
        timed = self._timed(cypher(query))
        with self.translating(), self.session() as session:
            try:
                return list(session.run(timed, parameters))
            except failures.DRIVER_ERRORS as error:
                if not (failures.is_stale(error) or failures.is_contention(error)):
                    raise
                return list(session.run(timed, parameters))

    def stream(self, query: str, /, **parameters: Any) -> Iterator[Record]:
        with self.translating(), self.session() as session:
            yield from session.run(self._timed(cypher(query)), parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Record]:
        return self.transaction(lambda transaction: transaction.write(query, **parameters))

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, and again if that is known to have stored nothing, as after a deadlock."""
        # The driver's own retries go by time, which cannot both outlast a long batch and fail fast on a dead server.
        attempt = 0
        with self.translating(), self.session() as session:
            while True:
                attempt += 1
                try:
                    return self._attempt(session, work)
                except failures.DRIVER_ERRORS as error:
                    if failures.is_contention(error) and attempt <= DEADLOCK_RETRIES:
                        time.sleep(random.uniform(0, 0.05 * attempt))
                    elif attempt > 1 or not failures.is_stale(error):
                        raise

    def query(self, text: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a user's own Cypher."""
        try:
            with self.translating(), self.session() as session:
                return session.run(self._timed(text), parameters).data()
        except failures.Duplicate as error:
            raise BadInput(f"Neo4j refused the query: {error}") from error
        except exceptions.ClientError as error:
            raise BadInput(f"Neo4j refused the query: {error.message}") from error

    def session(self) -> neo4j.Session:
        return self._driver.session(database=self.database, fetch_size=10_000)

    @contextmanager
    def translating(self) -> Iterator[None]:
        """Turn the driver's failures into errors that name the cure."""
        try:
            yield
        except failures.DRIVER_ERRORS as error:
            if failures.is_silence(error):
                deadlines.note_silence()
            if translated := failures.translate(error, self):
                raise translated from error
            raise
        deadlines.note_answer()

    def _timed(self, text: Any) -> neo4j.Query:
        return neo4j.Query(text, timeout=deadlines.transaction_seconds(self.query_seconds))

    def _attempt(self, session: neo4j.Session, work: Callable[[Transaction], T]) -> T:
        with session.begin_transaction(timeout=deadlines.transaction_seconds(self.query_seconds)) as opened:
            transaction = Transaction(opened)
            result = work(transaction)
            if fence := self.fence:
                fence(transaction)
            return result
