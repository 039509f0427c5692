"""Trains every method on one split. Nothing is stored, so the served build is never touched."""

from dataclasses import dataclass

from pers_graph.evaluation.baselines import Ease, Popularity
from pers_graph.evaluation.dap import Dap
from pers_graph.evaluation.metrics import LENGTHS
from pers_graph.evaluation.splits import Split
from pers_graph.progress import Progress
from pers_graph.ranking.data import Filters, Ranked
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.timeline import Log
from pers_graph.ranking.training import train_ranker

POPULARITY, EASE, DAP, FULL = "Popularity", "EASE", "DAP", "PERS"


@dataclass(frozen=True)
class Trial:
    split: Split
    ranker: Ranker
    dap: Dap
    lists: dict[str, list[Ranked]]  # by method, a list for each of `split.users`


def run_trial(split: Split, *, seed: int, progress: Progress) -> Trial:
    ranker = train_ranker(split.train, seed=seed, progress=progress)
    catalog = ranker.model.catalog
    with progress.stage("Baselines and lists", 4) as advance:
        log = Log.of(split.train, catalog.last_days)
        dap, lists = Dap(split.train, catalog, log, seed), {}
        for name, method in {POPULARITY: Popularity(catalog, log), EASE: Ease(catalog, log), DAP: dap}.items():
            lists[name] = method.rank(split.histories, Filters(), LENGTHS[-1])
            advance(1)
        lists[FULL] = ranker.rank(split.histories, Filters(), LENGTHS[-1])
    return Trial(split, ranker, dap, lists)
