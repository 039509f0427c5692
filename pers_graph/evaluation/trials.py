"""Trains every method on one split. Nothing is stored, so the served build is never touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pers_graph.evaluation import metrics
from pers_graph.evaluation.rivals import DAP, Rival
from pers_graph.evaluation.splits import Split
from pers_graph.progress import Progress
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.ranker import Ranker, Ranking
from pers_graph.ranking.training import fit_ranker, training_data

FULL = "PERS"
TUNING_USERS = 2000


@dataclass(frozen=True)
class Trial:
    split: Split
    ranker: Ranker  # the one that a build would serve
    dap: Ranker
    lists: dict[str, list[Ranking]]  # by method, a list for each of `split.users`


def run_trial(
    split: Split, config: RankingConfig, others: Mapping[str, RankingConfig], *, seed: int, progress: Progress
) -> Trial:
    """`others` are the methods to set beside `config`'s, by name. All share its features, regions and rules."""
    data = training_data(split.train, config, seed=seed, progress=progress)
    kept, lists = {}, {}
    for name, own_config in {**others, FULL: config}.items():
        ranker = fit_ranker(split.train, replace(data, config=own_config))
        with progress.stage(f"Lists: {name}"):
            lists[name] = ranker.rank(split.histories, Filters(), metrics.LONGEST, because=False)
        if name in (FULL, DAP):
            kept[name] = ranker
    return Trial(split, kept[FULL], kept[DAP], lists)


def tune(
    rivals: Sequence[Rival], split: Split, config: RankingConfig, *, seed: int, progress: Progress
) -> dict[str, dict[str, Any]]:
    """The settings of each rival's grid that do best on `split`, which must lie within the training data."""
    data = training_data(split.train, config, seed=seed, progress=progress)
    rows = np.random.default_rng(seed).permutation(len(split.users))[:TUNING_USERS]
    histories, liked = [split.histories[row] for row in rows], [split.liked[row] for row in rows]
    best = {}
    for rival in (rival for rival in rivals if rival.grid):
        found = []
        with progress.stage(f"Tuning: {rival.name}", len(rival.trials())) as advance:
            for settings in rival.trials():
                ranker = fit_ranker(split.train, replace(data, config=rival.configured(config, settings)))
                lists = [each.places for each in ranker.rank(histories, Filters(), metrics.LONGEST, because=False)]
                found.append(metrics.measure(lists, liked)[:, metrics.NDCG, -1].mean())
                advance(1)
        best[rival.name] = rival.trials()[int(np.argmax(found))]
    return best
