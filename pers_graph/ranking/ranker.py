"""Makes lists. A Ranker holds nothing of any one person: each call brings the history that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from pers_graph import artifacts
from pers_graph.errors import BadInput, Unavailable
from pers_graph.geo import surface_km
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.because import COMPETITORS, FIRST_PAGE, SOURCES_AN_ITEM, find_sources
from pers_graph.ranking.catalog import locate
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.filters import ANYWHERE, Filters, current_region, find_scope, passing_places, trip_origin
from pers_graph.ranking.group_query import GroupQuery
from pers_graph.ranking.history import History
from pers_graph.ranking.retrieval import Retriever
from pers_graph.ranking.rounds import GAP, Rounds
from pers_graph.ranking.rules import Rules
from pers_graph.ranking.scorer import Scorer, find_scorer
from pers_graph.ranking.similarity import similar_scores
from pers_graph.ranking.text_embedder import TextEmbedder

LeftOut = Literal[
    "closed",
    "already reviewed",
    "already visited",
    "filtered",
    "other region",
    "disliked chain",
    "faulted",
    "other branch",
]


@dataclass(frozen=True)
class Ranking:
    """A list, best first. Arrays are [results] unless marked."""

    places: Ints
    scores: Floats
    distances_km: Floats  # from `Filters.near`, or else from where the user is; NaN if unknown
    because: Ints  # [results, SOURCES_AN_ITEM] liked places without which each result would score lower; -1: none


@dataclass(frozen=True)
class ScoreBreakdown:
    """Why one place scores as it does for one person."""

    score: float
    rank: int | None  # from 1, in the default list; None if a rule leaves the place out
    contributions: dict[str, float]  # by kind of feature; they add up to the score
    because: Ints  # liked places without which it would score lower, strongest first
    left_out: LeftOut | None = None
    faulted_on: str | None = None  # the aspect, when `left_out` is "faulted"


@dataclass(frozen=True)
class RankerState:
    """What a build saves, apart from the scorer."""

    config: RankingConfig
    seed: int
    snapshot: Snapshot
    embedder: TextEmbedder
    faulted: Flags  # [aspects, places]
    disliked: Flags  # [places] by their reviewers
    exposure: Floats  # [places] as Rules describes it
    trained_on: Ints  # a sketch of the reviews that the scorer learned from
    likeness_from: tuple[int, int]  # how many places and visits there were when the Likeness was learned
    notes: list[str]  # what the data lacked


class Ranker:
    def __init__(self, state: RankerState, scorer: Scorer) -> None:
        self.state, self.scorer = state, scorer
        self.snapshot, self.catalog = state.snapshot, state.snapshot.catalog
        self.now = int(self.catalog.last_days.max())
        self.notes = [*state.notes, *scorer.remarks()]
        self._rules = Rules(state.config.rules, state.snapshot, state.faulted, state.exposure)
        self._retriever = Retriever(state.snapshot, scorer, state.config.retrieval)

    def save(self, folder: Path) -> None:
        artifacts.save(self.state, folder)
        self.scorer.save(folder)

    @classmethod
    def open(cls, folder: Path) -> "Ranker":
        state = artifacts.load(RankerState, folder)
        try:
            scorer_class = find_scorer(state.config.scorer)
        except BadInput as error:  # The request is not at fault.
            raise Unavailable(f"The build uses a scorer that this process lacks. {error}") from error
        return cls(state, scorer_class.load(folder))

    def rank(self, histories: Sequence[History], filters: Filters, n: int, *, because: bool = True) -> list[Ranking]:
        """A list for each person. Finding `because` takes most of the time."""
        passing = passing_places(self.catalog, filters)
        return [self._rank([history], filters, passing, n, because) for history in histories]

    def rank_group(self, histories: Sequence[History], filters: Filters, n: int) -> Ranking:
        """One list for them all, by their mean score. It has no `because`, which would show one member's history."""
        if not histories:
            raise BadInput("A group needs at least one member.")
        return self._rank(histories, filters, passing_places(self.catalog, filters), n, because=False)

    def similar(self, place: int, filters: Filters, n: int) -> Ranking:
        """Places like this one, other than its own branches."""
        catalog, near = self.catalog, locate(filters.near)
        origin = near if near is not None or np.isnan(catalog.xyz[place, 0]) else catalog.xyz[place]
        origin = trip_origin(catalog, filters, origin)
        region = current_region(catalog, History(np.array([place])), near)
        passing = passing_places(catalog, filters) & (catalog.chains != catalog.chains[place])
        scope = find_scope(catalog, filters, passing, region, origin)
        rounds = Rounds(
            catalog,
            scope,
            score=partial(similar_scores, self.snapshot, place),
            shortlist=np.flatnonzero(scope.passing & scope.home(catalog) & ~self.state.disliked),
            by_appeal=self._retriever.by_appeal,
            allowed=scope.passing,
            disliked=self.state.disliked,
            held_back=np.zeros(len(catalog), bool),
        )
        places, scores = rounds.first(n)
        return Ranking(places, scores, self._distances(places, origin), _no_sources(places))

    def breakdown(self, history: History, place: int, filters: Filters | None = None) -> ScoreBreakdown:
        """Why a place scores as it does in this person's list, or why it is not there."""
        filters, alone = filters or Filters(), np.array([place])
        group = GroupQuery(self.scorer, self._rules, [history], filters, passing_places(self.catalog, filters))
        parts = self.scorer.contributions(group.queries[0], place)
        for kind, term in group.rule_terms(alone).items():
            parts[kind] = parts.get(kind, 0) + float(term[0])
        rounds, rank = self._rounds(group), 1
        (sources,) = self._sources(group, alone, rounds.first(COMPETITORS)[0])
        because = sources[sources >= 0]
        for places, scores in rounds if rounds.may_hold(place) else ():
            if len(found := np.flatnonzero(places == place)):
                score = float(scores[found[0]])
                if (lowered := score - sum(parts.values())) < -GAP / 2:  # More than rounding.
                    parts["disliked" if self.state.disliked[place] else "outside the shortlist"] = lowered
                return ScoreBreakdown(score, rank + int(found[0]), parts, because)
            rank += len(places)
        left_out, faulted_on = self._left_out(group, history, filters, place)
        return ScoreBreakdown(sum(parts.values()), None, parts, because, left_out, faulted_on)

    def _left_out(
        self, group: GroupQuery, history: History, filters: Filters, place: int
    ) -> tuple[LeftOut, str | None]:
        if not self.catalog.open[place]:
            return "closed", None
        if place in self._rules.known_to([history], filters.revisit):
            return "already reviewed" if place in history.places else "already visited", None
        if not group.scope.passing[place]:
            return "filtered", None
        if group.scope.region not in (ANYWHERE, self.catalog.regions[place]):
            return "other region", None
        if self._rules.disliked_chains([history])[place]:
            return "disliked chain", None
        faults = [aspect for aspect in self._rules.concerns(history) if self.state.faulted[aspect, place]]
        return ("faulted", self.catalog.aspects[faults[0]]) if faults else ("other branch", None)

    def _rank(self, histories: Sequence[History], filters: Filters, passing: Flags, n: int, because: bool) -> Ranking:
        group = GroupQuery(self.scorer, self._rules, histories, filters, passing)
        places, scores = self._rounds(group).first(max(n, COMPETITORS))
        sources = self._sources(group, places[: max(n, FIRST_PAGE)], places) if because else _no_sources(places)
        return Ranking(places[:n], scores[:n], self._distances(places[:n], group.origin), sources[:n])

    def _rounds(self, group: GroupQuery) -> Rounds:
        allowed, faulted = group.admitted()
        return Rounds(
            self.catalog,
            group.scope,
            score=group.scores,
            shortlist=self._retriever.shortlist(group, allowed & ~self.state.disliked),
            by_appeal=self._retriever.by_appeal,
            allowed=allowed,
            disliked=self.state.disliked,
            held_back=faulted,
        )

    def _sources(self, group: GroupQuery, places: Ints, listed: Ints) -> Ints:
        (query,) = group.queries
        return find_sources(group.scores_for, query, places, listed[:COMPETITORS], self.state.config.because)

    def _distances(self, places: Ints, origin: Floats | None) -> Floats:
        return np.full(len(places), np.nan) if origin is None else surface_km(self.catalog.xyz[places], origin)


def _no_sources(places: Ints) -> Ints:
    return np.full((len(places), SOURCES_AN_ITEM), -1)
