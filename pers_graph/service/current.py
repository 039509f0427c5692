"""The served build's reader, for commands that need nothing else."""

from pers_graph.graph.connection import connect
from pers_graph.progress import Progress
from pers_graph.service.model import Models
from pers_graph.settings import read_settings
from pers_graph.text.reader import Reader


def current_reader() -> Reader:
    settings = read_settings()
    with connect(settings, Progress(shown=True)) as graph:
        return Models(settings.builds).served(graph).reader
