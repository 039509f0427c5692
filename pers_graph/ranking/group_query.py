"""The people whom one list is for: one person, or a group whose scores are averaged."""

from collections.abc import Sequence

import numpy as np

from pers_graph.geo import squared_km
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.catalog import Catalog, locate
from pers_graph.ranking.filters import ANYWHERE, Filters, current_region, find_scope, trip_origin
from pers_graph.ranking.history import History
from pers_graph.ranking.rules import Rules
from pers_graph.ranking.scorer import Query, Scorer


class GroupQuery:
    def __init__(
        self, scorer: Scorer, rules: Rules, histories: Sequence[History], filters: Filters, passing: Flags
    ) -> None:
        """`passing` is what `passing_places` gives for the filters."""
        self.rules, self.histories, self._scorer = rules, histories, scorer
        self._revisit, self.wish_fit = filters.revisit, filters.wish_fit
        snapshot, near = rules.snapshot, locate(filters.near)
        region = _shared_region(snapshot.catalog, histories, near)
        self.queries = [Query(history, region, snapshot) for history in histories]
        stated = [locate(history.position) for history in histories] if near is None else [near]
        points = [point for point in stated if point is not None]
        centres = points or [each.profile.points.centre for each in self.queries if len(each.profile.points.offsets)]
        # Distances and a radius are measured from the origin.
        self.origin: Floats | None = np.add.reduce(centres) / len(centres) if centres else None
        # A stated point also draws the list toward it, unless it is only the centre of a radius.
        self.point = self.origin if points and (near is None or filters.radius_km is None) else None
        if not points:
            self.origin = trip_origin(snapshot.catalog, filters, self.origin)
        self.scope = find_scope(snapshot.catalog, filters, passing, region, self.origin)
        if self.scope.region != region:
            self.queries = [Query(history, self.scope.region, snapshot) for history in histories]

    def admitted(self) -> tuple[Flags, Flags]:
        """The places that may be shown, and those held back only for being faulted."""
        passing = self.scope.passing & ~self.rules.disliked_chains(self.histories)
        passing[self.rules.known_to(self.histories, self._revisit)] = False
        faulted = self.rules.faulted_for(self.histories)
        return passing & ~faulted, passing & faulted

    def scores(self, places: Ints) -> Floats:
        return self.combined([self._scorer.score(query, places) for query in self.queries], places)

    def scores_for(self, queries: Sequence[Query], places: Ints) -> Floats:
        """[queries, places] as if the list were for each query alone, under the same rules."""
        return self.combined([self._scorer.score_each(queries, places)], places)

    def combined(self, members_scores: list[Floats], places: Ints) -> Floats:
        mean: Floats = members_scores[0] if len(members_scores) == 1 else np.mean(members_scores, axis=0)
        return sum(self.rule_terms(places).values(), mean)

    def rule_terms(self, places: Ints) -> dict[str, Floats]:
        """What the rules add to the scorer's scores, by kind."""
        terms = {"variety": self.rules.variety_term(places)} if self.rules.config.variety else {}
        if any(history.cares for history in self.histories):
            terms["aspects"] = self.rules.care_term(self.histories, places)
        if self.point is not None:
            xyz = self.rules.snapshot.catalog.xyz[places]
            terms["distance"] = self.rules.distance_term(squared_km(xyz, self.point))
        if self.wish_fit is not None:
            is_known = self.point is not None or any(
                len(each.places) or len(each.events.places) or each.cares for each in self.histories
            )
            config = self.rules.config
            terms["wish"] = (config.wish_weight if is_known else config.lone_wish_weight) * self.wish_fit[places]
        return terms


def _shared_region(catalog: Catalog, histories: Sequence[History], near: Floats | None) -> int:
    """That of the point, or else the one where most of the group are."""
    if near is not None:
        return current_region(catalog, histories[0], near)
    regions = [current_region(catalog, history, None) for history in histories]
    return max(sorted(set(regions) - {ANYWHERE}), key=regions.count, default=ANYWHERE)
