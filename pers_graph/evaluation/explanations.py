"""Measures the three methods on a trial: what they explain, and whether later reviews bear it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein

from pers_graph.aspects.config import AspectsConfig, Linking
from pers_graph.aspects.mentions import praises
from pers_graph.aspects.profiles import Profiler
from pers_graph.evaluation.report import Table
from pers_graph.evaluation.trials import FULL, Trial
from pers_graph.explain.config import ExplainConfig
from pers_graph.explain.evidence import AspectEvidence, PlaceEvidence
from pers_graph.explain.graphs import GraphAlgorithms, Grouping, list_graph
from pers_graph.explain.methods import METHODS
from pers_graph.explain.reasons import Explainer, ReasonChooser
from pers_graph.ranking.data import Filters, Ranked
from pers_graph.results import Place, Taste
from pers_graph.text.aspects import Aspect

GRAPHS: dict[Linking, str] = {"standout": "default", "paper": "paper's"}
PER_GROUP, DEPTH = 3, 100
DEEP_USERS = 1000  # whose top 100 are grouped; each of their graphs has thousands of edges
PLACES_A_BATCH = 10_000
Claim = tuple[int, int, str]  # user, place, aspect


@dataclass(frozen=True)
class _Known:
    """What a build would have known before the held-out reviews."""

    explainer: Explainer
    cards: list[PlaceEvidence]
    tastes: dict[int, dict[str, Taste]]

    @classmethod
    def of(cls, trial: Trial, mentions: pl.DataFrame, aspects: Sequence[Aspect]) -> Self:
        places = trial.split.train.places
        profiler, profiles = Profiler.fit(places, mentions, aspects, AspectsConfig())
        cards = [
            PlaceEvidence(Place(place, None, None, None, None, None, categories or [], None, None), True, [])
            for place, categories in places.select("id", "categories").iter_rows()
        ]
        for row in profiles.claims.iter_rows(named=True):
            cards[row["place"]].aspects.append(AspectEvidence.of(row))
        tastes: dict[int, dict[str, Taste]] = {user: {} for user in trial.split.users.tolist()}
        for user, *taste in profiles.tastes.filter(pl.col("user").is_in(list(tastes))).iter_rows():
            tastes[user][taste[0]] = Taste(*taste)
        return cls(Explainer(ExplainConfig(), profiler.priors, profiler.forecast), cards, tastes)

    def grouped(
        self, users: Sequence[int], lists: Sequence[Ranked], method: str, linking: Linking, scorer: GraphAlgorithms
    ) -> Iterator[list[Grouping]]:
        """With each group's places as the corpus numbers them."""
        step = PLACES_A_BATCH // max(1, *(len(ranked.places) for ranked in lists))
        for start in range(0, len(users), step):
            batch = [ranked.places.tolist() for ranked in lists[start : start + step]]
            graphs = [
                list_graph([self.cards[place] for place in places], self.tastes[user], linking)
                for user, places in zip(users[start:], batch, strict=False)
            ]
            for places, groups in zip(batch, METHODS[method](graphs, scorer), strict=True):
                yield [Grouping(group.aspects, [places[index] for index in group.places]) for group in groups]


class _Outcomes:
    """What people's held-out reviews praise, at the places that they liked."""

    def __init__(self, trial: Trial, later: pl.DataFrame) -> None:
        liked = {
            (user, p)
            for user, places in zip(trial.split.users.tolist(), trial.split.liked, strict=True)
            for p in places
        }
        rows = [row for row in later.select("user", "place", "aspect", praises).iter_rows() if row[:2] in liked]
        self._written = {row[:2] for row in rows}
        self._praised = {row[:3] for row in rows if row[3]}
        names, counts = np.unique([aspect for _, _, aspect in self._praised], return_counts=True)
        self._usual = dict(zip(names, counts / max(len(self._written), 1), strict=True))

    def judge(self, claims: Sequence[Claim]) -> list[str | int | float]:
        """How many claims were put to the test, the share borne out, and that share over chance."""
        tested = [claim for claim in claims if claim[:2] in self._written]
        borne, chance = sum(c in self._praised for c in tested), sum(self._usual.get(c[2], 0) for c in tested)
        return [len(tested), borne / len(tested), float(borne / chance)] if chance else [len(tested), "-", "-"]


