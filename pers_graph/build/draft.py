"""A build while it is under way: what it works with, and the model files that it has finished."""

import datetime as dt
import secrets
from dataclasses import replace

import msgspec

from pers_graph.build.plan import BuildOptions
from pers_graph.graph.builds import BuildRecord, read_record
from pers_graph.graph.connection import Graph
from pers_graph.graph.history import read_history
from pers_graph.models.config import Config
from pers_graph.models.files import MODEL_FORMAT, BuildModels, Checksums, seal
from pers_graph.progress import Progress
from pers_graph.settings import Settings


class Draft:
    def __init__(self, settings: Settings, graph: Graph, options: BuildOptions, progress: Progress) -> None:
        self.settings, self.graph, self.progress = settings, graph, progress
        served = read_record(graph)
        self.last = BuildModels(settings.builds, served) if served and not options.retrain else None  # may be reused
        self.aspects, self.config = options.choose_aspects(served), options.choose_config(served)
        self.aspect_names = [aspect.name for aspect in self.aspects]
        self.id = f"{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
        self.folder = settings.builds / self.id
        ((self.reviews, self.texts),) = graph.read("build/counts")
        self.history = read_history(graph)
        self.checksums: Checksums = {}
        self.record = BuildRecord(
            id=self.id,
            model_format=MODEL_FORMAT,
            files="{}",
            aspects=_json(self.aspects),
            settings=self.config.model_dump_json(),
            overrides=_json(self.config.differences(Config())),
            reader="",
            trained_on=self.texts,
            unloads=self.history.unloads,
            turnover=self.history.turnover,
        )

    def seal(self, *parts: str) -> None:
        """Record the checksums of the parts' files, once they are safely on disk."""
        for part in parts:
            self.checksums[part] = seal(self.folder / part)

    def models(self) -> BuildModels:
        """With the parts sealed so far."""
        return BuildModels(self.settings.builds, replace(self.record, files=_json(self.checksums)))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
