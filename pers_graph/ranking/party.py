"""The people whom one list is for: one person, or a group whose scores are averaged."""

from collections.abc import Sequence

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.ranking.catalog import locate, squared_km
from pers_graph.ranking.data import Filters, Flags, Floats, History, Ints
from pers_graph.ranking.features import UNKNOWN_KM, Candidates
from pers_graph.ranking.likeness import influences
from pers_graph.ranking.model import Model
from pers_graph.ranking.profile import make_profile
from pers_graph.ranking.scope import ANYWHERE, current_region, find_scope

# What a person states outright is honoured at a fixed strength, since no past review shows its worth.
CARE_WEIGHT = 0.8
PULL = 1.2
PULL_KM = 1.5
VETO = 0.2  # the share of a group that rules a place out


def pull(squared: Floats) -> Floats:
    """What a place loses by its squared distance from a stated point."""
    return -PULL * np.log1p(np.where(np.isnan(squared), UNKNOWN_KM**2, squared) / PULL_KM**2)


class Party:
    def __init__(self, model: Model, histories: Sequence[History], filters: Filters, passing: Flags) -> None:
        catalog = model.catalog
        self._model, self._histories = model, histories
        near = locate(filters.near)
        regions = [current_region(catalog, histories[0], near)] if near is not None else []
        regions = regions or [current_region(catalog, history, None) for history in histories]
        region = max(sorted(set(regions) - {ANYWHERE}), key=regions.count, default=ANYWHERE)
        self._profile_in(region)
        stated = [locate(history.position) for history in histories] if near is None else [near]
        points = [point for point in stated if point is not None]
        centres = points or [profile.centre for profile in self.profiles if len(profile.haunts)]
        self.origin: Floats | None = np.add.reduce(centres) / len(centres) if centres else None
        # A point draws the list toward it, unless it is only the centre of a radius.
        self.point = self.origin if points and (near is None or filters.radius_km is None) else None
        self.scope = find_scope(catalog, filters, passing, region, self.origin)
        if self.scope.region != region:
            self._profile_in(self.scope.region)
        self._sums = [model.person_sums(profile) for profile in self.profiles]
        self._cares = [self._stated_aspects(history) for history in histories]

    def _profile_in(self, region: int) -> None:
        catalog, snapshot = self._model.catalog, self._model.snapshot
        self.profiles = [make_profile(catalog, snapshot, history, region) for history in self._histories]

    def _stated_aspects(self, history: History) -> list[int]:
        aspects = self._model.catalog.aspects
        if unknown := [name for name in history.cares if name not in aspects]:
            raise BadInput(f"There is no aspect {unknown[0]!r}. Choose from: {', '.join(aspects)}.")
        return sorted({aspects.index(name) for name in history.cares})

    def concerns(self, member: int) -> list[int]:
        """What a member cares about most: what they state, or else what they dwell on more than others do."""
        return self._cares[member] or self._model.snapshot.opinions.concerns(self._histories[member])

    def admitted(self) -> tuple[Flags, Flags | None]:
        """The places that may be shown, and those held back only for being faulted."""
        passing, faults = self.scope.passing.copy(), self._model.snapshot.opinions.faulted
        quorum = VETO * len(self._histories)
        if quorum <= 1:
            for history in self._histories:
                passing[history.places] = False
        else:
            reviewed = np.concatenate([np.unique(history.places) for history in self._histories])
            passing &= np.bincount(reviewed, minlength=len(passing)) < quorum
        raised = [aspect for member in range(len(self._histories)) for aspect in self.concerns(member)]
        if not (aspects := [aspect for aspect in set(raised) if raised.count(aspect) >= quorum]):
            return passing, None
        faulted = faults[aspects].any(axis=0)
        return passing & ~faulted, passing & faulted

    def stated_terms(self, places: Ints) -> dict[str, Floats]:
        """What stated aspects and a stated position add to the score, by kind."""
        terms = {}
        if any(self._cares):
            wishes = np.zeros(len(self._model.catalog.aspects))
            for aspects in self._cares:
                wishes[aspects] += CARE_WEIGHT / len(self._cares) / max(len(aspects), 1) ** 0.5
            terms["aspects"] = self._model.snapshot.opinions.standing[places].clip(-3, 3) @ wishes
        if self.point is not None:
            terms["distance"] = pull(squared_km(self._model.catalog.xyz[places], self.point))
        return terms

    def rough_scores(self, among: Candidates, terms: Floats) -> Floats:
        members = zip(self.profiles, self._sums, strict=True)
        return self._agreed([self._model.rough_scores(*member, among, terms) for member in members], among.places)

    def scores(self, places: Ints) -> Floats:
        among = Candidates.gather(self._model.catalog, self._model.snapshot, places)
        members = zip(self.profiles, self._sums, strict=True)
        return self._agreed([self._model.scores(*member, among) for member in members], places)

    def _agreed(self, scores: list[Floats], places: Ints) -> Floats:
        mean: Floats = scores[0] if len(scores) == 1 else np.mean(scores, axis=0)
        return sum(self.stated_terms(places).values(), mean)

    def because(self, places: Ints) -> Ints:
        pairs = [influences(self._model, profile, places) for profile in self.profiles]
        sources: Ints = np.concatenate([[-1], *(sources for sources, _ in pairs)])
        strengths = np.concatenate([np.zeros((1, len(places))), *(strengths for _, strengths in pairs)])
        return sources.take(np.asarray(strengths.argmax(axis=0)))
