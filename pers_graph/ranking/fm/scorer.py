"""The factorization machine as a Scorer. Serving it needs only NumPy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.pairs import Candidates, cheap_features, pair_features
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.table import kind_of, stack
from pers_graph.ranking.features.users import UserProfile, make_profiles
from pers_graph.ranking.fm import machine
from pers_graph.ranking.fm.machine import FactorizationMachine
from pers_graph.ranking.fm.pre_ranker import PreRanker, item_inputs
from pers_graph.ranking.scorer import Query, Scorer, TrainingData


@dataclass(frozen=True)
class FmWeights:
    """What is learned. It names no place and no person, so a later build can keep it."""

    machine: FactorizationMachine
    pre_ranker: PreRanker
    learned: bool  # false if there are only the prior weights
    lacking: list[str]  # kinds of feature for which there was no data to learn from


@dataclass(frozen=True)
class FmScorer(Scorer):
    weights: FmWeights
    item_sums: Floats  # [places, 1 + factors] the item field's sums, which are the same for everyone
    checkin_bonus: Floats  # [places] the part of those sums that is owed to check-ins

    @classmethod
    def train(cls, data: TrainingData) -> Self:
        from pers_graph.ranking.fm.training import train_weights

        return cls.with_weights(train_weights(data), data)

    @classmethod
    def with_weights(cls, weights: FmWeights, data: TrainingData) -> Self:
        # Check-ins are one undated total, which would show training the future. They only vouch for the unreviewed.
        reviews = np.bincount(data.interactions.places, minlength=len(data.catalog))
        bonus = (data.config.fm.checkin_weight * np.log1p(data.catalog.checkins) / (1 + reviews)).astype(np.float32)
        item = weights.machine.item
        item_sums = item.sums(data.snapshot.items.select(item.names).T).T.copy()
        item_sums[:, 0] += bonus
        return cls(weights, item_sums, bonus)

    def refreshed(self, data: TrainingData) -> Self:
        return self.with_weights(self.weights, data)

    def score(self, query: Query, places: Ints) -> Floats:
        return self._scores(query.snapshot, query.profile, places)

    def score_each(self, queries: Sequence[Query], places: Ints) -> Floats:
        snapshot = queries[0].snapshot
        profiles = make_profiles(snapshot, [query.history for query in queries], queries[0].region)
        return self._scores(snapshot, profiles, np.tile(places, (len(queries), 1)))

    def appeal(self, snapshot: Snapshot) -> Floats:
        return machine.score(self.item_sums.T)

    def pre_ranker(self, snapshot: Snapshot, pool: Ints) -> Callable[[Query], Floats]:
        among, items = Candidates.gather(snapshot, pool), item_inputs(self.item_sums.take(pool, axis=0).T)

        def rough_scores(query: Query) -> Floats:
            profile = query.profile
            return self.weights.pre_ranker.scores(self._user_sums(profile), items, cheap_features(profile, among))

        return rough_scores

    def contributions(self, query: Query, place: int) -> dict[str, float]:
        """By kind of feature."""
        fields, pair = self.weights.machine, self._pair_features(query.snapshot, query.profile, np.array([place]))
        total = (fields.pair.sums(pair) + self._user_sums(query.profile))[:, 0] + self.item_sums[place]
        by_feature = {
            "popularity: check-ins": float(self.checkin_bonus[place]),
            **fields.item.contributions(query.snapshot.items.select(fields.item.names)[place], total),
            **fields.pair.contributions(pair[:, 0], total),
            **fields.user.contributions(query.profile.features.select(fields.user.names), total),
        }
        by_kind = dict.fromkeys(map(kind_of, by_feature), 0.0)
        for feature, amount in by_feature.items():
            by_kind[kind_of(feature)] += amount
        return by_kind

    def remarks(self) -> list[str]:
        if self.weights.learned:
            return []
        return ["Too few people liked a new place to learn from, so the ranker uses fixed weights."]

    def _scores(self, snapshot: Snapshot, profile: UserProfile, places: Ints) -> Floats:
        """In the shape of `places`, which is [..., places]."""
        sums = self.weights.machine.pair.sums(self._pair_features(snapshot, profile, places))
        sums += self.item_sums.take(places.ravel(), axis=0).T
        sums += self._user_sums(profile).repeat(places.shape[-1], axis=1)
        return machine.score(sums).reshape(places.shape)

    def _user_sums(self, profile: UserProfile) -> Floats:
        """[1 + factors, people]."""
        field = self.weights.machine.user
        return field.sums(np.atleast_2d(profile.features.select(field.names)).T)

    def _pair_features(self, snapshot: Snapshot, profile: UserProfile, places: Ints) -> Floats:
        """[features, the places of each person in turn]."""
        names = self.weights.machine.pair.names
        features = pair_features(snapshot, profile, Candidates.gather(snapshot, places))
        return stack(features, names).reshape(len(names), places.size)
