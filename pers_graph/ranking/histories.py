"""People's histories, read from a table of reviews."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from pers_graph.ranking.data import Corpus, Floats, History, Ints, is_liked


class Histories:
    def __init__(self, users: Ints, places: Ints, stars: Floats, days: Floats, polarity: Floats, friendships: Ints):
        """All but `friendships` have a row for each review."""
        order = np.argsort(users, kind="stable")
        self._users, self._places, self._stars, self._days = users[order], places[order], stars[order], days[order]
        self._mentioned = ~np.isnan(polarity)[order]
        people = int(max(users.max(initial=0), friendships.max(initial=0))) + 1
        pairs = friendships[friendships[:, 0] != friendships[:, 1]]
        links = csr_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(people, people))
        self._friends = links + links.T
        liked = is_liked(stars) & (users >= 0)
        shape = (people, int(places.max(initial=0)) + 1)
        self._likes = csr_array((np.ones(liked.sum(), bool), (users[liked], places[liked])), shape=shape)

    def of(self, users: Iterable[int]) -> Iterator[History]:
        for user in users:
            rows = slice(*self._users.searchsorted([user, user + 1]))
            mentions = self._mentioned[rows].sum(axis=0, dtype=np.float64)
            yield History(self._places[rows], self._stars[rows], self._days[rows], mentions, self._friend_places(user))

    def _friend_places(self, user: int) -> Ints:
        friends = self._friends.indices[slice(*self._friends.indptr[user : user + 2])] if self._knows(user) else ()
        return self._likes[friends].indices if len(friends) else np.empty(0, np.int64)

    def _knows(self, user: int) -> bool:
        return 0 <= user < self._friends.shape[0]


def histories(corpus: Corpus, users: Iterable[int]) -> list[History]:
    authors, places = (corpus.visits[name].to_numpy().astype(np.int64) for name in ("user", "place"))
    stars, days = (corpus.visits[name].cast(pl.Float64).to_numpy() for name in ("stars", "day"))
    return list(Histories(authors, places, stars, days, corpus.polarity, corpus.friendships).of(users))
