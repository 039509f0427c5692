"""Sorts the driver's failures: which are worth another try, and what a user can do about the rest."""

import ssl
from collections.abc import Iterator
from typing import TYPE_CHECKING

from neo4j import exceptions

from pers_graph.errors import Conflict, PersError, Unavailable
from pers_graph.graph import deadlines
from pers_graph.graph.versions import ONE_SERVER_ONLY, SUPPORTED

if TYPE_CHECKING:
    from pers_graph.graph.connection import Graph

DRIVER_ERRORS = (exceptions.DriverError, exceptions.Neo4jError)
LOST = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)


class Duplicate(Conflict):
    """A write gave a node an id that another node has."""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _title(error: Exception) -> str:
    """The last part of a status code, such as `Forbidden` of `Neo.ClientError.Security.Forbidden`."""
    return error.code.rpartition(".")[2] if isinstance(error, exceptions.Neo4jError) else ""


def is_silence(error: Exception) -> bool:
    return any(isinstance(cause, deadlines.WAITS_RUN_OUT) for cause in _causes(error))


def is_stale(error: Exception) -> bool:
    """A pooled connection died with an earlier run of the server, or what was being read was changed meanwhile."""
    if isinstance(error, exceptions.IncompleteCommit):
        return False  # The transaction may have been stored, and to run it again would store it twice.
    return (isinstance(error, LOST) and not is_silence(error)) or _title(error) == "EntityNotFound"


def is_contention(error: Exception) -> bool:
    """Neo4j rolled the transaction back because of others, as after a deadlock."""
    return isinstance(error, exceptions.TransientError) and not isinstance(error, LOST)


def is_broken(error: PersError) -> bool:
    """The server answers and knows the user, but cannot use the database."""
    return isinstance(error.__cause__, exceptions.DatabaseUnavailable | exceptions.DatabaseError)


def translate(error: Exception, graph: "Graph") -> PersError | None:
    """None for a fault in the query itself."""
    if isinstance(error, exceptions.ConstraintError):
        return Duplicate(error.message)
    if isinstance(error, exceptions.Neo4jError) and not isinstance(error, LOST):
        problem = _login_problem(error, graph) or _query_problem(error, graph)
    else:
        problem = _connection_problem(error, graph)
    return Unavailable(f"Neo4j at {graph.uri} {problem}") if problem else None


def _connection_problem(error: Exception, graph: "Graph") -> str | None:
    if isinstance(error, exceptions.UnsupportedServerProduct):
        return f"is too old for the driver. {SUPPORTED}"
    if is_silence(error):
        restart = "run `pers db stop` and then `pers db start`" if graph.local else "check the server and NEO4J_URI"
        problem = f"did not answer in time, so it is frozen or overloaded. If this lasts, {restart}."
    elif isinstance(error, LOST):
        detail = f" ({error.message})" if isinstance(error, exceptions.Neo4jError) else ""
        cure = "Run `pers db start`" if graph.local else "Check that it runs, and check NEO4J_URI"
        problem = _encryption_problem(error) or f"does not answer{detail}. {cure}."
    else:
        return None
    if isinstance(error, exceptions.IncompleteCommit):
        problem += " The last write may or may not have been stored. It is safe to try again."
    return problem


def _encryption_problem(error: Exception) -> str | None:
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"has a certificate that cannot be trusted: {cause.verify_message.rstrip('.')}. "
                "It must be in date and name the host in NEO4J_URI. If your own authority signed it, set SSL_CERT_FILE "
                "to that authority's certificate. To encrypt with no check, begin NEO4J_URI with bolt+ssc://."
            )
        if isinstance(cause, ssl.SSLError):
            return "does not offer encryption. Turn on TLS for Bolt there, or begin NEO4J_URI with bolt://."
    return None


def _login_problem(error: exceptions.Neo4jError, graph: "Graph") -> str | None:
    match _title(error):
        case "CredentialsExpired":
            return (
                "says that the password has expired. Log in once with Neo4j Browser or cypher-shell to choose a new "
                "one, and put that in NEO4J_PASSWORD."
            )
        case "Unauthorized" | "AuthenticationRateLimit":
            cure = "Check NEO4J_USERNAME and NEO4J_PASSWORD"
            if graph.local:
                cure = f"Delete {graph.local.home / 'password'}, and the next command sets a new one"
            return f"refused the user name or password. {cure}."
        case "Forbidden":
            return (
                f"denies NEO4J_USERNAME a privilege that PERS needs: {_detail(error)} "
                "Grant that user the role `architect`, which reads, writes, runs procedures and manages indexes."
            )
        case "DatabaseNotFound":
            return f"has no database named {graph.database!r}. Check NEO4J_DATABASE."
        case "NotALeader" | "ForbiddenOnReadOnlyDatabase" | "WriteOnReadOnlyAccessDatabase":
            return f"takes no writes. Point NEO4J_URI and NEO4J_DATABASE at a writable database. {ONE_SERVER_ONLY}"
    return None


def _query_problem(error: exceptions.Neo4jError, graph: "Graph") -> str | None:
    title, detail = _title(error), _detail(error)
    # A transaction whose time runs out while it waits for a lock is reported as LockClientStopped.
    if title.startswith("TransactionTimedOut") or title == "LockClientStopped":
        seconds = deadlines.transaction_seconds(graph.query_seconds)
        cure = "Ask for less at once" if deadlines.in_request() else "Raise PERS_QUERY_SECONDS"
        return f"stopped a query, as it does after {seconds:g} seconds. {cure}, or try again when it is less busy."
    if title == "LockAcquisitionTimeout":
        return "gave up waiting for a lock. Try again, or raise db.lock.acquisition.timeout in its settings."
    # GDS has no status code of its own for a lack of memory.
    if "Memory" in title or (title == "ProcedureCallFailed" and "memory" in detail.lower()):
        cure = "Raise server.memory.heap.max_size in its settings, and any limit that is named here"
        if graph.local:
            cure = "Give it more with PERS_GRAPH_HEAP, then run `pers db stop` and try again"
        return f"ran out of memory: {detail} {cure}."
    if title == "ProcedureRegistrationFailed":
        return "does not let GDS run. Add gds.* to dbms.security.procedures.unrestricted in its settings."
    if title == "Terminated" or isinstance(error, exceptions.TransientError):
        return f"ended the query early: {detail} Try again."
    if isinstance(error, exceptions.DatabaseError):
        return f"failed: {detail} Check that its disk has room, and see its log."
    return None


def _detail(error: exceptions.Neo4jError) -> str:
    return f"{error.message.strip().rstrip('.')}."
