"""Compares the ranker that a build would serve with its rivals."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.evaluation.cohorts import Outcomes
from pers_graph.evaluation.dataset import describe_dataset
from pers_graph.evaluation.report import Protocol, Report, Table
from pers_graph.evaluation.rivals import RIVALS
from pers_graph.evaluation.splits import REGULAR_REVIEWS, Split, splits, tuning_split
from pers_graph.evaluation.trials import FULL, Trial, run_trial, tune
from pers_graph.progress import Progress
from pers_graph.ranking.arrays import Flags
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.scorer import find_scorer


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What to evaluate, and how."""

    protocol: Protocol = "time"
    config: RankingConfig = field(default_factory=RankingConfig)
    scorers: Sequence[str] = ()  # further ones to compare
    tune: bool = False  # search for the rivals' best settings, within the training data
    seed: int = 0

    def __post_init__(self) -> None:
        if self.protocol not in get_args(Protocol):
            raise BadInput(f"There is no protocol {self.protocol!r}. Choose time, replay or paper.")
        if isinstance(self.scorers, str):
            raise BadInput("scorers takes a list, not one string.")
        for name in (self.config.scorer, *self.scorers):  # A wrong name fails now, and not after minutes of training.
            find_scorer(name)


def evaluate(
    corpus: Corpus,
    plan: Plan,
    progress: Progress,
    faults: Callable[[Flags], Flags] | None = None,
    extras: Callable[[Trial], Iterable[Table]] | None = None,
) -> Report:
    """`faults` finds `Corpus.faulted` from some of the visits. `extras` makes further tables from the first trial."""
    if not len(corpus.visits):
        raise BadInput("There are no reviews to evaluate on. Load some with `pers load`.")
    report = Report(protocol=plan.protocol, dataset=describe_dataset(corpus), seed=plan.seed, tuned=plan.tune)
    outcomes = Outcomes()
    others: dict[str, RankingConfig] = {}
    trial: Trial | None = None
    for split in splits(corpus, plan.protocol, plan.seed):
        report.description = split.description
        if not len(split.users):
            continue
        if faults:
            split = replace(split, train=replace(split.train, faulted=faults(split.seen)))
        others = others or _other_methods(split, plan, report, progress)
        last = trial if plan.protocol == "replay" else None
        trial = run_trial(split, plan.config, others, seed=plan.seed, progress=progress, last=last)
        if extras and not outcomes.users and plan.protocol != "replay":  # One week is too little for them.
            report.tables.extend(extras(trial))
        outcomes.add(trial)
    if not outcomes.users:
        report.notes.append("Too few people return: nobody liked a new place in the held-out reviews.")
        return report
    regular = np.array(outcomes.visited) >= REGULAR_REVIEWS
    groups = {"Users": np.ones(len(regular), bool)}
    if plan.protocol != "paper":
        groups = {"Regular users (5 or more places before)": regular, "Light users (1 to 4 places before)": ~regular}
    report.cohorts = [outcomes.cohort(name, rows, plan.seed) for name, rows in groups.items() if rows.any()]
    report.notes += [
        f"{cohort.name}: too few people return ({cohort.users:,}), or too few lists hit, for the figures to mean much."
        for cohort in report.cohorts
        if not cohort.reliable
    ]
    if plan.config.scorer != RankingConfig().scorer:
        report.notes.append(f"The rows named {FULL} use the scorer {plan.config.scorer}.")
    return report


def _other_methods(split: Split, plan: Plan, report: Report, progress: Progress) -> dict[str, RankingConfig]:
    """The rivals and the scorers asked for, by name. The paper's protocol has no dates for the time-aware rivals."""
    rivals = [rival for rival in RIVALS if plan.protocol != "paper" or not rival.time_aware]
    tuned: dict[str, dict[str, Any]] = {}
    if plan.tune:
        earlier = tuning_split(split.train, plan.protocol, plan.seed)
        if not len(earlier.users):
            raise BadInput("Too few people return within the training data to tune on. Leave out --tune.")
        tuned = tune(rivals, earlier, plan.config, seed=plan.seed, progress=progress)
        rows: list[list[str | int | float]] = [
            [name, ", ".join(f"{key} = {value}" for key, value in settings.items())] for name, settings in tuned.items()
        ]
        report.tables.append(Table("Tuned rivals", ["Method", "Settings"], rows, earlier.description))
    methods = {rival.name: rival.configured(plan.config, tuned.get(rival.name, {})) for rival in rivals}
    return methods | {name: plan.config.overridden({"scorer": name}) for name in plan.scorers}
