"""People's histories, read from a table of reviews."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from pers_graph.liking import LIKED_STARS
from pers_graph.ranking.arrays import Ints, no_places
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.history import MOST_FRIEND_LIKES, History
from pers_graph.ranking.interactions import Interactions


class Histories:
    def __init__(self, interactions: Interactions, friendships: Ints) -> None:
        self._interactions = interactions
        users, places = interactions.users, interactions.places
        user_count = int(max(users.max(initial=0), friendships.max(initial=0))) + 1
        pairs = friendships[friendships[:, 0] != friendships[:, 1]]
        links = csr_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(user_count, user_count))
        self._friends = (links + links.T).sorted_indices()
        liked = (interactions.stars >= LIKED_STARS) & (users >= 0)
        shape = (user_count, int(places.max(initial=0)) + 1)
        self._likes = csr_array((np.ones(liked.sum(), bool), (users[liked], places[liked])), shape=shape)

    def of(self, user: int) -> History:
        table = self._interactions
        start, end = table.users.searchsorted([user, user + 1])
        rows = slice(start, end)
        return History(
            table.places[rows], table.stars[rows], table.days[rows], table.polarity[rows], self._friend_places(user)
        )

    def _friend_places(self, user: int) -> Ints:
        if not 0 <= user < self._friends.shape[0]:
            return no_places()
        friends = self._friends.indices[self._friends.indptr[user] : self._friends.indptr[user + 1]]
        return self._likes[friends].indices[:MOST_FRIEND_LIKES] if len(friends) else no_places()


def histories(corpus: Corpus, users: Iterable[int]) -> list[History]:
    last_days = np.zeros(len(corpus.places))  # They only set the ages, which a history does not hold.
    known = Histories(Interactions.of(corpus, last_days), corpus.friendships)
    return [known.of(user) for user in users]
