"""Picks, for one person, which of a place's claims to lead with and which to warn of."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pers_graph.aspects.forecast import PraiseForecast
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.explain import wording
from pers_graph.explain.config import ExplainConfig
from pers_graph.explain.evidence import AspectEvidence, HighlightEvidence, PlaceEvidence
from pers_graph.results import Taste

Tastes = Mapping[str, Taste]

# An aspect that a person names is treated as if they had mentioned it this often, and with this lift.
STATED_MENTIONS, STATED_LIFT = 2, 3.0
NEARBY_ITEMS = 9  # A list should not repeat what it said of this many places just above.


class StatedTaste(Taste):
    """One that the person named, rather than showed in reviews."""


def stated_tastes(aspects: Sequence[str]) -> dict[str, Taste]:
    return {name: StatedTaste(name, STATED_MENTIONS, 0, 1 / len(aspects), STATED_LIFT) for name in aspects}


@dataclass(frozen=True)
class Explainer:
    """What a build leaves for explaining lists."""

    config: ExplainConfig
    priors: CorpusPriors
    forecast: PraiseForecast
    broad_categories: frozenset[str] = frozenset()  # which too many places share for that to mean anything


class _Order(NamedTuple):
    """The best reason sorts first."""

    unstated: bool
    unquoted: bool
    dull: bool
    shortfall: float
    aspect: str


class ReasonChooser:
    """For one person, going down one list."""

    def __init__(self, tastes: Tastes, explainer: Explainer, asked_for: str | None = None) -> None:
        """`asked_for` is an aspect that the list was filtered by."""
        stated = [name for name, taste in tastes.items() if isinstance(taste, StatedTaste)]
        self.wanted = [asked_for] if asked_for else stated
        priors, forecast = explainer.priors, explainer.forecast
        self._tastes, self._config = tastes, explainer.config.reasons
        self._standout_percentile = priors.config.claims.standout_percentile
        counts = [(taste.mentions, taste.praise) if (taste := tastes.get(name)) else (0, 0) for name in priors.names]
        leanings = forecast.user_logits(priors.log_lifts(np.array(counts).T))
        self._leanings: dict[str, float] = dict(zip(priors.names, leanings.tolist(), strict=True))
        self._usual_chances: dict[str, float] = dict(zip(priors.names, forecast.usual_chances.tolist(), strict=True))
        self._led: deque[str | None] = deque(maxlen=NEARBY_ITEMS)

    def reasons(self, place: PlaceEvidence, told: HighlightEvidence | None = None) -> list[AspectEvidence]:
        """The place's praised aspects, best reason first.

        A good reason is one that this person is likely to praise here, and would not praise just anywhere: the
        forecast chance, less the usual chance. An aspect that they named comes before any other, and then those
        that have a quote. `told` is the highlight that they have just read, which no reason repeats.
        """
        fewest = self._config.min_people_unquoted
        praised = [each for each in place.aspects if each.praised and (each.quote or each.positive >= fewest)]
        telling = [each for claim in praised if (each := self._made_specific(claim, place, told))]
        return sorted(telling, key=self._order) if len(telling) > 1 else telling

    def lead(self, reasons: Sequence[AspectEvidence], told: HighlightEvidence | None = None) -> AspectEvidence | None:
        """The first of `reasons`, if it says more of this place than of any other.

        A place's only reason is given even so, unless it is middling there and the highlight has just said as much.
        """
        chosen = reasons[0] if reasons else None
        if chosen and self._order(chosen).dull:
            is_middling = chosen.peer_scope and chosen.percentile < self._standout_percentile
            if len(reasons) > 1 or (is_middling and told and told.aspect == chosen.aspect):
                chosen = None
        self._led.append(chosen.aspect if chosen else None)
        return chosen

    def caveat(self, place: PlaceEvidence) -> AspectEvidence | None:
        """A fault in something that the person speaks of at least as much as is usual."""
        faults = [
            (taste.weight, evidence.aspect, evidence)
            for evidence in place.aspects
            if evidence.faulted
            and (taste := self._tastes.get(evidence.aspect))
            and taste.mentions >= self._config.min_mentions_to_care
            and taste.lift >= 1
        ]
        return max(faults)[2] if faults else None

    def _made_specific(
        self, claim: AspectEvidence, place: PlaceEvidence, told: HighlightEvidence | None
    ) -> AspectEvidence | None:
        """To praise a restaurant's amenities says nothing, unless the thing is named or they were asked for."""
        if not claim.incidental:
            return claim
        things = (each for each in place.highlights if each.aspect == claim.aspect and each.praised and each.quote)
        notable = (each for each in things if each is not told and each.share >= self._config.min_thing_share)
        if thing := max(notable, key=lambda each: each.strength, default=None):
            return claim.narrowed_to(thing, wording.liked_for(thing.text, thing.positive, thing.negative))
        return claim if claim.aspect in self.wanted else None

    def _order(self, evidence: AspectEvidence) -> _Order:
        aspect, config = evidence.aspect, self._config
        usual = self._usual_chances[aspect]
        chance = 1 / (1 + math.exp(-evidence.praise_logit - self._leanings[aspect]))
        worth = chance - config.surprise * usual
        is_stated = isinstance(self._tastes.get(aspect), StatedTaste)
        repeats = self._led.count(aspect)
        likely = chance >= config.min_lift * usual and worth >= config.min_worth
        holds_its_own = evidence.peer_scope is None or evidence.percentile >= config.min_percentile
        telling = likely and holds_its_own and repeats < config.max_same_reason
        shortfall = config.repeat_penalty * repeats - worth
        return _Order(not is_stated, evidence.quote is None, not (telling or is_stated), shortfall, aspect)
