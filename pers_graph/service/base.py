"""What the parts of the service share."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from pers_graph.errors import NotFound
from pers_graph.graph.builds import Superseded
from pers_graph.graph.connection import Graph
from pers_graph.service.model import Models
from pers_graph.settings import Settings

ATTEMPTS = 4


class Service:
    def __init__(self, settings: Settings, graph: Graph) -> None:
        self.settings, self.graph = settings, graph
        self.models = Models(settings.builds)


S = TypeVar("S", bound=Service)
R = TypeVar("R")
P = ParamSpec("P")


def consistent(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Neo4j's reads take no snapshot, so one that meets a write or a switch of builds half way is run again."""

    @wraps(method)
    def retrying(service: S, /, *arguments: P.args, **options: P.kwargs) -> R:
        for _ in range(ATTEMPTS - 1):
            try:
                return method(service, *arguments, **options)
            except (Superseded, msgspec.ValidationError):
                continue
        return method(service, *arguments, **options)

    return retrying


def unknown(kind: str, node_id: str) -> NotFound:
    return NotFound(f"There is no {kind} with the id {node_id!r}. Ids are case-sensitive, as the source wrote them.")
