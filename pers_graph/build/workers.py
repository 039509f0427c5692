"""Where a build's text analysis and batch scoring run: in this process, or on a Dask cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from pers_graph.errors import BadInput
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranking
from pers_graph.wishes.indexing import Analysed, analyse_and_index


class Workers(Protocol):
    def read(self, model: BuildModels, texts: Sequence[str]) -> Analysed:
        """What `analyse_and_index` returns."""

    def rank(self, model: BuildModels, histories: Sequence[History], filters: Filters, n: int) -> list[Ranking]:
        """What `model.ranker.rank` returns."""


class ThisProcess:
    def read(self, model: BuildModels, texts: Sequence[str]) -> Analysed:
        return analyse_and_index(model.text_model, texts)

    def rank(self, model: BuildModels, histories: Sequence[History], filters: Filters, n: int) -> list[Ranking]:
        return model.ranker.rank(histories, filters, n)


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield ThisProcess()
        return
    try:
        from pers_graph.build.dask_cluster import DaskCluster
    except ModuleNotFoundError as error:
        raise BadInput('--scheduler needs Dask. Install PERS with its extra: pip install ".[dask]".') from error
    with DaskCluster(scheduler) as cluster:
        yield cluster
