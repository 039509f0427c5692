"""How well lists found what people liked, with intervals from resampling the people."""

from collections.abc import Sequence

import numpy as np

from pers_graph.evaluation.report import Figure
from pers_graph.ranking.arrays import TINY, Floats, Ints

LENGTHS = (5, 10, 15, 20)
LONGEST = LENGTHS[-1]
PRECISION, RECALL, NDCG = range(3)
RESAMPLES = 1000
FIRST_PAGE, MOST_SHOWN = 10, 20


def measure(lists: Sequence[Ints], liked: Sequence[Ints]) -> Floats:
    """[users, 3, LENGTHS] of precision, recall and NDCG. The missing end of a short list counts as wrong."""
    ends = np.array(LENGTHS)
    hits = np.zeros((len(lists), LONGEST))
    for row, places, wanted in zip(hits, lists, liked, strict=True):
        row[: len(places)] = np.isin(places[:LONGEST], wanted)
    sizes = np.array([len(wanted) for wanted in liked], np.int64)[:, None]
    gains = 1 / np.log2(np.arange(LONGEST) + 2)
    found = hits.cumsum(axis=1)[:, ends - 1]
    ndcg = (hits * gains).cumsum(axis=1)[:, ends - 1] / gains.cumsum()[np.minimum(sizes, ends) - 1]
    return np.stack([found / ends, found / sizes, ndcg], axis=1)


def concentration(lists: Sequence[Ints]) -> float:
    """The share of all first pages that is taken by the places that they show most."""
    counts = np.bincount(np.concatenate([places[:FIRST_PAGE] for places in lists]))
    return float(np.sort(counts)[-MOST_SHOWN:].sum() / max(counts.sum(), 1))


def disliked_share(lists: Sequence[Ints], visited: Sequence[Ints], disliked: Sequence[Ints]) -> float | None:
    """Of the listed places that people went on to review, the share that they disliked. None if they went to none."""
    followed = sum(np.isin(places, own).sum() for places, own in zip(lists, visited, strict=True))
    regretted = sum(np.isin(places, own).sum() for places, own in zip(lists, disliked, strict=True))
    return float(regretted / followed) if followed else None


def resampled_means(values: Floats, seed: int) -> Floats:
    """[1 + RESAMPLES, ...] from [users, ...]: the mean, then each resample's. One seed draws the same people."""
    rng, count = np.random.default_rng(seed), len(values)
    flat = values.reshape(count, -1)
    draws = [np.bincount(rng.integers(count, size=count), minlength=count) @ flat / count for _ in range(RESAMPLES)]
    return np.array([flat.mean(axis=0), *draws]).reshape(-1, *values.shape[1:])


def f_score(precision: Floats, recall: Floats) -> Floats:
    return 2 * precision * recall / np.maximum(precision + recall, TINY)


def figure(means: Floats) -> Figure:
    low, high = np.quantile(means[1:], [0.025, 0.975])
    return Figure(float(means[0]), float(low), float(high))


def by_length(means: Floats) -> dict[int, Figure]:
    return {length: figure(column) for length, column in zip(LENGTHS, means.T, strict=True)}
