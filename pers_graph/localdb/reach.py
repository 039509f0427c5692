"""Finds the Neo4j that the settings name."""

from pers_graph.graph import schema, versions
from pers_graph.graph.connection import Graph
from pers_graph.localdb.server import USERNAME, LocalServer
from pers_graph.localdb.store import DATABASE
from pers_graph.progress import Progress
from pers_graph.settings import Settings


def reach(settings: Settings, progress: Progress | None = None) -> Graph:
    """The server that NEO4J_URI names, else the local one, started if need be."""
    seconds = settings.query_seconds
    if not settings.neo4j_uri:
        server = LocalServer(settings, progress)
        return Graph(server.start().uri, USERNAME, server.password(), DATABASE, settings, seconds)
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
    graph = Graph(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database, None, seconds)
    with graph.closed_on_error():
        versions.check_server(graph)
    return graph


def connect(settings: Settings, progress: Progress | None = None) -> Graph:
    """Reach the server and make sure that the database is PERS's own."""
    graph = reach(settings, progress)
    with graph.closed_on_error():
        schema.claim(graph)
    return graph
