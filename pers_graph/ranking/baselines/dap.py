"""DAP as Baral and Li (2017) describe it: a factorization machine that predicts a check-in flag.

A row joins the user's aspect vector and shares of visits (by category, by friends' influence, near home) with the
place's aspect vector, categories and check-ins.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pers_graph.geo import squared_km
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.table import FeatureTable, stack
from pers_graph.ranking.features.users import HOME_KM
from pers_graph.ranking.fm import machine
from pers_graph.ranking.fm.machine import FeatureField
from pers_graph.ranking.history import History
from pers_graph.ranking.scorer import Query, Scorer, TrainingData


@dataclass(frozen=True)
class DapScorer(Scorer):
    categories: FeatureTable  # [places, categories] 1 where the place is of the category
    user: FeatureField
    item_sums: Floats  # [1 + factors, places]

    @classmethod
    def train(cls, data: TrainingData) -> Self:
        from pers_graph.ranking.baselines.dap_training import train_dap

        return cls(*train_dap(data))

    def score(self, query: Query, places: Ints) -> Floats:
        features = stack(user_features(query.snapshot, self.categories, query.history), self.user.names)
        return machine.score(self.item_sums[:, places] + self.user.sums(features[:, None]))


def user_features(snapshot: Snapshot, categories: FeatureTable, history: History) -> dict[str, float]:
    """The share of visits in a category has the name that the category has in `categories`."""
    visits = max(len(history.places), 1)
    xyz = snapshot.catalog.xyz[history.places]
    xyz = xyz[~np.isnan(xyz[:, 0])]
    near_home = (squared_km(xyz, np.median(xyz, axis=0)) < HOME_KM**2).sum() if len(xyz) else 0
    interests = zip(snapshot.catalog.aspects, snapshot.aspects.interests(history), strict=True)
    return {
        **dict(zip(categories.names, categories.values[history.places].sum(axis=0) / visits, strict=True)),
        "friends: share": np.isin(history.places, history.friend_places).sum() / visits,
        "distance: near home": near_home / visits,
        **{f"aspects: {aspect}": interest for aspect, interest in interests},
    }
