"""Measures the three methods on a trial: what they explain, and whether later reviews bear it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein

from pers_graph.aspects.config import Linking
from pers_graph.aspects.profiles import Profiles
from pers_graph.evaluation.judge import chance, praised_aspects
from pers_graph.evaluation.report import Table
from pers_graph.evaluation.trials import FULL, Trial
from pers_graph.explain.evidence import AspectEvidence, PlaceEvidence
from pers_graph.explain.graphs import GraphAlgorithms, Grouping, list_graph
from pers_graph.explain.methods import METHODS
from pers_graph.explain.reasons import Explainer, ReasonChooser
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.ranker import Ranking
from pers_graph.results import Place, Taste

GRAPHS: dict[Linking, str] = {"standout": "default", "paper": "paper's"}
PER_GROUP, DEPTH = 3, 100
DEEP_USERS = 1000  # whose top 100 are grouped; each of their graphs has thousands of edges
PLACES_A_BATCH = 10_000
Claim = tuple[int, int, str]  # user, place, aspect


@dataclass(frozen=True)
class _Known:
    """What a build would have known before the held-out reviews."""

    explainer: Explainer
    evidence: list[PlaceEvidence]
    tastes: dict[int, dict[str, Taste]]

    @classmethod
    def of(cls, trial: Trial, profiles: Profiles, explainer: Explainer) -> Self:
        places = trial.split.train.places
        evidence = [
            PlaceEvidence(Place(place, None, None, None, None, None, categories or [], None, None, None), True, [])
            for place, categories in places.select("id", "categories").iter_rows()
        ]
        for row in profiles.claims.iter_rows(named=True):
            evidence[row["place"]].aspects.append(AspectEvidence.of(row))
        tastes: dict[int, dict[str, Taste]] = {user: {} for user in trial.split.users.tolist()}
        for user, *taste in profiles.tastes.filter(pl.col("user").is_in(list(tastes))).iter_rows():
            tastes[user][taste[0]] = Taste(*taste)
        return cls(explainer, evidence, tastes)

    def grouped(
        self, users: Sequence[int], lists: Sequence[Ranking], method: str, linking: Linking, algorithms: GraphAlgorithms
    ) -> Iterator[list[Grouping]]:
        """With each group's places as the corpus numbers them."""
        step = PLACES_A_BATCH // max(1, *(len(ranking.places) for ranking in lists))
        for start in range(0, len(users), step):
            batch = [ranking.places.tolist() for ranking in lists[start : start + step]]
            graphs = [
                list_graph([self.evidence[place] for place in places], self.tastes[user], linking)
                for user, places in zip(users[start:], batch, strict=False)
            ]
            for places, groups in zip(batch, METHODS[method](graphs, algorithms), strict=True):
                yield [Grouping(group.aspects, [places[index] for index in group.places]) for group in groups]


class LaterPraise:
    """What the judge finds praised in held-out reviews, which have the columns user, place and text."""

    def __init__(self, reviews: pl.DataFrame) -> None:
        written = reviews.filter(pl.col("text") != "").unique(["user", "place"], keep="first", maintain_order=True)
        texts = written["text"].to_list()
        self._rows = {pair: row for row, pair in enumerate(written.select("user", "place").iter_rows())}
        self._praised = praised_aspects(texts)
        self._chance = {aspect: chance(praised, texts) for aspect, praised in self._praised.items()}

    def judge(self, claims: Sequence[Claim]) -> list[str | int | float]:
        """How many claims were put to the test, the share borne out, and that share over chance."""
        tested = [
            (aspect, self._rows[user, place])
            for user, place, aspect in claims
            if (user, place) in self._rows and aspect in self._praised
        ]
        borne_out = sum(bool(self._praised[aspect][row]) for aspect, row in tested)
        expected = sum(float(self._chance[aspect][row]) for aspect, row in tested)
        return [len(tested), borne_out / len(tested), borne_out / expected] if expected else [len(tested), "-", "-"]


