"""Embeddings of places, from a truncated SVD of what people choose."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.linalg import svds

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.catalog import Catalog, Labels
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.neighbours import by_returning_users, visit_matrix
from pers_graph.ranking.features.snapshot import LENGTH_SHRINKAGE, Embeddings
from pers_graph.ranking.interactions import Interactions

FEWEST_VISITS = 20  # in a region
NAME_WEIGHT = 0.7  # beside the categories
DISLIKE_WEIGHT = 0.5
DISCOUNT_EXPONENT = 0.4  # of popular labels and of busy people
LABEL_SHRINKAGE = 10
LABELS_A_DIMENSION, USERS_A_DIMENSION = 3, 4  # with less data, fewer dimensions are used
SVD_TOLERANCE = 1e-2
USER_SHRINKAGE, VISITORS_SHRINKAGE = 0.5, 2


def taste_embeddings(past: Interactions, regions: Ints, config: FeaturesConfig) -> Embeddings:
    """From who goes where. Each region has its own axes, so that a dozen cities do not share a few."""
    embeddings = _zeros(len(regions), config.taste_dimensions)
    visited = regions[past.places]
    for region in np.flatnonzero(np.bincount(visited) >= FEWEST_VISITS):
        local = by_returning_users(past.take(visited == region))
        places, numbers = np.unique(local.places, return_inverse=True)
        themselves = csr_array(eye_array(len(places)))
        found = _embed(replace(local, places=numbers), themselves, config.taste_dimensions, config)
        embeddings.own[places], embeddings.visitors[places] = found.own, found.visitors
    return embeddings


def content_embeddings(past: Interactions, catalog: Catalog, config: FeaturesConfig) -> Embeddings:
    """From categories and the words of names, so that a liking carries over to a new place or city."""
    labels = hstack([_matrix(catalog.categories), NAME_WEIGHT * _matrix(catalog.name_words)])
    return _embed(past, csr_array(labels), config.content_dimensions, config)


def _matrix(labels: Labels) -> csr_array:
    place_count, width = labels.numbers.shape
    return csr_array((labels.weights.ravel(), (np.arange(place_count).repeat(width), labels.numbers.ravel())))


def _zeros(place_count: int, dimensions: int) -> Embeddings:
    return Embeddings(np.zeros((place_count, dimensions), np.float32), np.zeros((place_count, dimensions), np.float32))


def _embed(past: Interactions, labels: csr_array, dimensions: int, config: FeaturesConfig) -> Embeddings:
    """`labels` is [places, labels]: what people are taken to choose when they choose a place."""
    embeddings = _zeros(labels.shape[0], dimensions)
    weights = config.time_decay(past.ages) * np.where(past.positive, 1, DISLIKE_WEIGHT)
    visits = visit_matrix(past, weights, labels.shape[0])
    label_popularity = labels.T @ visits.sum(axis=0)
    labels = csr_array(labels.multiply((label_popularity + LABEL_SHRINKAGE) ** -DISCOUNT_EXPONENT), dtype=np.float32)
    choices = csr_array((visits @ labels).multiply((visits.sum(axis=1)[:, None] + 1) ** -DISCOUNT_EXPONENT))
    label_count, user_count = (int(np.count_nonzero(choices.sum(axis=axis))) for axis in (0, 1))
    rank = min(dimensions, label_count // LABELS_A_DIMENSION, user_count // USERS_A_DIMENSION)
    if rank < 2:
        return embeddings
    _, singular_values, axes = svds(choices, rank, tol=SVD_TOLERANCE, rng=np.random.default_rng(0))
    own = labels @ (axes.T * singular_values)
    lengths = np.linalg.norm(own, axis=1, keepdims=True)
    own /= lengths + LENGTH_SHRINKAGE * lengths.mean()
    embeddings.own[:, :rank] = own
    embeddings.visitors[:, :rank] = _visitors_mean(past, weights, visits, own)
    return embeddings


def _visitors_mean(past: Interactions, weights: Floats, visits: csr_array, own: Floats) -> Floats:
    """For each place, the mean direction of its visitors, less what this very place put into each of them."""
    users = visits @ own
    shares = weights / (np.linalg.norm(users, axis=1)[past.users] + USER_SHRINKAGE)
    totals = visit_matrix(past, shares, len(own)).T @ users
    totals -= own * np.bincount(past.places, shares * weights, len(own))[:, None]
    means: Floats = totals / (visits.sum(axis=0)[:, None] + VISITORS_SHRINKAGE)
    return means
