"""What the words of reviews say of each place, and of where their authors go."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from pers_graph.ranking.arrays import Floats, Ints, sums_by
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.embeddings import DISLIKE_WEIGHT, USER_SHRINKAGE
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
    count, width = len(regions), vectors.shape[1]
    to_taste, region_rows = [np.zeros((width, taste.shape[1]), np.float32)], np.zeros(regions.max() + 1, int)
    words = PlaceWords(np.zeros((count, width), np.float32), np.zeros(count), np.array(to_taste), region_rows)
    if not width:
        return words
    reviews = np.flatnonzero(past.is_review)
    for rows in np.array_split(reviews, len(reviews) // TEXTS_AT_ONCE + 1):
        words = with_more_texts(words, past.places[rows], vectors[past.rows[rows]], config.time_decay(past.ages[rows]))
    visited = regions[returning.places]
    for region in np.flatnonzero(np.bincount(visited) >= FEWEST_TEXTS):
        region_rows[region] = len(to_taste)
        to_taste.append(_wording_to_taste(returning.take(visited == region), vectors, words.means, taste, config))
    return replace(words, to_taste=np.array(to_taste, np.float32), region_rows=region_rows)


def with_more_texts(words: PlaceWords, places: Ints, vectors: TextVectors, decay: Floats | float = 1) -> PlaceWords:
    """`places`, `vectors` and `decay` have a row for each text."""
    count, weights = len(words.totals), np.asarray(decay * vectors.any(axis=1), np.float32)
    added = csr_array((weights, (places, np.arange(len(places)))), (count, len(places))) @ as_floats(vectors)
    totals = words.totals + sums_by(places, weights, count)
    shares = (1 / (totals + PLACE_SHRINKAGE)).astype(np.float32)[:, None]
    kept = ((words.totals + PLACE_SHRINKAGE) / (totals + PLACE_SHRINKAGE)).astype(np.float32)[:, None]
    return replace(words, means=words.means * kept + added * shares, totals=totals)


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
