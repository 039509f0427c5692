"""Picks, for one person, which of a place's claims to lead with and which to warn of."""

from collections.abc import Mapping, Sequence

from pers_graph.explain.cards import Card, Evidence
from pers_graph.explain.norms import Norms
from pers_graph.results import Taste

Tastes = Mapping[str, Taste]

PLACE_POWER, USER_POWER = 1.5, 1.5
SURPRISE = 1.2
STATED_LIFT = 3.0  # for an aspect that someone says they care about
FEWEST_MENTIONS_TO_CARE = 2


def stated_tastes(aspects: Sequence[str]) -> dict[str, Taste]:
    return {name: Taste(name, FEWEST_MENTIONS_TO_CARE, 1 / len(aspects), STATED_LIFT) for name in aspects}


def ranked_reasons(card: Card, tastes: Tastes, norms: Norms) -> list[Evidence]:
    """The place's praised aspects, best reason first.

    A good reason is one that this person is likely to praise here, and would not praise just anywhere. So the
    usual odds of praise are scaled by the place's and the person's lift, and the usual rate is subtracted.
    """

    def worth(evidence: Evidence) -> tuple[float, str]:
        usual = norms.aspects[evidence.aspect].praise_rate
        taste = tastes.get(evidence.aspect)
        odds = usual / (1 - usual) * evidence.lift**PLACE_POWER * (taste.lift if taste else 1) ** USER_POWER
        return SURPRISE * usual - odds / (1 + odds), evidence.aspect

    return sorted((evidence for evidence in card.evidence if evidence.praised), key=worth)


def caveat(card: Card, tastes: Tastes) -> Evidence | None:
    """A fault in something that the person speaks of at least as much as is usual."""
    faults = [
        (taste.weight, evidence.aspect, evidence)
        for evidence in card.evidence
        if evidence.faulted
        and (taste := tastes.get(evidence.aspect))
        and taste.mentions >= FEWEST_MENTIONS_TO_CARE
        and taste.lift >= 1
    ]
    return max(faults)[2] if faults else None
