"""Draws a list from rounds of candidates. Rounds never depend on its length, so a short list starts a long one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.arrays import Flags, Floats, Ints, no_places
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.filters import Scope

PLACES_A_ROUND = 2000
GAP = 1e-3  # between the last score of one round and the first of the next, at least


@dataclass(frozen=True, slots=True)
class Rounds:
    catalog: Catalog
    scope: Scope
    score: Callable[[Ints], Floats]
    shortlist: Ints  # the first round, with no disliked place
    by_appeal: Ints  # all places, in the order in which later rounds take them
    allowed: Flags  # [places] passing, and neither reviewed nor faulted
    disliked: Flags  # [places] by their reviewers, which puts them after the others
    held_back: Flags  # [places] what a filtered list may end with, rather than run short

    def __iter__(self) -> Iterator[tuple[Ints, Floats]]:
        """Places, best first, and their scores, lowered where needed to stay under the round before."""
        floor = np.inf
        for places, scores in self._rounds():
            if len(places):
                scores = scores.astype(np.float64)
                scores -= max(scores[0] - floor + GAP, 0)
                floor = scores[-1]
                yield places, scores

    def first(self, n: int) -> tuple[Ints, Floats]:
        places = no_places()
        scores: Floats = np.empty(0)
        for more_places, more_scores in self:
            places, scores = np.concatenate([places, more_places]), np.concatenate([scores, more_scores])
            if len(places) >= n:
                break
        return places[:n], scores[:n]

    def may_hold(self, place: int) -> bool:
        """False where there is no need to score every round to know."""
        if self.scope.narrowed:
            return bool(self.scope.passing[place])
        return bool(self.allowed[place] and self.scope.home(self.catalog)[place])

    def _rounds(self) -> Iterator[tuple[Ints, Floats]]:
        chains_shown = np.zeros(len(self.catalog), bool)
        other_branches: list[Ints] = []
        yield self._one_a_chain(self.shortlist, chains_shown, other_branches)
        rest = self.allowed & ~self.disliked
        rest[self.shortlist] = False
        disliked, home = self.allowed & self.disliked, self.scope.home(self.catalog)
        for places in self._in_rounds(rest & home):
            yield self._one_a_chain(places, chains_shown, other_branches)
        if not self.scope.narrowed:
            for places in self._in_rounds(disliked & home):
                yield self._one_a_chain(places, chains_shown, other_branches)
            return
        yield self._ordered(np.concatenate(other_branches))
        for chosen in (disliked & home, rest & ~home, disliked & ~home, self.held_back):
            yield from map(self._ordered, self._in_rounds(chosen))

    def _in_rounds(self, chosen: Flags) -> list[Ints]:
        places = self.by_appeal[chosen[self.by_appeal]]
        return [places[start : start + PLACES_A_ROUND] for start in range(0, len(places), PLACES_A_ROUND)]

    def _ordered(self, places: Ints) -> tuple[Ints, Floats]:
        if not len(places):
            return places, np.empty(0)
        places = np.sort(places)
        scores = self.score(places)
        order = (-scores).argsort(kind="stable")
        return places[order], scores[order]

    def _one_a_chain(self, places: Ints, chains_shown: Flags, other_branches: list[Ints]) -> tuple[Ints, Floats]:
        places, scores = self._ordered(places)
        chains = self.catalog.chains[places]
        kept = np.zeros(len(places), bool)
        kept[np.unique(chains, return_index=True)[1]] = True
        kept &= ~chains_shown[chains]
        chains_shown[chains] = True
        other_branches.append(places[~kept])
        return places[kept], scores[kept]
