"""Runs the queries of cypher/ by name, and turns the driver's failures into errors that name the cure."""

import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any, Protocol, Self, TypeVar

import neo4j
from neo4j import exceptions

from pers_graph.errors import BadInput, Unavailable
from pers_graph.graph import schema
from pers_graph.graph.server import LocalServer
from pers_graph.progress import Progress
from pers_graph.settings import Settings

T = TypeVar("T")
DEADLOCK_RETRIES = 10
LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)


@cache
def cypher(name: str) -> str:
    """The text of cypher/NAME.cypher. A line `// include OTHER` stands for that other file."""
    text = (files("pers_graph.cypher") / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"^ *// include (\S+)$", lambda line: cypher(line[1]), text, flags=re.MULTILINE)


def _passing(error: Exception) -> bool:
    """A pooled connection died with an earlier run of the server, or what was being read was changed meanwhile."""
    return not isinstance(error, exceptions.ClientError) or error.code == "Neo.ClientError.Statement.EntityNotFound"


class Runner(Protocol):
    """A graph, or one transaction on it."""

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]: ...

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]: ...


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._transaction.run(cypher(query), parameters))

    write = read


class Graph:
    """One database. Safe to share between threads, but not across a fork."""

    def __init__(self, uri: str, username: str, password: str, database: str, local: LocalServer | None = None) -> None:
        self.uri, self.database, self.local = uri, database, local
        self._login = username, password
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=self._login,
                connection_timeout=3,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise BadInput("NEO4J_URI must look like bolt://host:7687, with no user or password in it.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def reopened(self) -> "Graph":
        """A new connection for a forked process. It starts and asks nothing, so it works while Neo4j is away."""
        return Graph(self.uri, *self._login, self.database, self.local)

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self.database, fetch_size=10_000) as session:
                yield session
        except exceptions.AuthError as error:
            cure = f"Put the right one in {self.local.password_file}" if self.local else "Check NEO4J_PASSWORD"
            raise Unavailable(f"Neo4j at {self.uri} refused the user name or password. {cure}.") from error
        except (*LOST, exceptions.IncompleteCommit, exceptions.TransientError) as error:
            cure = "Run `pers db start`" if self.local else "Check that it runs, and check NEO4J_URI"
            detail = f" ({error.message})" if isinstance(error, exceptions.Neo4jError) else ""
            raise Unavailable(f"Neo4j at {self.uri} does not answer{detail}. {cure}.") from error
        except exceptions.ClientError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise Unavailable(f"Neo4j has no database named {self.database!r}. Check NEO4J_DATABASE.") from error
            raise

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run a query in one round trip, outside any transaction. It must be safe to run twice."""
        with self.session() as session:
            try:
                return list(session.run(cypher(query), parameters))
            except (*LOST, exceptions.TransientError, exceptions.ClientError) as error:
                if not _passing(error):
                    raise
                return list(session.run(cypher(query), parameters))

    def stream(self, query: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        with self.session() as session:
            yield from session.run(cypher(query), parameters)

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.transaction(lambda transaction: transaction.write(query, **parameters))

    def transaction(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, and again after a deadlock."""
        # The driver's own retries go by time, which cannot both outlast a long batch and fail fast on a dead server.
        attempt = 0
        with self.session() as session:
            while True:
                attempt += 1
                try:
                    with session.begin_transaction() as transaction:
                        return work(Transaction(transaction))
                except (*LOST, exceptions.ClientError) as error:
                    if attempt > 1 or not _passing(error):
                        raise
                except exceptions.TransientError:
                    if attempt > DEADLOCK_RETRIES:
                        raise
                    time.sleep(random.uniform(0, 0.05 * attempt))

    def query(self, text: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run a user's own Cypher."""
        try:
            with self.session() as session:
                return session.run(text, parameters).data()
        except exceptions.ClientError as error:
            raise BadInput(f"Neo4j refused the query: {error.message}") from error


def reach(settings: Settings, progress: Progress | None = None) -> Graph:
    """The server that NEO4J_URI names, else the local one, started if need be."""
    if settings.neo4j_uri:
        password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
        return Graph(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)
    server = LocalServer(settings, progress)
    return Graph(server.start().uri, "neo4j", server.password(), "neo4j", server)


def connect(settings: Settings, progress: Progress | None = None) -> Graph:
    """Reach the server and make sure that the database is PERS's own."""
    graph = reach(settings, progress)
    try:
        schema.claim(graph)
    except BaseException:
        graph.close()
        raise
    return graph
