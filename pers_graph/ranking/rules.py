"""What is done to a list whatever the scorer: places that are left out, and wishes that a person states."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field

from pers_graph.config import Section
from pers_graph.errors import BadInput
from pers_graph.liking import is_disliked, is_liked, is_positive
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.features.pairs import UNKNOWN_KM
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.history import History

FEWEST_MENTIONS_OF_A_CONCERN = 3
HARMLESS_EXPOSURE = 0.02  # Below this, a place loses next to nothing.
LARGEST_STANDING = 3  # standard deviations


class RulesConfig(Section):
    """What is done to every scorer's lists. Stated wishes have fixed weights, since no review shows their worth."""

    variety: float = Field(default=0.08, ge=0, le=5)
    """How much a place loses by being in many people's top ten. More spreads the lists over more places, and above
    about 0.1 it costs accuracy."""
    disliked_below: float = Field(default=2.85, ge=0, le=5)
    """A place whose reviewers give it fewer stars than this comes after all others. 0 turns the rule off."""
    care_weight: float = Field(default=0.8, ge=0)
    """What a place gains by standing one standard deviation above the rest on an aspect that the person names."""
    distance_penalty: float = Field(default=1.2, ge=0)
    """How strongly a point that the person gives draws the list toward it."""
    distance_scale_km: float = Field(default=1.5, gt=0)
    """Places nearer than this to such a point lose little."""
    wish_weight: float = Field(default=3.0, ge=0)
    """How much it counts that a place fits a wish better than another that fits, against the person's taste."""
    lone_wish_weight: float = Field(default=80.0, ge=0)
    """The same for someone of whom only the wish is known, so that popularity just breaks ties."""
    veto_share: float = Field(default=0.2, gt=0, le=1)
    """The share of a group that rules a place out, by having been there or by caring about its fault."""


@dataclass(frozen=True)
class Rules:
    config: RulesConfig
    snapshot: Snapshot
    faulted: Flags  # [aspects, places]
    exposure: Floats  # [places] the share of people's top tens that hold each, before `variety` is applied

    def stated_aspects(self, history: History) -> list[int]:
        aspects = self.snapshot.catalog.aspects
        if unknown := [name for name in history.cares if name not in aspects]:
            raise BadInput(f"There is no aspect {unknown[0]!r}. Choose from: {', '.join(aspects)}.")
        return sorted({aspects.index(name) for name in history.cares})

    def concerns(self, history: History) -> list[int]:
        """The aspects that a person names, or else the one that they mention often and more than others do."""
        if history.cares:
            return self.stated_aspects(history)
        statistics = self.snapshot.aspects
        emphasis = statistics.interests(history) / np.sqrt(statistics.usual_interests)
        often = (history.mentions >= FEWEST_MENTIONS_OF_A_CONCERN).nonzero()[0]
        return [int(often[emphasis[often].argmax()])] if len(often) else []

    def known_to(self, histories: Sequence[History], revisit: bool) -> Ints:
        """The places that enough of the group have been to. With `revisit`, only those that they did not like."""
        known = [history.been_to for history in histories]
        if revisit:
            known = [each.places[each.latest[~is_positive(each.ratings[each.latest])]] for each in histories]
        if len(known) == 1:
            return known[0]
        places, members = np.unique(np.concatenate(known), return_counts=True)
        return places[members >= self._quorum(histories)]

    def disliked_chains(self, histories: Sequence[History]) -> Flags:
        """[places] the branches of each chain of which enough of the group disliked one, and liked none."""
        chains = self.snapshot.catalog.chains
        vetoes: Counter[int] = Counter()
        for history in histories:
            visited, ratings = chains[history.places[history.latest]], history.ratings[history.latest]
            vetoes.update(set(visited[is_disliked(ratings)].tolist()) - set(visited[is_liked(ratings)].tolist()))
        vetoed = np.zeros(len(chains), bool)
        vetoed[[chain for chain, count in vetoes.items() if count >= self._quorum(histories)]] = True
        return vetoed.take(chains) if vetoes else vetoed

    def faulted_for(self, histories: Sequence[History]) -> Flags:
        """[places] faulted on an aspect that enough of the group care about."""
        raised = [aspect for history in histories for aspect in self.concerns(history)]
        shared = [aspect for aspect in set(raised) if raised.count(aspect) >= self._quorum(histories)]
        return np.asarray(self.faulted[shared].any(axis=0))

    def care_term(self, histories: Sequence[History], places: Ints) -> Floats:
        """What places gain by their standing on the aspects that members name."""
        weights = np.zeros(len(self.snapshot.catalog.aspects))
        for history in histories:
            if aspects := self.stated_aspects(history):
                weights[aspects] += self.config.care_weight / len(histories) / np.sqrt(len(aspects))
        gains: Floats = self.snapshot.aspects.standing[places].clip(-LARGEST_STANDING, LARGEST_STANDING) @ weights
        return gains

    def variety_term(self, places: Ints) -> Floats:
        """What places lose by being in many lists, as a negative number."""
        return self._variety_terms.take(places)

    @cached_property
    def _variety_terms(self) -> Floats:
        losses: Floats = self.config.variety * np.log1p(self.exposure / HARMLESS_EXPOSURE)
        return -losses

    def distance_term(self, squared_km: Floats) -> Floats:
        """What places lose by their distance from a stated point, as a negative number."""
        known = np.where(np.isnan(squared_km), UNKNOWN_KM**2, squared_km)
        return -self.config.distance_penalty * np.log1p(known / self.config.distance_scale_km**2)

    def _quorum(self, histories: Sequence[History]) -> float:
        return self.config.veto_share * len(histories)