def explanation_tables(
    trial: Trial, mentions: pl.DataFrame, aspects: Sequence[Aspect], scorer: GraphAlgorithms
) -> list[Table]:
    """`mentions` is the table that MentionTables describes, with `visit`: the review's row in the corpus."""
    held_out = pl.Series(trial.split.later[mentions["visit"].to_numpy()])
    known, outcomes = _Known.of(trial, mentions.filter(~held_out), aspects), _Outcomes(trial, mentions.filter(held_out))
    return [_reasons_table(trial, known, outcomes, scorer), _lists_table(trial, known, scorer)]


def _reasons_table(trial: Trial, known: _Known, outcomes: _Outcomes, scorer: GraphAlgorithms) -> Table:
    users, lists = trial.split.users.tolist(), trial.lists[FULL]
    shown = [(user, place) for user, ranked in zip(users, lists, strict=True) for place in ranked.places.tolist()]
    choosers = {user: ReasonChooser(known.tastes[user], known.explainer) for user in users}
    leads = [
        (user, place, lead.aspect)
        for user, place in shown
        if (lead := choosers[user].lead(choosers[user].reasons(known.cards[place])))
    ]
    rows = [["Each place's own reason", "-", len(leads) / max(len(shown), 1), *outcomes.judge(leads), "-", "-"]]
    for linking, graph in GRAPHS.items():
        for method in METHODS:
            given: dict[tuple[int, int], dict[str, None]] = {}
            for user, groups in zip(users, known.grouped(users, lists, method, linking, scorer), strict=True):
                for aspects, places in groups:
                    for place in places:
                        given.setdefault((user, place), {}).update(dict.fromkeys(aspects))
            claims = [(user, place, aspect) for (user, place), aspects in given.items() for aspect in aspects]
            deviations = [deviation(list(aspects), known.cards[place]) for (_, place), aspects in given.items()]
            means: list[str | float] = np.mean(deviations, axis=0).tolist() if deviations else ["-", "-"]
            rows.append([method.title(), graph, len(given) / max(len(shown), 1), *outcomes.judge(claims), *means])
    return Table(
        "Explanations of the top 20",
        ["Method", "Graph", "Explained", "Tested", "Borne out", "Over chance", "Deviation", "Of order alone"],
        rows,
        "A reason is tested where the user later liked the place, and borne out if that review praises the aspect. "
        "Deviation is the Levenshtein distance between a place's aspects in the order of its groups and in the order "
        "of their popularity, over the longer length; the last column leaves out aspects that no group names.",
    )


def deviation(given: list[str], card: PlaceEvidence) -> tuple[float, float]:
    """From all the place's popular aspects, and from only those given. Popularity is praise less complaints."""
    ordered = sorted((each.negative - each.positive, each.aspect) for each in card.aspects)
    popular = [aspect for unpopularity, aspect in ordered if unpopularity < 0]
    distance = Levenshtein.normalized_distance
    return distance(given, popular), distance(given, [aspect for aspect in popular if aspect in given])


def _lists_table(trial: Trial, known: _Known, scorer: GraphAlgorithms) -> Table:
    split = trial.split
    chosen = np.random.default_rng(0).permutation(len(split.users))[:DEEP_USERS].tolist()
    users, histories = split.users[chosen].tolist(), [split.histories[row] for row in chosen]
    liked = [set(split.liked[row].tolist()) for row in chosen]
    deep, dap = (ranker.rank(histories, Filters(), DEPTH) for ranker in (trial.ranker, trial.dap))

    def accuracy(lists: Sequence[set[int]]) -> list[float]:
        hits = np.array([len(places & wanted) for places, wanted in zip(lists, liked, strict=True)])
        return [float(np.mean(hits / np.maximum(list(map(len, sizes)), 1))) for sizes in (lists, liked)]

    rows: list[list[str | int | float]] = []
    for method in METHODS:
        grouped = known.grouped(users, deep, method, "standout", scorer)
        lists = [set(chain.from_iterable(group.places[:PER_GROUP] for group in groups)) for groups in grouped]
        rivals = [set(ranked.places[: len(own)].tolist()) for ranked, own in zip(dap, lists, strict=True)]
        rows.append([method.title(), float(np.mean(list(map(len, lists)))), *accuracy(lists), *accuracy(rivals)])
    return Table(
        "Lists by aspect",
        ["Method", "Length", "Precision", "Recall", "DAP precision", "DAP recall"],
        rows,
        f"Each group holds {PER_GROUP} of the top {DEPTH}, for {len(users):,} users. DAP's lists are as long.",
    )
