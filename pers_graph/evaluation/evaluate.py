"""Compares the full model with popularity, EASE and DAP."""

from collections.abc import Callable, Iterable

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.evaluation import metrics
from pers_graph.evaluation.metrics import NDCG, PRECISION, RECALL
from pers_graph.evaluation.report import Cohort, Protocol, Report, Result, Table
from pers_graph.evaluation.splits import LEAST_REVIEWS, paper_folds, time_split
from pers_graph.evaluation.trials import EASE, Trial, run_trial
from pers_graph.progress import Progress
from pers_graph.ranking.data import Corpus, Flags, Floats, Ints

LEAST_USERS = 200
LEAST_HITS = 30  # users for whom the best method found something


def evaluate(
    corpus: Corpus,
    protocol: Protocol = "time",
    *,
    seed: int,
    progress: Progress,
    extras: Callable[[Trial], Iterable[Table]] | None = None,
) -> Report:
    """`extras` makes further tables from the first trial."""
    if protocol not in ("time", "paper"):
        raise BadInput(f"There is no protocol {protocol!r}. Choose time or paper.")
    if not len(corpus.visits):
        raise BadInput("There are no reviews to evaluate on. Load some with `pers load`.")
    report, tally = Report(protocol, "", []), _Tally()
    for split in [time_split(corpus, seed)] if protocol == "time" else paper_folds(corpus, seed):
        report.description = split.description
        if len(split.users):
            trial = run_trial(split, seed=seed, progress=progress)
            if extras and not tally.users:
                report.tables.extend(extras(trial))
            tally.add(trial)
    if not tally.users:
        report.notes.append("Too few people return: nobody liked a new place in the held-out reviews.")
        return report
    regular = np.array(tally.visited) >= LEAST_REVIEWS
    groups = {"Users": np.ones(len(regular), bool)}
    if protocol == "time":
        groups = {"Regular users (5 or more places before)": regular, "Light users (1 to 4 places before)": ~regular}
    report.cohorts = [tally.cohort(name, rows, seed) for name, rows in groups.items() if rows.any()]
    report.notes += [
        f"{cohort.name}: too few people return ({cohort.users:,}), or too few lists hit, for the figures to mean much."
        for cohort in report.cohorts
        if not cohort.reliable
    ]
    return report


class _Tally:
    """A row for each user of each trial."""

    def __init__(self) -> None:
        self.users: list[int] = []
        self.visited: list[int] = []
        self._liked: list[Ints] = []
        self._lists: dict[str, list[Ints]] = {}
        self._offered: set[int] = set()

    def add(self, trial: Trial) -> None:
        self.users += trial.split.users.tolist()
        self.visited += [len(np.unique(history.places)) for history in trial.split.histories]
        self._liked += trial.split.liked
        self._offered.update(trial.split.train.visits["place"].unique())
        for method, lists in trial.lists.items():
            self._lists.setdefault(method, []).extend(ranked.places for ranked in lists)

    def cohort(self, name: str, chosen: Flags, seed: int) -> Cohort:
        rows = np.flatnonzero(chosen)
        _, people, appearances = np.unique(np.array(self.users)[rows], return_inverse=True, return_counts=True)
        means: dict[str, Floats] = {}
        coverage, hits = {}, 0
        for method, everyone in self._lists.items():
            lists = [everyone[row] for row in rows]
            values = metrics.measure(lists, [self._liked[row] for row in rows])
            # A user's folds are not independent, so they are averaged before people are resampled.
            by_person = np.zeros((len(appearances), *values.shape[1:]))
            np.add.at(by_person, people, values / appearances[people, None, None])
            means[method] = metrics.resampled_means(by_person, seed)
            coverage[method] = len(np.unique(np.concatenate(lists))) / len(self._offered)
            hits = max(hits, int(np.count_nonzero(by_person[:, RECALL, -1])))
        ease = means[EASE][:, NDCG, -1]
        results = [
            Result(
                method,
                precision=metrics.by_length(mean[:, PRECISION]),
                recall=metrics.by_length(mean[:, RECALL]),
                f=metrics.by_length(metrics.f_score(mean[:, PRECISION], mean[:, RECALL])),
                ndcg=metrics.by_length(mean[:, NDCG]),
                coverage=coverage[method],
                over_ease=metrics.figure(mean[:, NDCG, -1] / ease) if ease.all() else None,
            )
            for method, mean in means.items()
        ]
        return Cohort(name, len(appearances), len(appearances) >= LEAST_USERS and hits >= LEAST_HITS, results)