def explanation_tables(
    trial: Trial, profiles: Profiles, explainer: Explainer, later: LaterPraise, algorithms: GraphAlgorithms
) -> list[Table]:
    """`profiles` and `explainer` come from the trial's training reviews alone."""
    known = _Known.of(trial, profiles, explainer)
    return [_reasons_table(trial, known, later, algorithms), _lists_table(trial, known, algorithms)]


def _reasons_table(trial: Trial, known: _Known, later: LaterPraise, algorithms: GraphAlgorithms) -> Table:
    users, lists = trial.split.users.tolist(), trial.lists[FULL]
    shown = [(user, place) for user, ranking in zip(users, lists, strict=True) for place in ranking.places.tolist()]
    choosers = {user: ReasonChooser(known.tastes[user], known.explainer) for user in users}
    leads = [
        (user, place, lead.aspect)
        for user, place in shown
        if (lead := choosers[user].lead(choosers[user].reasons(known.evidence[place])))
    ]
    rows = [["Each place's own reason", "-", len(leads) / max(len(shown), 1), *later.judge(leads), "-", "-"]]
    for linking, graph in GRAPHS.items():
        for method in METHODS:
            given: dict[tuple[int, int], dict[str, None]] = {}
            for user, groups in zip(users, known.grouped(users, lists, method, linking, algorithms), strict=True):
                for aspects, places in groups:
                    for place in places:
                        given.setdefault((user, place), {}).update(dict.fromkeys(aspects))
            claims = [(user, place, aspect) for (user, place), aspects in given.items() for aspect in aspects]
            deviations = [deviation(list(aspects), known.evidence[place]) for (_, place), aspects in given.items()]
            means: list[str | float] = np.mean(deviations, axis=0).tolist() if deviations else ["-", "-"]
            rows.append([method.title(), graph, len(given) / max(len(shown), 1), *later.judge(claims), *means])
    return Table(
        "Explanations of the top 20",
        ["Method", "Graph", "Explained", "Tested", "Borne out", "Over chance", "Deviation", "Of order alone"],
        rows,
        "Later reviews are read by a judge that counts words, shares nothing with the text model, and knows only the "
        "default aspects.",
    )


def deviation(given: list[str], evidence: PlaceEvidence) -> tuple[float, float]:
    """From all the place's popular aspects, and from only those given. Popularity is praise less complaints."""
    ordered = sorted((each.negative - each.positive, each.aspect) for each in evidence.aspects)
    popular = [aspect for unpopularity, aspect in ordered if unpopularity < 0]
    distance = Levenshtein.normalized_distance
    return distance(given, popular), distance(given, [aspect for aspect in popular if aspect in given])


def _lists_table(trial: Trial, known: _Known, algorithms: GraphAlgorithms) -> Table:
    split = trial.split
    chosen = np.random.default_rng(0).permutation(len(split.users))[:DEEP_USERS].tolist()
    users, histories = split.users[chosen].tolist(), [split.histories[row] for row in chosen]
    liked = [set(split.liked[row].tolist()) for row in chosen]
    deep, dap = (ranker.rank(histories, Filters(), DEPTH, because=False) for ranker in (trial.ranker, trial.dap))

    def accuracy(lists: Sequence[set[int]]) -> list[float]:
        hits = np.array([len(places & wanted) for places, wanted in zip(lists, liked, strict=True)])
        return [float(np.mean(hits / np.maximum(list(map(len, sizes)), 1))) for sizes in (lists, liked)]

    rows: list[list[str | int | float]] = []
    for method in METHODS:
        grouped = known.grouped(users, deep, method, "standout", algorithms)
        lists = [set(chain.from_iterable(group.places[:PER_GROUP] for group in groups)) for groups in grouped]
        rivals = [set(ranking.places[: len(own)].tolist()) for ranking, own in zip(dap, lists, strict=True)]
        rows.append([method.title(), float(np.mean(list(map(len, lists)))), *accuracy(lists), *accuracy(rivals)])
    return Table(
        "Lists by aspect",
        ["Method", "Length", "Precision", "Recall", "DAP precision", "DAP recall"],
        rows,
        f"Each group holds {PER_GROUP} of the top {DEPTH}, for {len(users):,} users. DAP's lists are as long.",
    )
