"""Which servers PERS works with."""

import re
from typing import TYPE_CHECKING

from pers_graph.errors import Unavailable

if TYPE_CHECKING:
    from pers_graph.graph.connection import Graph

OLDEST_NEO4J = (5, 26)  # Later releases are numbered by year and month, as in 2026.01.
OLDEST_GDS = (2, 13)
SUPPORTED = "PERS needs Neo4j 5.26 or later, with Graph Data Science 2.13 or later."
ONE_SERVER_ONLY = "PERS needs a single server: AuraDB and clusters are not supported."
USE_THE_LOCAL = "or unset NEO4J_URI to use the local server."


def _release(version: str) -> tuple[int, ...]:
    numbers = re.search(r"(\d+)\.(\d+)", version)
    return tuple(map(int, numbers.groups())) if numbers else ()


def check_server(graph: "Graph") -> None:
    """Refuse a server that PERS would fail on later. The local server is pinned, and needs no check."""
    agent = graph.server_agent()  # such as Neo4j/5.26.30 or Neo4j/5.27-aura
    if "aura" in agent.lower():
        raise Unavailable(f"{graph.uri} is AuraDB. {ONE_SERVER_ONLY} Run a Neo4j of your own, {USE_THE_LOCAL}")
    if _release(agent) < OLDEST_NEO4J:
        raise Unavailable(f"The server at {graph.uri} is {agent}. {SUPPORTED} Upgrade it, {USE_THE_LOCAL}")
    ((copies,),) = graph.read("schema/copies", database=graph.database)
    if copies > 1:
        raise Unavailable(f"{graph.uri} is in a cluster. {ONE_SERVER_ONLY} Use a standalone server, {USE_THE_LOCAL}")
    # Only builds and evaluations need GDS, so a server that has lost it can still serve lists and erase users.
    if _has_gds(graph):
        ((version,),) = graph.read("schema/gds_version")
        if _release(version) < OLDEST_GDS:
            raise Unavailable(f"Neo4j at {graph.uri} has GDS {version}. {SUPPORTED} Upgrade it, {USE_THE_LOCAL}")


def require_gds(graph: "Graph") -> None:
    if not _has_gds(graph):
        raise Unavailable(
            f"Neo4j at {graph.uri} lacks Graph Data Science. Install the GDS plugin there "
            f"(in Docker: NEO4J_PLUGINS='[\"graph-data-science\"]'), {USE_THE_LOCAL}"
        )


def _has_gds(graph: "Graph") -> bool:
    return bool(graph.read("schema/gds"))
