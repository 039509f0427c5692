"""What the words of reviews say of each place, and of where their authors go."""

import numpy as np
from scipy.sparse import csr_array

from pers_graph.ranking.arrays import TINY, Floats, Ints, sums_by
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.embeddings import DISLIKE_WEIGHT, LENGTH_SHRINKAGE, USER_SHRINKAGE
from pers_graph.ranking.features.neighbours import visit_matrix
from pers_graph.ranking.features.snapshot import PlaceWords
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.text_embedder import TextVectors, as_floats

TEXTS_AT_ONCE = 100_000
PLACE_SHRINKAGE = 2
FEWEST_TEXTS, MOST_TEXTS = 200, 100_000  # from which a region's link between wording and taste is learned
RIDGE_PENALTY = 10


def place_words(
    past: Interactions,
    returning: Interactions,
    vectors: TextVectors,
    taste: Floats,
    regions: Ints,
    config: FeaturesConfig,
) -> PlaceWords:
    """`vectors` has a row for each review of the corpus, and `taste` holds the places' own taste embeddings."""
    means = _place_means(past if past.is_review.all() else past.take(past.is_review), vectors, len(regions), config)
    lengths = np.linalg.norm(means, axis=1)
    scales = 1 / (lengths + LENGTH_SHRINKAGE * lengths.mean() + TINY)
    to_taste, region_rows = [np.zeros((means.shape[1], taste.shape[1]), np.float32)], np.zeros(regions.max() + 1, int)
    visited = regions[returning.places]
    for region in np.flatnonzero(np.bincount(visited) >= FEWEST_TEXTS) if means.size else ():
        region_rows[region] = len(to_taste)
        to_taste.append(_wording_to_taste(returning.take(visited == region), vectors, means, taste, config))
    return PlaceWords(means, scales, np.array(to_taste, np.float32), region_rows)


def _place_means(past: Interactions, vectors: TextVectors, place_count: int, config: FeaturesConfig) -> Floats:
    sums, totals = np.zeros((place_count, vectors.shape[1]), np.float32), np.zeros(place_count)
    for start in range(0, len(past), TEXTS_AT_ONCE):
        part = slice(start, start + TEXTS_AT_ONCE)
        own, places = vectors[past.rows[part]], past.places[part]
        weights = (config.time_decay(past.ages[part]) * own.any(axis=1)).astype(np.float32)
        sums += csr_array((weights, (places, np.arange(len(own)))), (place_count, len(own))) @ as_floats(own)
        totals += sums_by(places, weights, place_count)
    return (sums / (totals[:, None] + PLACE_SHRINKAGE)).astype(np.float32)


def _wording_to_taste(
    local: Interactions, vectors: TextVectors, means: Floats, taste: Floats, config: FeaturesConfig
) -> Floats:
    """Ridge regression from a review's words, less what everyone says there, to its author's other visits."""
    weights = (config.time_decay(local.ages) * np.where(local.positive, 1, DISLIKE_WEIGHT)).astype(np.float32)
    users = visit_matrix(local, weights, len(taste)) @ taste
    rows = np.flatnonzero(local.is_review)
    rows = rows[:: len(rows) // MOST_TEXTS + 1]
    rows = rows[vectors[local.rows[rows]].any(axis=1)]
    wording = as_floats(vectors[local.rows[rows]]) - means[local.places[rows]]
    elsewhere = users[local.users[rows]] - weights[rows, None] * taste[local.places[rows]]
    elsewhere /= np.linalg.norm(elsewhere, axis=1, keepdims=True) + USER_SHRINKAGE
    elsewhere -= elsewhere.sum(axis=0) / max(len(rows), 1)
    gram = wording.T @ wording + RIDGE_PENALTY * np.eye(means.shape[1])
    coefficients: Floats = np.linalg.solve(gram, wording.T @ elsewhere)
    return coefficients
