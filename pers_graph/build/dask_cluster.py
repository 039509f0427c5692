"""Spreads reading and ranking over Dask workers. They get the model's files from the client, and never see Neo4j."""

import shutil
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import polars as pl
from distributed import Client, Worker, WorkerPlugin, get_worker

from pers_graph.errors import Unavailable
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker, Ranking
from pers_graph.text.model import AspectSentimentModel
from pers_graph.wishes.indexing import Analysed, analyse_and_index
from pers_graph.wishes.segment import merge

TEXTS_A_TASK, USERS_A_TASK = 1000, 100
WAIT_SECONDS = 30


class ModelPart(WorkerPlugin):
    """Dask sets this up on every worker, also on one that joins or restarts later."""

    def __init__(self, name: str, folder: Path, open_part: Callable[[Path], AspectSentimentModel | Ranker]) -> None:
        self.name, self._open = name, open_part
        self._files = {path.name: path.read_bytes() for path in folder.iterdir()}

    def setup(self, worker: Worker) -> None:
        self._folder = Path(worker.local_directory) / self.name
        self._folder.mkdir(exist_ok=True)
        while self._files:
            name, content = self._files.popitem()
            (self._folder / name).write_bytes(content)
        self.opened = self._open(self._folder)

    def teardown(self, worker: Worker) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _call(plugin: str, method: Callable[..., Any], *arguments: Any) -> Any:
    part = get_worker().plugins[plugin]
    assert isinstance(part, ModelPart)
    return method(part.opened, *arguments)


class DaskCluster:
    def __init__(self, scheduler: str) -> None:
        try:
            self._client = Client(scheduler, timeout=WAIT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise Unavailable(
                f"No Dask scheduler with a worker answers at {scheduler} ({error}). "
                "Start `dask scheduler` and `dask worker`, or leave out --scheduler."
            ) from error
        self._shipped: set[str] = set()
        self._shipping = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._client:
            for name in self._shipped:
                self._client.unregister_worker_plugin(name)

    def read(self, model: BuildModels, texts: Sequence[str]) -> Analysed:
        def joined(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
            return pl.concat(each.with_columns(pl.col("row") + task * TEXTS_A_TASK) for task, each in enumerate(tables))

        reader = self._ship(model, "reader", AspectSentimentModel.open)
        mentions, phrases, segments = zip(*self._spread(reader, analyse_and_index, texts, TEXTS_A_TASK), strict=True)
        return joined(mentions), joined(phrases), merge(segments)

    def rank(self, model: BuildModels, histories: Sequence[History], filters: Filters, n: int) -> list[Ranking]:
        parts = self._spread(self._ship(model, "ranker", Ranker.open), Ranker.rank, histories, USERS_A_TASK, filters, n)
        return [ranked for part in parts for ranked in part]

    def _ship(self, model: BuildModels, part: str, open_part: Callable[[Path], AspectSentimentModel | Ranker]) -> str:
        name = f"pers-{model.id}-{part}"
        with self._shipping:
            if name not in self._shipped:
                self._client.register_plugin(ModelPart(name, model.part(part), open_part))
                self._shipped.add(name)
        return name

    def _spread(
        self, plugin: str, method: Callable[..., Any], items: Sequence[Any], size: int, *arguments: Any
    ) -> list[Any]:
        # Dask runs a task again elsewhere if its worker dies.
        futures = [
            self._client.submit(_call, plugin, method, items[start : start + size], *arguments, pure=False)
            for start in range(0, len(items), size)
        ]
        return list(self._client.gather(futures))
