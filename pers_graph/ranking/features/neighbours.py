"""Which places the same people go to. Memory grows with places times a constant, never with their square."""

import itertools
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.snapshot import Links
from pers_graph.ranking.interactions import Interactions

LATEST_VISITS = 200  # of each person; pairs grow with the square of this
PAIRS_AT_ONCE = 4_000_000

DISLIKE_WEIGHT = 0.4  # a visit that did not please still tells where someone goes
WALK_SHRINKAGE = 3
SOURCE_EXPONENT, USER_EXPONENT, TARGET_EXPONENT = 0.6, 0.5, 0.5  # how much the walk discounts whatever is busy

STEPS = 8  # how many of a person's next visits follow from one
HALVING_GAP_DAYS = 180
TRANSITION_SHRINKAGE = 10


def by_returning_users(past: Interactions, latest: int = LATEST_VISITS) -> Interactions:
    """The latest visits of everyone who made two or more, with users renumbered from 0."""
    users = _renumbered(past.users)
    counts = np.bincount(users)
    from_end = np.cumsum(counts)[users] - np.arange(len(past))
    kept = past.take((past.users >= 0) & (counts[users] > 1) & (from_end <= latest))
    return replace(kept, users=_renumbered(kept.users))


def _renumbered(ordered: Ints) -> Ints:
    return np.cumsum(np.diff(ordered, prepend=ordered[:1]) > 0)


def visit_matrix(past: Interactions, weights: Floats, place_count: int) -> csr_array:
    """[users, places]."""
    shape = (past.users.max(initial=0) + 1, place_count)
    return csr_array((weights.astype(np.float32), np.array([past.users, past.places], np.int32)), shape=shape)


def item_neighbours(past: Interactions, place_count: int, config: FeaturesConfig) -> Links:
    """A two-step walk, place to visitor to place, that discounts the popular (RP3beta; Paudel et al. 2016)."""
    activity = np.bincount(past.users)[past.users]
    weights = config.time_decay(past.ages) * np.where(past.positive, 1, DISLIKE_WEIGHT)
    popularity = np.bincount(past.places, weights, place_count)[past.places] + WALK_SHRINKAGE
    outward = weights / popularity**SOURCE_EXPONENT / activity**USER_EXPONENT
    to_users = visit_matrix(past, outward, place_count).T.tocsr()
    to_places = visit_matrix(past, weights / popularity**TARGET_EXPONENT, place_count)
    batches = np.cumsum(np.bincount(past.places, activity, place_count)) // PAIRS_AT_ONCE
    bounds = [0, *(np.flatnonzero(np.diff(batches)) + 1), place_count]
    parts = [
        _strongest(to_users[start:end] @ to_places, config.neighbours, first_row=start)
        for start, end in itertools.pairwise(bounds)
    ]
    return Links(np.concatenate([part.places for part in parts]), np.concatenate([part.weights for part in parts]))


def transitions(past: Interactions, place_count: int, config: FeaturesConfig) -> Links:
    """Where people went soon after each place."""
    counts = csr_array((place_count, place_count), dtype=np.float32)
    for step in range(1, STEPS + 1):
        before = np.flatnonzero(past.users[step:] == past.users[:-step])
        after = before + step
        sources, targets = past.places[before], past.places[after]
        gap = past.ages[before] - past.ages[after]
        weights = (config.time_decay(past.ages[after]) / (1 + gap / HALVING_GAP_DAYS) / np.sqrt(step)).astype(
            np.float32
        )
        counts = counts + csr_array((weights, (sources, targets)), shape=counts.shape)
        # Reviews of one day come in no known order.
        counts = counts + csr_array((weights * (gap == 0), (targets, sources)), shape=counts.shape)
    leaving = counts.sum(axis=1)[:, None] + TRANSITION_SHRINKAGE
    arriving = counts.sum(axis=0) + TRANSITION_SHRINKAGE
    cosines = counts.multiply(1 / np.sqrt(leaving)).multiply(1 / np.sqrt(arriving))
    return _strongest(csr_array(cosines), config.transitions, first_row=0)


def _strongest(matrix: csr_array, width: int, first_row: int) -> Links:
    """Each row's largest entries off the diagonal."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    values = np.where(matrix.indices == rows + first_row, 0, matrix.data).astype(np.float32)
    # The 32 bits of a positive float sort as it does, so one integer sort orders every row.
    order = np.argsort((rows << 32) - values.view(np.int32))
    position = np.arange(len(rows)) - matrix.indptr[rows]
    kept = position < width
    columns = np.zeros((matrix.shape[0], width), np.int32)
    weights = np.zeros(columns.shape, np.float32)
    columns[rows[kept], position[kept]] = matrix.indices[order[kept]]
    weights[rows[kept], position[kept]] = values[order[kept]]
    return Links(columns, weights)
