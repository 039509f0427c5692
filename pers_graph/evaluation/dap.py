"""DAP as Baral and Li (2017) describe it: a factorization machine that predicts a check-in flag.

A row joins the user's aspect vector and shares of visits (by category, by friends' influence, near home) with the
place's aspect vector, categories and check-ins. The paper does not say where its zeros come from: here they are
places of the same region, drawn evenly.
"""

import numpy as np
import torch

from pers_graph.evaluation.baselines import Baseline
from pers_graph.ranking import machine
from pers_graph.ranking.catalog import Catalog, squared_km
from pers_graph.ranking.data import Corpus, Floats, History, Ints
from pers_graph.ranking.fitting import Learner, descend, plain_field, with_ramps
from pers_graph.ranking.histories import histories
from pers_graph.ranking.profile import HOME_KM
from pers_graph.ranking.timeline import Log
from pers_graph.ranking.traits import gather_opinions

CATEGORIES = 60
MOST_USERS = 20_000
MOST_VISITS = 150_000
ZEROS = 4  # for each visit
BATCH = 2048
WHOLE_RANGE = (0.0, 1.0)  # one straight input for each feature


class Dap(Baseline):
    def __init__(self, corpus: Corpus, catalog: Catalog, log: Log, seed: int) -> None:
        super().__init__(catalog)
        rng = np.random.default_rng(seed)
        self._opinions = gather_opinions(log, len(catalog))
        self._categories = np.zeros((len(catalog), min(CATEGORIES, len(catalog.category_names))), np.float32)
        for category in range(self._categories.shape[1]):
            self._categories[catalog.in_category(category), category] = 1
        checkins = np.log1p([np.bincount(log.places, minlength=len(catalog)), catalog.checkins]).T
        places = np.concatenate([self._opinions.standing, self._categories, checkins], axis=1, dtype=np.float32)

        users = rng.permutation(np.unique(log.users[log.users >= 0]))[:MOST_USERS]
        known = histories(corpus, users)
        people = np.array([self._describe(history) for history in known])
        sizes = np.array([len(history.places) for history in known], np.float32)
        who, visit, where, flags = self._rows(known, rng)
        person, place = (
            Learner(with_ramps(plain_field(np.zeros(side.shape[1], np.float32)), side, WHOLE_RANGE), rng)
            for side in (people, places)
        )
        intercept = torch.zeros(())

        def loss(rows: Ints) -> torch.Tensor:
            described, size = people[who[rows]], sizes[who[rows], None]
            # A row's own visit is taken out of the shares, or they would give its answer away.
            shares = described[:, : self._categories.shape[1]]
            shares[:] = (shares * size - self._categories[visit[rows]]) / np.maximum(size - 1, 1)
            sums, targets = person(described) + place(places[where[rows]]), torch.from_numpy(flags[rows])
            logits = sums[0] + 0.5 * sums[1:].square().sum(0) + intercept
            intercept.add_((targets - logits.detach().sigmoid()).mean())
            return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)

        descend([person, place], loss, len(flags), BATCH, rng)
        self._person, self._place_sums = person.learned(), place.learned().sums(places.T)

    def scores(self, history: History, places: Ints) -> Floats:
        scores = machine.score(self._place_sums[:, places] + self._person.sums(self._describe(history)[:, None]))
        for aspect in self._opinions.concerns(history):
            scores[self._opinions.faulted[aspect, places]] = -np.inf
        return scores

    def _describe(self, history: History) -> Floats:
        visits = max(len(history.places), 1)
        xyz = self.catalog.xyz[history.places]
        xyz = xyz[~np.isnan(xyz[:, 0])]
        near_home = (squared_km(xyz, np.median(xyz, axis=0)) < HOME_KM**2).sum() if len(xyz) else 0
        by_friends = np.isin(history.places, history.friend_places).sum()
        counts = np.concatenate([self._categories[history.places].sum(axis=0), [by_friends, near_home]])
        return np.concatenate([counts / visits, self._opinions.interests(history)], dtype=np.float32)

    def _rows(self, known: list[History], rng: np.random.Generator) -> tuple[Ints, Ints, Ints, Floats]:
        """Each row's person, the visit it was made for, its place and its flag, which is zero where faulted."""
        who = np.repeat(np.arange(len(known)), [len(history.places) for history in known])
        where = np.concatenate([history.places for history in known])
        faulted = self._opinions.faulted
        flags = ~np.concatenate([faulted[:, h.places][self._opinions.concerns(h)].any(axis=0) for h in known])
        kept = rng.permutation(len(who))[:MOST_VISITS]
        regions = self.catalog.regions
        by_region, sizes = np.argsort(regions, kind="stable"), np.bincount(regions)
        region = regions[where[kept]].repeat(ZEROS)
        drawn = by_region[(np.cumsum(sizes) - sizes)[region] + rng.integers(sizes[region])]
        drawn_for = who[kept].repeat(ZEROS)
        unvisited = ~np.isin(drawn_for * len(regions) + drawn, who * len(regions) + where)
        return (
            np.concatenate([who[kept], drawn_for[unvisited]]),
            np.concatenate([where[kept], where[kept].repeat(ZEROS)[unvisited]]),
            np.concatenate([where[kept], drawn[unvisited]]),
            np.concatenate([flags[kept], np.zeros(unvisited.sum())], dtype=np.float32),
        )
