"""Short vectors for places, from a truncated SVD of who went where.

Each place gets two, side by side: its own, and the average of its visitors'. The second is telling even for a
place with a handful of reviews.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.linalg import svds

from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.covisits import by_regulars, visit_matrix
from pers_graph.ranking.data import Floats, Ints, is_liked
from pers_graph.ranking.snapshot import memory
from pers_graph.ranking.timeline import Log

TASTE_RANK = 32
KIND_RANK = 24
LEAST_VISITS = 20


def taste_vectors(log: Log, regions: Ints) -> Floats:
    """[places, 2, rank]. Each region has its own axes, so that a dozen cities do not share a few."""
    tastes = np.zeros((len(regions), 2, TASTE_RANK), np.float32)
    visited = regions[log.places]
    for region in np.flatnonzero(np.bincount(visited) >= LEAST_VISITS):
        local = by_regulars(log.take(visited == region))
        places, columns = np.unique(local.places, return_inverse=True)
        tastes[places] = _vectors(replace(local, places=columns), csr_array(eye_array(len(places))), TASTE_RANK)
    return tastes


def kind_vectors(log: Log, catalog: Catalog) -> Floats:
    """[places, 2, rank] from categories and the words of names, so a liking carries over to a new place or city."""
    labels = hstack([_matrix(catalog.tags, catalog.tag_weights), _matrix(catalog.words, 0.7 * catalog.word_weights)])
    return _vectors(log, csr_array(labels), KIND_RANK)


def _matrix(columns: Ints, weights: Floats) -> csr_array:
    return csr_array((weights.ravel(), (np.arange(len(columns)).repeat(columns.shape[1]), columns.ravel())))


def _vectors(log: Log, labels: csr_array, width: int) -> Floats:
    """`labels` is [places, labels]: what people are taken to choose when they choose a place."""
    count = labels.shape[0]
    vectors = np.zeros((count, 2, width), np.float32)
    weights = memory(log.ages) * np.where(is_liked(log.stars), 1, 0.5)
    visits = visit_matrix(log, weights, count)
    popularity = visits.sum(axis=0)
    labels = csr_array(labels.multiply((labels.T @ popularity + 10) ** -0.4), dtype=np.float32)
    choices = csr_array((visits @ labels).multiply((visits.sum(axis=1)[:, None] + 1) ** -0.4))
    rank = min(width, int(np.count_nonzero(choices.sum(axis=0))) // 3, int(np.count_nonzero(choices.sum(axis=1))) // 4)
    if rank < 2:
        return vectors
    _, strengths, axes = svds(choices, rank, tol=1e-2, rng=np.random.default_rng(0))
    own = labels @ (axes.T * strengths)
    lengths = np.linalg.norm(own, axis=1, keepdims=True)
    own /= lengths + 0.3 * lengths.mean()
    people = visits @ own
    shares = weights / (np.linalg.norm(people, axis=1)[log.users] + 0.5)
    # Each visitor's taste, less what this very place put into it.
    visitors = visit_matrix(log, shares, count).T @ people
    visitors -= own * np.bincount(log.places, shares * weights, count)[:, None]
    vectors[:, 0, :rank], vectors[:, 1, :rank] = own, visitors / (popularity[:, None] + 2)
    return vectors
