"""What features read of a history, as arrays that can be stacked into a batch."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.batches import padded
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.visits import latest_visits
from pers_graph.ranking.history import History
from pers_graph.ranking.text_embedder import TextVectors


class Person(NamedTuple):
    places: Ints  # [..., visits], as are the next three; `Visits` describes them
    ages: Floats
    ratings: Floats
    strengths: Floats
    places_known: Ints  # [..., 1] how many the person has been to in all
    interests: Floats  # [..., aspects] shares of mentions
    text_places: Ints  # [..., texts]
    text_vectors: TextVectors  # [..., texts, word dimensions]
    friend_places: Ints  # [..., likes]
    friend_likes: Floats  # 1 for each of those

    @classmethod
    def of(cls, snapshot: Snapshot, history: History) -> Self:
        wording = history.wording
        return cls(
            *latest_visits(snapshot, history),
            places_known=np.array([len(history.been_to)]),
            interests=snapshot.aspects.interests(history),
            text_places=wording.places,
            text_vectors=wording.vectors.reshape(len(wording.places), snapshot.words.means.shape[1]),
            friend_places=history.friend_places,
            friend_likes=np.ones(len(history.friend_places)),
        )

    @classmethod
    def batch(cls, people: Sequence[Self]) -> Self:
        return cls(*map(padded, zip(*people, strict=True)))
