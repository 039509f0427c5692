"""Draws a list from rounds of candidates. Rounds never depend on its length, so a short list starts a long one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.data import Flags, Floats, Ints
from pers_graph.ranking.model import Model
from pers_graph.ranking.scope import Scope

ROUND = 2000

Scorer = Callable[[Ints], Floats]


@dataclass(frozen=True, slots=True)
class Listing:
    model: Model
    scope: Scope
    scorer: Scorer
    shortlist: Ints  # the first round
    allowed: Flags  # [places] passing, and neither reviewed nor faulted
    faulted: Flags | None  # [places] held back for that reason alone

    def rounds(self) -> Iterator[tuple[Ints, Floats]]:
        """Places, best first, and their scores, lowered where needed to stay under the round before."""
        floor = np.inf
        for places, scores in self._rounds():
            if len(places):
                scores = scores.astype(np.float64)
                scores -= max(scores[0] - floor + 1e-3, 0)
                floor = scores[-1]
                yield places, scores

    def first(self, n: int) -> tuple[Ints, Floats]:
        places: Ints = np.empty(0, np.int64)
        scores: Floats = np.empty(0)
        for more_places, more_scores in self.rounds():
            places, scores = np.concatenate([places, more_places]), np.concatenate([scores, more_scores])
            if len(places) >= n:
                break
        return places[:n], scores[:n]

    def may_hold(self, place: int) -> bool:
        """False where there is no need to score every round to know."""
        if self.scope.narrowed:
            return bool(self.scope.passing[place])
        return bool(self.allowed[place] and self.scope.home(self.model.catalog)[place])

    def _rounds(self) -> Iterator[tuple[Ints, Floats]]:
        catalog, scope = self.model.catalog, self.scope
        shown = np.zeros(len(catalog), bool)  # by chain
        branches: list[Ints] = []
        yield self._one_a_chain(self.shortlist, shown, branches)
        rest = self.allowed.copy()
        rest[self.shortlist] = False
        home = scope.home(catalog)
        for places in self._in_rounds(rest & home):
            yield self._one_a_chain(places, shown, branches)
        if scope.narrowed:
            yield self._ordered(np.concatenate(branches))
            yield from map(self._ordered, self._in_rounds(rest & ~home))
            if self.faulted is not None:
                yield from map(self._ordered, self._in_rounds(self.faulted))

    def _in_rounds(self, chosen: Flags) -> list[Ints]:
        places = self.model.by_appeal[chosen[self.model.by_appeal]]
        return [places[start : start + ROUND] for start in range(0, len(places), ROUND)]

    def _ordered(self, places: Ints) -> tuple[Ints, Floats]:
        if not len(places):
            return places, np.empty(0)
        places = np.sort(places)
        scores = self.scorer(places)
        order = (-scores).argsort(kind="stable")
        return places[order], scores[order]

    def _one_a_chain(self, places: Ints, shown: Flags, branches: list[Ints]) -> tuple[Ints, Floats]:
        places, scores = self._ordered(places)
        chains = self.model.catalog.chains[places]
        kept = np.zeros(len(places), bool)
        kept[np.unique(chains, return_index=True)[1]] = True
        kept &= ~shown[chains]
        shown[chains] = True
        branches.append(places[~kept])
        return places[kept], scores[kept]


def top(scores: Floats, count: int) -> Ints:
    """Positions of the `count` highest scores, in no order."""
    return np.arange(len(scores)) if len(scores) <= count else scores.argpartition(-count)[-count:]
