"""Narrows a region's places to the shortlist that is scored in full."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import Field

from pers_graph.config import Section
from pers_graph.ranking.arrays import Flags, Floats, Ints, top
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.scorer import Query, Scorer

if TYPE_CHECKING:
    from pers_graph.ranking.group_query import GroupQuery

LATEST_OWN_PLACES = 30
POOL_SHARE_AT_A_POINT = 0.25  # such a pool is made anew for each list, and distance has already narrowed it
POOL_SHARE_OF_A_WISH = 0.1  # likewise


class RetrievalConfig(Section):
    """The most appealing places of a region form a pool. A pre-ranker picks each person's shortlist from it."""

    pool: int = Field(default=4000, ge=10)
    """How many places the pre-ranker scores."""
    shortlist: int = Field(default=160, ge=1)
    """How many of those are scored in full."""
    linked: int = Field(default=6, ge=0)
    """Where the pool is full, this many neighbours of each of this many latest visits join the shortlist."""


class Pool(NamedTuple):
    places: Ints
    pre_ranker: Callable[[Query], Floats]


class Retriever:
    def __init__(self, snapshot: Snapshot, scorer: Scorer, config: RetrievalConfig) -> None:
        self._snapshot, self._scorer, self._config = snapshot, scorer, config
        self._appeal = scorer.appeal(snapshot)
        self.by_appeal: Ints = np.argsort(-self._appeal, kind="stable")
        self._usual_pools: dict[int, Pool] = {}  # by region

    def shortlist(self, group: "GroupQuery", allowed: Flags) -> Ints:
        config, pool = self._config, self._pool(group)
        usable = allowed[pool.places].nonzero()[0]
        shortlist = pool.places[usable]
        if len(usable) > config.shortlist:
            rough_scores = group.combined([pool.pre_ranker(query) for query in group.queries], pool.places)
            shortlist = shortlist[top(rough_scores[usable], config.shortlist)]
        if len(group.queries) > 1:
            return shortlist
        # The person's own latest places may be allowed too: those that they only browsed, or may revisit.
        latest = group.queries[0].profile.visits.places
        extra = latest[:LATEST_OWN_PLACES]
        if len(pool.places) == config.pool:
            linked = self._snapshot.neighbours.places[latest[: config.linked], : config.linked]
            extra = np.concatenate([extra, linked.ravel()])
        extra = extra[allowed[extra] & (self._snapshot.catalog.regions[extra] == group.scope.region)]
        return np.array(list({*shortlist.tolist(), *extra.tolist()}), np.int64) if len(extra) else shortlist

    def _pool(self, group: "GroupQuery") -> Pool:
        catalog, scope = self._snapshot.catalog, group.scope
        if group.wish_fit is not None:
            places = np.flatnonzero(scope.passing & scope.home(catalog))
            promise = sum(group.rule_terms(places).values(), self._appeal[places])
            return self._pool_of(places[top(promise, int(self._config.pool * POOL_SHARE_OF_A_WISH))])
        if group.point is not None:
            places = np.flatnonzero(scope.passing & scope.home(catalog))
            promise = self._appeal[places] + group.rules.distance_term(catalog.squared_km(group.point)[places])
            return self._pool_of(places[top(promise, int(self._config.pool * POOL_SHARE_AT_A_POINT))])
        if scope.narrowed:
            return self._most_appealing(scope.passing & scope.home(catalog))
        if scope.region not in self._usual_pools:
            self._usual_pools[scope.region] = self._most_appealing(catalog.open & scope.home(catalog))
        return self._usual_pools[scope.region]

    def _most_appealing(self, chosen: Flags) -> Pool:
        return self._pool_of(self.by_appeal[chosen[self.by_appeal]][: self._config.pool])

    def _pool_of(self, places: Ints) -> Pool:
        return Pool(places, self._scorer.pre_ranker(self._snapshot, places))
