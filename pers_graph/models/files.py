"""A build's immutable files, checked against the graph's record and opened only when needed."""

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
from pers_graph.errors import NeedsBuild, Unavailable
from pers_graph.explain.reasons import Explainer
from pers_graph.graph.builds import BuildRecord, Superseded, read_pointer, read_record
from pers_graph.graph.connection import Runner

if TYPE_CHECKING:
    from pers_graph.aspects.profiles import Profiler
    from pers_graph.explain.quotes.lexicon import Lexicon
    from pers_graph.ranking.ranker import Ranker
    from pers_graph.text.model import AspectSentimentModel

# Raise this whenever the model files or the derived edges change in a way that an earlier build's would be misread.
MODEL_FORMAT = 2


def checksums(folder: Path) -> dict[str, str]:
    return {path.name: file_digest(path) for path in sorted(folder.iterdir())}


@dataclass(frozen=True)
class ListsPart:
    """What every list needs beside the ranker."""

    explainer: Explainer
    place_ids: list[str]
    standouts: NDArray[np.bool_]  # [aspects, places]


class BuildModels:
    """A folder for each part: reader (the text model), ranker, profiler and lists."""

    def __init__(self, builds: Path, record: BuildRecord) -> None:
        self.id, self.record = record.id, record
        self.folder = builds / record.id
        self._checksums = msgspec.json.decode(record.files, type=dict[str, dict[str, str]])

    def part(self, name: str) -> Path:
        if self.record.model_format != MODEL_FORMAT:
            raise NeedsBuild("The models were made by another release of PERS. Run `pers build` to make them again.")
        for file, checksum in self._checksums[name].items():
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

    @property
    def explainer(self) -> Explainer:
        return self._lists.explainer

    @property
    def priors(self) -> CorpusPriors:
        return self.explainer.priors

    @property
    def place_ids(self) -> list[str]:
        return self._lists.place_ids

    @cached_property
    def place_numbers(self) -> dict[str, int]:
        return {place: number for number, place in enumerate(self.place_ids)}

    @property
    def standouts(self) -> NDArray[np.bool_]:
        return self._lists.standouts

    @cached_property
    def _lists(self) -> ListsPart:
        return artifacts.load(ListsPart, self.part("lists"))

    def preload(self, writes: bool) -> None:
        """Open what lists need now, and with `writes` what those need too."""
        for part in ("ranker", "place_numbers", *(("text_model", "profiler") if writes else ())):
            getattr(self, part)

    def numbers(self, place_ids: Iterable[str]) -> NDArray[np.int64]:
        """Without the places that came after the build."""
        return np.array([self.place_numbers[place] for place in place_ids if place in self.place_numbers], np.int64)


class ModelCache:
    """Keeps the model of the build last asked for."""

    def __init__(self, builds: Path) -> None:
        self._builds = builds
        self._last: BuildModels | None = None

    def of(self, runner: Runner, build_id: str | None) -> BuildModels:
        if build_id is None:
            raise Unavailable("Nothing is built yet. Load reviews with `pers load`, then run `pers build`.")
        model = self._last
        if model is None or model.id != build_id:
            if (record := read_record(runner, build_id)) is None:
                raise Superseded
            model = self._last = BuildModels(self._builds, record)
        return model

    def served(self, runner: Runner) -> BuildModels:
        return self.of(runner, read_pointer(runner))
