"""The whole service behind one object."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pers_graph.graph.connection import Graph, connect
from pers_graph.progress import Progress
from pers_graph.results import BuildSummary
from pers_graph.service.edits import Edits
from pers_graph.service.lookups import Lookups
from pers_graph.service.verdicts import Verdicts
from pers_graph.settings import Settings, read_settings

if TYPE_CHECKING:
    from pers_graph.evaluation.report import Protocol, Report
    from pers_graph.loading import Summary


class Pers(Verdicts, Lookups, Edits):
    """One graph and its builds. Safe to share between threads, but not across a fork."""

    def __init__(self, settings: Settings, graph: Graph, shown: bool = False) -> None:
        super().__init__(settings, graph)
        self._shown = shown

    @classmethod
    def open(cls, home: str | Path | None = None, *, progress: bool = True, **settings: Any) -> Self:
        """Connect as the environment says, starting the local server if need be. `settings` override it."""
        chosen = read_settings(**settings, **({"home": home} if home else {}))
        return cls(chosen, connect(chosen, Progress(progress)), progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The local server keeps running."""
        self.graph.close()

    def load(self, kind: str, path: str | Path | Sequence[str | Path], **options: Any) -> "Summary":
        """`kind` and `options` are as for `pers load`."""
        from pers_graph.loading import load_path

        return load_path(self.graph, kind, path, progress=Progress(self._shown), **options)

    def build(self, **options: Any) -> BuildSummary:
        """`options` are the fields of building.pipeline.Options."""
        from pers_graph.building.pipeline import Options, build

        return build(self.settings, self.graph, Options(**options), Progress(self._shown))

    def evaluate(self, protocol: "Protocol" = "time", *, seed: int = 0) -> "Report":
        from pers_graph.service.evaluating import evaluate_graph

        return evaluate_graph(self.graph, protocol, seed, Progress(self._shown))

    def query(self, cypher: str, /, **parameters: Any) -> list[dict[str, Any]]:
        return self.graph.query(cypher, **parameters)
