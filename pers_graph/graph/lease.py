"""One load, unload or build at a time. A lease ends with its process, so a killed job leaves nothing to clear."""

import random
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout
from neo4j.exceptions import DriverError, Neo4jError

from pers_graph.errors import Conflict
from pers_graph.graph.connection import Graph, cypher

ATTEMPTS = 4


def _refusal(job: str) -> Conflict:
    return Conflict(f"Another {job} is already running on this database. Wait for it to end, then try again.")


@contextmanager
def lease(graph: Graph, job: str) -> Iterator[None]:
    """The lease is an open transaction, tagged so that jobs on any machine can see it."""
    with ExitStack() as stack:
        if graph.local:  # The offline importer restarts the server, which ends every transaction.
            try:
                stack.enter_context(FileLock(graph.local.settings.home / "job.lock", blocking=False))
            except Timeout:
                raise _refusal("load or build") from None
        session = stack.enter_context(graph.session())
        for attempt in range(1, ATTEMPTS + 1):
            token = uuid.uuid4().hex
            held = session.begin_transaction(metadata={"pers_job": job, "pers_token": token}, timeout=0)
            others = held.run(cypher("schema/other_jobs"), token=token, database=graph.database).value()
            if not others:
                break
            held.rollback()
            if attempt == ATTEMPTS:
                raise _refusal(others[0])
            time.sleep(random.uniform(0.05, 0.3))  # Two that start together each see the other.
        try:
            yield
        finally:
            with suppress(DriverError, Neo4jError):
                held.rollback()
