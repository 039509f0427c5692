"""How alike places are: in category, in who goes there, and in where they stand."""

import numpy as np

from pers_graph.ranking.arrays import TINY, Floats, Ints
from pers_graph.ranking.features.snapshot import YEARLY_LIKES, Snapshot

CATEGORY_WEIGHT, TASTE_WEIGHT, NEARNESS_WEIGHT = 0.5, 0.4, 0.1
HALF_NEAR_KM = 2.0
NEIGHBOUR_WEIGHT, PRICE_GAP_WEIGHT, POPULARITY_WEIGHT = 0.15, 0.03, 0.015


def similarity(snapshot: Snapshot, these: Ints, those: Ints) -> Floats:
    """[these, those], from 0 to about 1."""
    catalog, labels, embeddings = snapshot.catalog, snapshot.catalog.categories, snapshot.taste.own
    taste = np.maximum(embeddings[these] @ embeddings[those].T, 0)
    taste *= catalog.regions[these, None] == catalog.regions[those]
    dense = np.zeros((len(these), labels.count + 1), np.float32)
    dense[np.arange(len(these))[:, None], labels.numbers[these]] = labels.weights[these]
    category = np.einsum("abc,bc->ab", dense.take(labels.numbers[those], axis=1), labels.weights[those])
    offsets = catalog.xyz[these, None] - catalog.xyz[those]
    nearness = np.fmax(1 / (1 + np.einsum("abi,abi->ab", offsets, offsets) / HALF_NEAR_KM**2), 0)
    blend: Floats = CATEGORY_WEIGHT * category + TASTE_WEIGHT * taste + NEARNESS_WEIGHT * nearness
    return blend


def similar_scores(snapshot: Snapshot, place: int, others: Ints) -> Floats:
    """Similarity, with shared visitors, price and popularity to part the many places of one category."""
    price, links = snapshot.catalog.price, snapshot.neighbours.weights[place]
    neighbourliness = np.bincount(snapshot.neighbours.places[place], links / (links.max() + TINY), len(price))
    scores: Floats = (
        similarity(snapshot, np.array([place]), others)[0]
        + NEIGHBOUR_WEIGHT * neighbourliness[others]
        - PRICE_GAP_WEIGHT * np.abs(price[others] - price[place])
        + POPULARITY_WEIGHT * snapshot.items.column(YEARLY_LIKES)[others]
    )
    return scores
