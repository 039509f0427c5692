"""Standard methods to set beside the full model. Like it, they keep to the user's region and skip reviewed places."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.linalg import inv

from pers_graph.ranking.catalog import Catalog, locate
from pers_graph.ranking.covisits import by_regulars, visit_matrix
from pers_graph.ranking.data import Filters, Floats, History, Ints, Ranked, is_liked
from pers_graph.ranking.scope import current_region, find_scope, passing_places
from pers_graph.ranking.timeline import Log

EASE_PLACES = 8000  # the busiest of a region; the solve is dense
EASE_PENALTY = 200


class Baseline(ABC):
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    @abstractmethod
    def scores(self, history: History, places: Ints) -> Floats:
        """[places]; -inf leaves a place out."""

    def rank(self, histories: Sequence[History], filters: Filters, n: int) -> list[Ranked]:
        passing, near, lists = passing_places(self.catalog, filters), locate(filters.near), []
        for history in histories:
            scope = find_scope(self.catalog, filters, passing, current_region(self.catalog, history, near), near)
            allowed = scope.passing & scope.home(self.catalog)
            allowed[history.places] = False
            places = np.flatnonzero(allowed)
            scores = self.scores(history, places)
            best = np.argsort(-scores, kind="stable")[: min(n, int(np.isfinite(scores).sum()))]
            lists.append(Ranked(places[best], scores[best], np.full(len(best), np.nan), np.full(len(best), -1)))
        return lists


class Popularity(Baseline):
    """The most liked places of all time."""

    def __init__(self, catalog: Catalog, log: Log) -> None:
        super().__init__(catalog)
        self._likes: Floats = np.bincount(log.places, is_liked(log.stars), len(catalog)).astype(np.float64)

    def scores(self, history: History, places: Ints) -> Floats:
        return self._likes[places]


class Ease(Popularity):
    """A linear map from visited places to others, in closed form (Steck 2019). Popularity breaks its ties."""

    def __init__(self, catalog: Catalog, log: Log) -> None:
        super().__init__(catalog, log)
        self._log = by_regulars(log, latest=len(log))
        self._solved: tuple[int, Ints, Floats] | None = None

    def rank(self, histories: Sequence[History], filters: Filters, n: int) -> list[Ranked]:
        """Region by region, so that only one dense matrix is held at a time."""
        order = np.argsort([current_region(self.catalog, history, None) for history in histories], kind="stable")
        lists = super().rank([histories[at] for at in order], filters, n)
        self._solved = None
        return [lists[at] for at in np.argsort(order)]

    def scores(self, history: History, places: Ints) -> Floats:
        scores = 1e-9 * self._likes
        if len(places):
            region = int(self.catalog.regions[places[0]])
            if self._solved is None or self._solved[0] != region:
                self._solved = region, *self._solve(region)
            _, busiest, weights = self._solved
            scores[busiest] += weights[np.isin(busiest, history.places)].sum(axis=0)
        return scores[places]

    def _solve(self, region: int) -> tuple[Ints, Floats]:
        count = len(self.catalog)
        visits = np.bincount(self._log.places, minlength=count) * (self.catalog.regions == region)
        busiest = np.argsort(-visits, kind="stable")[: min(EASE_PLACES, int(np.count_nonzero(visits)))]
        matrix = visit_matrix(self._log, np.ones(len(self._log)), count)[:, busiest].minimum(1)
        gram = (matrix.T @ matrix).toarray()
        gram[np.diag_indices_from(gram)] += EASE_PENALTY
        weights = inv(gram, overwrite_a=True)
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)
        return busiest, weights
