"""Makes lists. A Ranker holds nothing of any one person: each call brings the history that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from pers_graph import artifacts
from pers_graph.errors import BadInput, Unavailable
from pers_graph.geo import surface_km
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.catalog import locate
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.filters import ANYWHERE, Filters, current_region, find_scope, passing_places
from pers_graph.ranking.group_query import GroupQuery
from pers_graph.ranking.history import History
from pers_graph.ranking.retrieval import Retriever
from pers_graph.ranking.rounds import GAP, Rounds
from pers_graph.ranking.rules import Rules
from pers_graph.ranking.scorer import Scorer, find_scorer
from pers_graph.ranking.similarity import influences, similar_scores

BECAUSE_PLACES = 3


@dataclass(frozen=True)
class Ranking:
    """A list, best first. Each array is [results]."""

    places: Ints
    scores: Floats
    distances_km: Floats  # from `Filters.near`, or else from where the user is; NaN if unknown
    because: Ints  # the liked past place that counts most for each result, or -1


@dataclass(frozen=True)
class ScoreBreakdown:
    """Why one place scores as it does for one person."""

    score: float
    rank: int | None  # from 1, in the default list; None if a rule leaves the place out
    contributions: dict[str, float]  # by kind of feature; they add up to the score
    because: Ints  # the liked past places that count most, strongest first
    left_out: str | None = None  # "closed", "already reviewed", "other region", "other branch", "faulted", "filtered"
    faulted_on: str | None = None  # the aspect, when `left_out` is "faulted"


@dataclass(frozen=True)
class RankerState:
    """What a build saves, apart from the scorer."""

    config: RankingConfig
    seed: int
    snapshot: Snapshot
    faulted: Flags  # [aspects, places]
    trained_on: Ints  # a sketch of the reviews that the scorer learned from
    notes: list[str]  # what the data lacked


class Ranker:
    def __init__(self, state: RankerState, scorer: Scorer) -> None:
        self.state, self.scorer = state, scorer
        self.snapshot, self.catalog = state.snapshot, state.snapshot.catalog
        self.now = int(self.catalog.last_days.max())
        self.notes = [*state.notes, *scorer.remarks()]
        self._rules = Rules(state.config.rules, state.snapshot, state.faulted)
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

    def rank(self, histories: Sequence[History], filters: Filters, n: int) -> list[Ranking]:
        """A list for each person."""
        passing = passing_places(self.catalog, filters)
        return [self._rank([history], filters, passing, n) for history in histories]

    def rank_group(self, histories: Sequence[History], filters: Filters, n: int) -> Ranking:
        """One list for them all, by their mean score."""
        if not histories:
            raise BadInput("A group needs at least one member.")
        return self._rank(histories, filters, passing_places(self.catalog, filters), n)

    def similar(self, place: int, filters: Filters, n: int) -> Ranking:
        """Places like this one, other than its own branches."""
        catalog, near = self.catalog, locate(filters.near)
        origin = near if near is not None or np.isnan(catalog.xyz[place, 0]) else catalog.xyz[place]
        region = current_region(catalog, History(np.array([place])), near)
        passing = passing_places(catalog, filters) & (catalog.chains != catalog.chains[place])
        scope = find_scope(catalog, filters, passing, region, origin)
        rounds = Rounds(
            catalog,
            scope,
            score=partial(similar_scores, self.snapshot, place),
            shortlist=np.flatnonzero(scope.passing & scope.home(catalog)),
            by_appeal=self._retriever.by_appeal,
            allowed=scope.passing,
            held_back=np.zeros(len(catalog), bool),
        )
        places, scores = rounds.first(n)
        return Ranking(places, scores, self._distances(places, origin), np.full(len(places), place))

    def breakdown(self, history: History, place: int, filters: Filters | None = None) -> ScoreBreakdown:
        """Why a place scores as it does in this person's list, or why it is not there."""
        filters, alone = filters or Filters(), np.array([place])
        group = GroupQuery(self.scorer, self._rules, [history], filters, passing_places(self.catalog, filters))
        parts = self.scorer.contributions(group.queries[0], place)
        for kind, term in group.rule_terms(alone).items():
            parts[kind] = parts.get(kind, 0) + float(term[0])
        sources, strengths = influences(self.snapshot, group.queries[0].profile, alone)
        strongest = np.argsort(-strengths[:, 0], kind="stable")[: np.count_nonzero(strengths)]
        because = sources[strongest[:BECAUSE_PLACES]]
        rounds, rank = self._rounds(group), 1
        for places, scores in rounds if rounds.may_hold(place) else ():
            if len(found := np.flatnonzero(places == place)):
                score = float(scores[found[0]])
                if (lowered := score - sum(parts.values())) < -GAP / 2:  # More than rounding.
                    parts["outside the shortlist"] = lowered
                return ScoreBreakdown(score, rank + int(found[0]), parts, because)
            rank += len(places)
        left_out, faulted_on = self._left_out(group, history, place)
        return ScoreBreakdown(sum(parts.values()), None, parts, because, left_out, faulted_on)

    def _left_out(self, group: GroupQuery, history: History, place: int) -> tuple[str, str | None]:
        if not self.catalog.open[place]:
            return "closed", None
        if place in history.places:
            return "already reviewed", None
        if not group.scope.passing[place]:
            return "filtered", None
        if group.scope.region not in (ANYWHERE, self.catalog.regions[place]):
            return "other region", None
        faults = [aspect for aspect in self._rules.concerns(history) if self.state.faulted[aspect, place]]
        return ("faulted", self.catalog.aspects[faults[0]]) if faults else ("other branch", None)

    def _rank(self, histories: Sequence[History], filters: Filters, passing: Flags, n: int) -> Ranking:
        group = GroupQuery(self.scorer, self._rules, histories, filters, passing)
        places, scores = self._rounds(group).first(n)
        return Ranking(places, scores, self._distances(places, group.origin), self._because(group, places))

    def _rounds(self, group: GroupQuery) -> Rounds:
        allowed, faulted = group.admitted()
        shortlist = self._retriever.shortlist(group, allowed)
        return Rounds(self.catalog, group.scope, group.scores, shortlist, self._retriever.by_appeal, allowed, faulted)

    def _because(self, group: GroupQuery, places: Ints) -> Ints:
        pairs = [influences(self.snapshot, query.profile, places) for query in group.queries]
        sources: Ints = np.concatenate([[-1], *(sources for sources, _ in pairs)])
        strengths = np.concatenate([np.zeros((1, len(places))), *(strengths for _, strengths in pairs)])
        return sources.take(np.asarray(strengths.argmax(axis=0)))

    def _distances(self, places: Ints, origin: Floats | None) -> Floats:
        return np.full(len(places), np.nan) if origin is None else surface_km(self.catalog.xyz[places], origin)
