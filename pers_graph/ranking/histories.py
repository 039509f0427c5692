"""People's histories, read from a table of reviews and events."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from pers_graph.events import EventKind
from pers_graph.liking import LIKED_STARS
from pers_graph.ranking.arrays import Ints, no_places
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.history import LATEST_TEXTS, MOST_FRIEND_LIKES, Events, History, Wording
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.text_embedder import TextVectors


class Histories:
    def __init__(self, interactions: Interactions, text_vectors: TextVectors, friendships: Ints) -> None:
        self._reviews = interactions if interactions.is_review.all() else interactions.take(interactions.is_review)
        self._text_vectors = text_vectors
        by_kind = [interactions.last_of_each_pair(np.flatnonzero(interactions.kinds == kind)) for kind in EventKind]
        rows = np.sort(np.concatenate(by_kind))
        self._event_users = interactions.users[rows]
        self._events = Events(interactions.places, interactions.kinds, interactions.days).take(rows)
        users, places = interactions.users, interactions.places
        user_count = int(max(users.max(initial=0), friendships.max(initial=0))) + 1
        pairs = friendships[friendships[:, 0] != friendships[:, 1]]
        links = csr_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(user_count, user_count))
        self._friends = (links + links.T).sorted_indices()
        last_words = self._reviews.latest() if len(pairs) else interactions.take(no_places())
        likes = last_words.take((last_words.stars >= LIKED_STARS) & (last_words.users >= 0))
        shape = (user_count, int(places.max(initial=0)) + 1)
        self._likes = csr_array((np.ones(len(likes), bool), (likes.users, likes.places)), shape=shape)

    def of(self, user: int) -> History:
        table = self._reviews
        start, end = table.users.searchsorted([user, user + 1])
        rows = slice(start, end)
        places, stars, days = table.places[rows], table.stars[rows], table.days[rows]
        latest = np.lexsort((stars, places, -days))[:LATEST_TEXTS]
        wording = Wording(places[latest], self._text_vectors[table.rows[rows][latest]])
        first, last = self._event_users.searchsorted([user, user + 1])
        events = self._events.take(np.arange(first, last))
        return History(places, stars, days, table.polarity[rows], self._friend_places(user), wording, events)

    def _friend_places(self, user: int) -> Ints:
        if not 0 <= user < self._friends.shape[0]:
            return no_places()
        friends = self._friends.indices[self._friends.indptr[user] : self._friends.indptr[user + 1]]
        return self._likes[friends].indices[:MOST_FRIEND_LIKES] if len(friends) else no_places()


def histories(corpus: Corpus, users: Iterable[int]) -> list[History]:
    last_days = np.zeros(len(corpus.places))  # They only set the ages, which a history does not hold.
    known = Histories(Interactions.of(corpus, last_days), corpus.text_vectors, corpus.friendships)
    return [known.of(user) for user in users]
