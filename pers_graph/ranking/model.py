"""Scores places for one person: roughly for thousands, then by the machine for a shortlist."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking import machine
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.data import Floats, Ints
from pers_graph.ranking.features import PAIR_FEATURES, Candidates, pair_features, quick_features
from pers_graph.ranking.machine import Machine
from pers_graph.ranking.profile import Profile
from pers_graph.ranking.snapshot import Snapshot


@dataclass(frozen=True)
class Model:
    catalog: Catalog
    snapshot: Snapshot
    machine: Machine
    place_sums: Floats  # [places, 1 + rank] the place field's sums, which are the same for everyone
    checkin_bonus: Floats  # [places] the part of those sums that is owed to check-ins
    sieve: Floats  # [1 + rank + quick features, 1 + rank] the weights of the rough score, linear in the person's sums
    appeal: Floats  # [places] the score for an average person
    by_appeal: Ints  # all places, best first by that
    now: int
    uses_friends: bool
    learned_from: int  # how many reviews there were when the machine was trained; 0 if it has fixed weights
    notes: list[str]

    def person_sums(self, profile: Profile) -> Floats:
        """[1 + rank, 1]."""
        return self.machine.person.sums(profile.traits[:, None])

    def rough_scores(self, profile: Profile, person: Floats, among: Candidates, terms: Floats) -> Floats:
        """`terms` are the candidates' `rough_terms`."""
        weights = self.sieve[:, 0] + self.sieve[:, 1:] @ person[1:, 0]
        return weights[: len(terms)] @ terms + weights[len(terms) :] @ quick_features(profile, among)

    def scores(self, profile: Profile, person: Floats, among: Candidates) -> Floats:
        sums = self.machine.pair.sums(pair_features(self.snapshot, self.catalog, profile, among))
        sums += self.place_sums.take(among.places, axis=0).T
        sums += person
        return machine.score(sums)

    def contributions(self, profile: Profile, place: int) -> dict[str, float]:
        """The score of one place, split by kind of feature."""
        among = Candidates.gather(self.catalog, self.snapshot, np.array([place]))
        pair = pair_features(self.snapshot, self.catalog, profile, among)
        total = (self.machine.pair.sums(pair) + self.person_sums(profile))[:, 0] + self.place_sums[place]
        parts = {"popularity": float(self.checkin_bonus[place])}
        for names, shares in (
            (self.snapshot.names, self.machine.place.shares(self.snapshot.traits[place], total)),
            (PAIR_FEATURES, self.machine.pair.shares(pair[:, 0], total)),
            (["habits"] * len(profile.traits), self.machine.person.shares(profile.traits, total)),
        ):
            for name, share in zip(names, shares.tolist(), strict=True):
                kind = name.partition(":")[0]
                parts[kind] = parts.get(kind, 0) + share
        return parts


def rough_terms(place_sums: Floats) -> Floats:
    """[1 + rank, places] from [places, 1 + rank]: each place's score on its own, then its factors."""
    terms = place_sums.T.copy()
    terms[0] = machine.score(terms)
    return terms
