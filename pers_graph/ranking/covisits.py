"""Which places the same people go to. Memory grows with places times a constant, never with their square."""

import itertools
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from pers_graph.ranking.data import Floats, Ints, is_liked
from pers_graph.ranking.snapshot import memory
from pers_graph.ranking.timeline import Log

ALIKE = 128
FOLLOWING = 48
LATEST_VISITS = 200  # of each person; pairs grow with the square of this
STEPS = 8  # how many of a person's next visits follow from one
PAIRS_AT_ONCE = 4_000_000


def by_regulars(log: Log, latest: int = LATEST_VISITS) -> Log:
    """The latest visits of everyone who made two or more, with users renumbered from 0."""
    users = _renumbered(log.users)
    counts = np.bincount(users)
    from_end = np.cumsum(counts)[users] - np.arange(len(log))
    kept = log.take((log.users >= 0) & (counts[users] > 1) & (from_end <= latest))
    return replace(kept, users=_renumbered(kept.users))


def _renumbered(ordered: Ints) -> Ints:
    return np.cumsum(np.diff(ordered, prepend=ordered[:1]) > 0)


def visit_matrix(log: Log, weights: Floats, places: int) -> csr_array:
    shape = (log.users.max(initial=0) + 1, places)
    return csr_array((weights.astype(np.float32), np.array([log.users, log.places], np.int32)), shape=shape)


def alike_places(log: Log, places: int) -> tuple[Ints, Floats]:
    """A two-step walk, place to visitor to place, that discounts the popular (RP3beta; Paudel et al. 2016)."""
    activity = np.bincount(log.users)[log.users]
    weights = memory(log.ages) * np.where(is_liked(log.stars), 1, 0.4)
    totals = np.bincount(log.places, weights, places)[log.places]
    out = visit_matrix(log, weights / (totals + 3) ** 0.6 / activity**0.5, places).T.tocsr()
    back = visit_matrix(log, weights / (totals + 3) ** 0.5, places)
    work = np.cumsum(np.bincount(log.places, activity, places)) // PAIRS_AT_ONCE
    edges = [0, *(np.flatnonzero(np.diff(work)) + 1), places]
    parts = [_strongest(out[start:end] @ back, ALIKE, start) for start, end in itertools.pairwise(edges)]
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def following_places(log: Log, places: int) -> tuple[Ints, Floats]:
    """Where people went soon after each place."""
    total = csr_array((places, places), dtype=np.float32)
    for step in range(1, STEPS + 1):
        before = np.flatnonzero(log.users[step:] == log.users[:-step])
        after = before + step
        gap = log.ages[before] - log.ages[after]
        weights = (memory(log.ages[after]) / (1 + gap / 180) / step**0.5).astype(np.float32)
        total = total + csr_array((weights, (log.places[before], log.places[after])), shape=total.shape)
        # Reviews of one day come in no known order.
        total = total + csr_array((weights * (gap == 0), (log.places[after], log.places[before])), shape=total.shape)
    total = total.multiply((total.sum(axis=1)[:, None] + 10) ** -0.5).multiply((total.sum(axis=0) + 10) ** -0.5)
    return _strongest(csr_array(total), FOLLOWING, 0)


def _strongest(matrix: csr_array, width: int, first_row: int) -> tuple[Ints, Floats]:
    """Each row's largest entries off the diagonal, as columns and values of [rows, width]."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    values = np.where(matrix.indices == rows + first_row, 0, matrix.data).astype(np.float32)
    # The bits of a positive float sort as it does, so one integer sort orders every row.
    order = np.argsort((rows << 32) - values.view(np.int32))
    position = np.arange(len(rows)) - matrix.indptr[rows]
    kept = position < width
    columns = np.zeros((matrix.shape[0], width), np.int32)
    weights = np.zeros(columns.shape, np.float32)
    columns[rows[kept], position[kept]] = matrix.indices[order[kept]]
    weights[rows[kept], position[kept]] = values[order[kept]]
    return columns, weights
