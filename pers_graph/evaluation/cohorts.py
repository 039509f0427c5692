"""Sums up the lists of one or more trials, for a group of users."""

from collections.abc import Mapping, Sequence

import numpy as np

from pers_graph.evaluation import metrics
from pers_graph.evaluation.metrics import NDCG, PRECISION, RECALL
from pers_graph.evaluation.report import Cohort, Figure, Lead, Result
from pers_graph.evaluation.rivals import EASE, RIVALS
from pers_graph.evaluation.trials import Trial
from pers_graph.ranking.arrays import Flags, Floats, Ints

FEWEST_USERS = 200
FEWEST_HITS = 30  # users for whom the best method found something


class Outcomes:
    """A row for each user of each trial."""

    def __init__(self) -> None:
        self.users: list[int] = []
        self.visited: list[int] = []  # how many places each had been to before
        self._liked: list[Ints] = []
        self._reviewed: list[Ints] = []
        self._disliked: list[Ints] = []
        self._lists: dict[str, list[Ints]] = {}
        self._offered: set[int] = set()

    def add(self, trial: Trial) -> None:
        self.users += trial.split.users.tolist()
        self.visited += [len(history.been_to) for history in trial.split.histories]
        self._liked += trial.split.liked
        self._reviewed += trial.split.visited
        self._disliked += trial.split.disliked
        self._offered.update(trial.split.train.all_visits()["place"].unique())
        for method, lists in trial.lists.items():
            self._lists.setdefault(method, []).extend(ranking.places for ranking in lists)

    def cohort(self, name: str, chosen: Flags, seed: int) -> Cohort:
        rows = np.flatnonzero(chosen)
        _, people, appearances = np.unique(np.array(self.users)[rows], return_inverse=True, return_counts=True)
        lists = {method: [everyone[row] for row in rows] for method, everyone in self._lists.items()}
        liked, reviewed, disliked = (
            [each[row] for row in rows] for each in (self._liked, self._reviewed, self._disliked)
        )
        means: dict[str, Floats] = {}
        hits = 0
        for method, own in lists.items():
            values = metrics.measure(own, liked)
            # A user's folds are not independent, so they are averaged before people are resampled.
            by_person = np.zeros((len(appearances), *values.shape[1:]))
            np.add.at(by_person, people, values / appearances[people, None, None])
            means[method] = metrics.resampled_means(by_person, seed)
            hits = max(hits, int(np.count_nonzero(by_person[:, RECALL, -1])))
        ndcg = {method: mean[:, NDCG, -1] for method, mean in means.items()}
        standard = [ndcg[rival.name] for rival in RIVALS if not rival.time_aware]
        time_aware = [ndcg[rival.name] for rival in RIVALS if rival.time_aware and rival.name in ndcg]
        results = [
            Result(
                method,
                precision=metrics.by_length(mean[:, PRECISION]),
                recall=metrics.by_length(mean[:, RECALL]),
                f=metrics.by_length(metrics.f_score(mean[:, PRECISION], mean[:, RECALL])),
                ndcg=metrics.by_length(mean[:, NDCG]),
                coverage=len(np.unique(np.concatenate(lists[method]))) / len(self._offered),
                concentration=metrics.concentration(lists[method]),
                disliked=metrics.disliked_share(lists[method], reviewed, disliked),
                over_ease=_over_best(ndcg[method], [ndcg[EASE]]),
                over_standard=_over_best(ndcg[method], standard),
                over_time_aware=_over_best(ndcg[method], time_aware),
            )
            for method, mean in means.items()
        ]
        reliable = len(appearances) >= FEWEST_USERS and hits >= FEWEST_HITS
        return Cohort(name, len(appearances), reliable, results, find_lead(ndcg))


def find_lead(ndcg: Mapping[str, Floats]) -> Lead | None:
    """Each array is what `resampled_means` gives. They come from the same draws, so the intervals are paired."""
    winner, runner_up = sorted(ndcg, key=lambda method: -ndcg[method][0])[:2]
    best, second = ndcg[winner], ndcg[runner_up]
    return Lead(winner, runner_up, metrics.figure(best - second), _over_best(best, [second])) if best[0] else None


def _over_best(own: Floats, rivals: Sequence[Floats]) -> Figure | None:
    """Each array is what `resampled_means` gives. None if there is no rival, or it found too little."""
    best = max(rivals, key=lambda means: float(means[0]), default=None)
    return metrics.figure(own / best) if best is not None and best.all() else None
