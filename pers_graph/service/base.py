"""What writes need."""

from pers_graph.errors import unknown
from pers_graph.graph.connection import Graph
from pers_graph.models import ModelCache
from pers_graph.settings import Settings

__all__ = ["Service", "unknown"]


class Service:
    def __init__(self, settings: Settings, graph: Graph, models: ModelCache) -> None:
        self.settings, self.graph, self.models = settings, graph, models
