"""Picks, for one person, which of a place's claims to lead with and which to warn of."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from pers_graph.explain.cards import Card, Evidence
from pers_graph.explain.norms import Norms
from pers_graph.results import Taste

Tastes = Mapping[str, Taste]

SURPRISE = 1.1  # above 1, a reason that is less often true of any place wins a close call
LEAST_OVER_USUAL, LEAST_WORTH = 0.9, -0.035
_STATED, _TELLING, _DULL = range(3)
STATED_LIFT = 3.0
FEWEST_MENTIONS_TO_CARE = 2


class StatedTaste(Taste):
    """One that the person named, rather than showed in reviews."""


def stated_tastes(aspects: Sequence[str]) -> dict[str, Taste]:
    return {name: StatedTaste(name, FEWEST_MENTIONS_TO_CARE, 0, 1 / len(aspects), STATED_LIFT) for name in aspects}


class Chooser:
    def __init__(self, tastes: Tastes, norms: Norms) -> None:
        self._tastes, self._norms = tastes, norms.aspects
        counts = [(taste.mentions, taste.praise) if (taste := tastes.get(name)) else (0, 0) for name in norms.aspects]
        leanings = norms.user_weights @ norms.log_lifts(np.array(counts).T)
        self._leanings: dict[str, float] = dict(zip(norms.aspects, leanings.tolist(), strict=True))

    def reasons(self, card: Card) -> list[Evidence]:
        """The place's praised aspects, best reason first.

        A good reason is one that this person is likely to praise here, and would not praise just anywhere: the
        forecast chance, less the usual chance. An aspect that they named comes before any other.
        """
        praised = [evidence for evidence in card.evidence if evidence.praised]
        return sorted(praised, key=self._order) if len(praised) > 1 else praised

    def lead(self, reasons: Sequence[Evidence]) -> Evidence | None:
        """The first of `reasons`, unless there are several and none says more of this place than of any other."""
        return reasons[0] if len(reasons) == 1 or (reasons and self._order(reasons[0])[0] != _DULL) else None

    def caveat(self, card: Card) -> Evidence | None:
        """A fault in something that the person speaks of at least as much as is usual."""
        faults = [
            (taste.weight, evidence.aspect, evidence)
            for evidence in card.evidence
            if evidence.faulted
            and (taste := self._tastes.get(evidence.aspect))
            and taste.mentions >= FEWEST_MENTIONS_TO_CARE
            and taste.lift >= 1
        ]
        return max(faults)[2] if faults else None

    def _order(self, evidence: Evidence) -> tuple[int, float, str]:
        aspect, usual = evidence.aspect, self._norms[evidence.aspect].usual_chance
        chance = 1 / (1 + math.exp(-evidence.pull - self._leanings[aspect]))
        worth = chance - SURPRISE * usual
        if isinstance(self._tastes.get(aspect), StatedTaste):
            return _STATED, -worth, aspect
        return _TELLING if chance >= LEAST_OVER_USUAL * usual and worth >= LEAST_WORTH else _DULL, -worth, aspect
