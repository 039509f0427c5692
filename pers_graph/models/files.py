"""A build's immutable files, checked against the graph's record and opened only when needed."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from numpy.typing import NDArray

from pers_graph import artifacts
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.downloads import file_digest
from pers_graph.errors import NeedsBuild, not_built
from pers_graph.explain.reasons import Explainer
from pers_graph.graph.builds import BuildRecord, Superseded, read_pointer, read_record
from pers_graph.graph.connection import Runner

if TYPE_CHECKING:
    from pers_graph.aspects.profiles import Profiler
    from pers_graph.explain.quotes.lexicon import Lexicon
    from pers_graph.ranking.ranker import Ranker
    from pers_graph.text.model import AspectSentimentModel
    from pers_graph.wishes.model import WishModel

# Raise this whenever the model files or the derived edges change in a way that an earlier build's would be misread.
MODEL_FORMAT = 2
UNCHANGING = ("text_model", "profiler", "quote_lexicon")


def seal(folder: Path) -> dict[str, str]:
    """The checksums of a part's files, once they are safely on disk."""
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
    return {path.name: file_digest(path) for path in sorted(folder.iterdir())}


@dataclass(frozen=True)
class ListsPart:
    """What every list needs beside the ranker."""

    explainer: Explainer
    place_ids: list[str]
    standouts: NDArray[np.bool_]  # [aspects, places]


Checksums = dict[str, dict[str, str]]  # by folder, then by file


class BuildModels:
    """A folder for each part: reader (the text model), ranker, profiler, quoting, wishes and lists.

    An update writes some parts anew, into folders that end in its number, such as ranker.3.
    """

    def __init__(self, builds: Path, record: BuildRecord, updates: int = 0) -> None:
        self.id, self.record, self.updates = record.id, record, updates
        self.version = self.as_updated(record.id)
        self.folder = builds / record.id
        self.checksums = msgspec.json.decode(record.files, type=Checksums)

    def as_updated(self, name: str) -> str:
        return f"{name}.{self.updates}" if self.updates else name

    def take_opened(self, other: "BuildModels") -> None:
        """Share the parts that another version of the same build has opened, and that no update changes."""
        if other.id == self.id:
            vars(self).update((name, vars(other)[name]) for name in UNCHANGING if name in vars(other))

    def following(self, lists: ListsPart) -> "BuildModels":
        """The next version, while an update makes it."""
        model = BuildModels(self.folder.parent, self.record, self.updates + 1)
        model.take_opened(self)
        model.lists = lists
        return model

    def part(self, name: str) -> Path:
        if self.record.model_format != MODEL_FORMAT:
            raise NeedsBuild("The models were made by another release of PERS. Run `pers build` to make them again.")
        if self.as_updated(name) in self.checksums:
            name = self.as_updated(name)
        if name not in self.checksums:
            raise NeedsBuild(f"The build has no part {name!r}. Run `pers build` to make it again.")
        for file, checksum in self.checksums[name].items():
            path = self.folder / name / file
            if not path.is_file():
                problem = "is missing. Check that PERS_HOME is where the build ran, or run `pers build`"
            elif file_digest(path) != checksum:
                problem = "is damaged or belongs to another build. Run `pers build`"
            else:
                continue
            raise NeedsBuild(f"The model file {path} {problem} to make it again.")
        return self.folder / name

    @cached_property
    def text_model(self) -> "AspectSentimentModel":
        from pers_graph.text.model import AspectSentimentModel

        return AspectSentimentModel.open(self.part("reader"))

    @cached_property
    def ranker(self) -> "Ranker":
        from pers_graph.ranking.ranker import Ranker

        return Ranker.open(self.part("ranker"))

    @cached_property
    def profiler(self) -> "Profiler":
        from pers_graph.aspects.profiles import Profiler

        return artifacts.load(Profiler, self.part("profiler"))

    @cached_property
    def quote_lexicon(self) -> "Lexicon":
        from pers_graph.explain.quotes.lexicon import Lexicon

        return artifacts.load(Lexicon, self.part("quoting"))

    @cached_property
    def wishes(self) -> "WishModel":
        from pers_graph.wishes.model import WishModel

        return WishModel(self.part("wishes"))

    @property
    def explainer(self) -> Explainer:
        return self.lists.explainer

    @property
    def priors(self) -> CorpusPriors:
        return self.explainer.priors

    @property
    def place_ids(self) -> list[str]:
        return self.lists.place_ids

    @cached_property
    def place_numbers(self) -> dict[str, int]:
        return {place: number for number, place in enumerate(self.place_ids)}

    @property
    def standouts(self) -> NDArray[np.bool_]:
        return self.lists.standouts

    @cached_property
    def lists(self) -> ListsPart:
        return artifacts.load(ListsPart, self.part("lists"))

    def preload(self, writes: bool) -> None:
        """Open what lists need now, and with `writes` what those need too."""
        for part in ("ranker", "place_numbers", *(("text_model", "profiler") if writes else ())):
            getattr(self, part)

    def numbers(self, place_ids: Iterable[str]) -> NDArray[np.int64]:
        """Without the places that came after the last build or update."""
        return np.array([self.place_numbers[place] for place in place_ids if place in self.place_numbers], np.int64)


class ModelCache:
    """Keeps the models of the version last asked for."""

    def __init__(self, builds: Path) -> None:
        self.builds = builds
        self._last: BuildModels | None = None

    def of(self, runner: Runner, version: str | None) -> BuildModels:
        if version is None:
            raise not_built()
        last = self._last
        if last and last.version == version:
            return last
        build, _, updates = version.partition(".")
        if (record := read_record(runner, build)) is None:
            raise Superseded
        model = BuildModels(self.builds, record, int(updates or 0))
        if model.updates and model.as_updated("lists") not in model.checksums:
            raise Superseded
        if last:
            model.take_opened(last)
        self._last = model
        return model

    def served(self, runner: Runner) -> BuildModels:
        return self.of(runner, read_pointer(runner))
