"""One load, unload, build or update at a time. A lease ends with its process, so a killed job leaves nothing to clear.

The lease is an open transaction, tagged so that jobs on any machine can see it. That transaction can end without its
job, as when Neo4j restarts. So each job also leaves a fencing number on the marker, higher than all before it, and
commits nothing once it finds a higher one there.
"""

import random
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import neo4j
from filelock import FileLock, Timeout

from pers_graph.errors import Conflict, Unavailable
from pers_graph.graph.connection import Graph, Transaction, cypher
from pers_graph.graph.failures import DRIVER_ERRORS
from pers_graph.settings import Settings

ATTEMPTS = 4
NO_TIMEOUT = 0
UPDATE = "update"  # the job
UPDATE_WAIT_SECONDS, UPDATE_POLL_SECONDS = 600, 0.5


def _refusal(job: str) -> Conflict:
    return Conflict(f"Another {job} is already running on this database. Wait for it to end, then try again.")


@contextmanager
def job_lock(settings: Settings) -> Iterator[None]:
    """Keeps other jobs out of a home, even while its server is stopped. A thread that holds it may take it again."""
    lock = FileLock(settings.home / "job.lock", blocking=False, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise _refusal("load or build") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def lease(graph: Graph, job: str) -> Iterator[None]:
    """Hold off other jobs. If one gets in all the same, this job's transactions on `graph` raise Conflict."""
    with ExitStack() as stack:
        held = _take_after_updates(stack, graph, job)
        # This waits for the marker's lock, so an earlier job's switch of builds is either complete or refused.
        ((held.number,),) = graph.write("lease/begin")
        graph.fence = held.check
        try:
            yield
        finally:
            graph.fence = None


def _take_after_updates(stack: ExitStack, graph: Graph, job: str) -> "_Lease":
    """Updates are short and start by themselves, so a job waits for one instead of being refused."""
    deadline, refusals = time.monotonic() + UPDATE_WAIT_SECONDS, 0
    while True:
        try:
            with ExitStack() as attempt:
                if graph.local:
                    attempt.enter_context(job_lock(graph.local))
                held = attempt.enter_context(closing(_Lease(graph, job)))
                held.take()
                stack.push(attempt.pop_all())
                return held
        except Conflict:
            jobs = _running_jobs(graph)
            refusals += not jobs  # The holder may have been just starting or ending.
            if jobs - {UPDATE} or refusals > 1 or time.monotonic() > deadline:
                raise
            time.sleep(UPDATE_POLL_SECONDS)


def _running_jobs(graph: Graph) -> set[str]:
    try:
        return {holder["job"] for holder in graph.read("lease/holders")}
    except Unavailable:  # A backup or a restore has stopped the server.
        return set()


class _Lease:
    def __init__(self, graph: Graph, job: str) -> None:
        self.number = 0
        self._graph, self._job, self._token = graph, job, uuid.uuid4().hex
        self._session = graph.session()
        self._open: neo4j.Transaction | None = None
        self._in_use = threading.Lock()  # A job writes from several threads.

    def take(self) -> None:
        for attempt in range(1, ATTEMPTS + 1):
            with self._graph.translating():
                tags = {"pers_job": self._job, "pers_token": self._token}
                self._open = self._session.begin_transaction(metadata=tags, timeout=NO_TIMEOUT)
                others = self._other_jobs(self._open)
                if not others:
                    return
                self._open.rollback()
            if attempt == ATTEMPTS:
                raise _refusal(others[0])
            time.sleep(random.uniform(0.05, 0.3))  # Two that start together each see the other.

    def check(self, transaction: Transaction) -> None:
        """Refuse if a later job has begun. If none has and the lease has lapsed, take it again."""
        ((latest,),) = transaction.read("lease/latest")
        if latest > self.number:
            raise Conflict(
                f"This {self._job} lost its hold on the database, as happens when Neo4j restarts or the network "
                f"fails, and another job has begun since. Run the {self._job} again when that one has ended."
            )
        with self._in_use:
            if not self._stands():
                self.close()
                self._session = self._graph.session()
                self.take()

    def close(self) -> None:
        with suppress(*DRIVER_ERRORS):
            self._session.close()

    def _stands(self) -> bool:
        assert self._open is not None
        try:
            self._open.run(cypher("lease/touch")).consume()
        except DRIVER_ERRORS:
            return False
        return True

    def _other_jobs(self, transaction: neo4j.Transaction) -> list[str]:
        """NEO4J_DATABASE may be an alias or in another case, so the server's own name for it is compared."""
        leases = transaction.run(cypher("lease/holders")).data()
        ours = {each["database"] for each in leases if each["token"] == self._token}
        return [each["job"] for each in leases if each["database"] in ours and each["token"] != self._token]
