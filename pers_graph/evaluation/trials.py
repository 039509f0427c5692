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
from pers_graph.ranking.refreshing import refresh_with_vectors, retraining_due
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
    split: Split,
    config: RankingConfig,
    others: Mapping[str, RankingConfig],
    *,
    seed: int,
    progress: Progress,
    last: Trial | None = None,
) -> Trial:
    """`others` are the methods to set beside `config`'s, by name. All share its features, regions and rules.

    `last` is a trial on an earlier part of the same reviews. Its ranker is updated, until it is due to be trained.
    """
    data = training_data(split.train, config, seed=seed, progress=progress)
    kept, lists = {}, {}
    for name, own_config in {**others, FULL: config}.items():
        if name == FULL and last and not retraining_due(last.ranker, split.train):
            ranker = _updated(last, split)
        else:
            ranker = fit_ranker(split.train, replace(data, config=own_config))
        with progress.stage(f"Lists: {name}"):
            lists[name] = ranker.rank(split.histories, Filters(), metrics.LONGEST, because=False)
        if name in (FULL, DAP):
            kept[name] = ranker
    return Trial(split, kept[FULL], kept[DAP], lists)


def _updated(last: Trial, split: Split) -> Ranker:
    added = split.train.only(~last.split.seen[split.seen])
    return refresh_with_vectors(last.ranker, split.train, added.visits["place"].to_numpy(), added.text_vectors)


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
