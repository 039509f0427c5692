"""Learns the factorization machine's weights, with a softmax loss over each list."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch

from pers_graph.ranking.data import Floats, Ints
from pers_graph.ranking.examples import Examples
from pers_graph.ranking.machine import Field, Machine

RANK = 24
EPOCHS = 6
LEAST_STEPS = 60
BATCH = 128
LEARNING_RATE = 0.01
PENALTY = 20.0  # on the squared weights, against the summed loss: with little data they stay near zero
FACTOR_PENALTY = 60.0
QUANTILES = (0.001, 0.25, 0.6, 0.9, 0.999)


def plain_field(slopes: Floats) -> Field:
    """A field that has learned nothing."""
    return Field(slopes, np.empty(0, np.int64), np.empty((4, 0, 1), np.float32), np.empty((1 + RANK, 0), np.float32))


def with_ramps(field: Field, sample: Floats, quantiles: tuple[float, ...] = QUANTILES) -> Field:
    """Cut each feature of `sample`, [rows, features], at its quantiles. One that never varies gets no input."""
    sources, ramps = [], []
    for feature, values in enumerate(sample.T.astype(np.float32)):
        edges = np.unique(np.quantile(values, quantiles, method="nearest"))
        edges = edges[np.diff(edges, prepend=-np.inf) > 0.02 * (edges[-1] - edges[0]) + 1e-4]
        for low, high in itertools.pairwise(edges):
            middle, scale = values.clip(low, high).mean(), 1 / (high - low)
            sources.append(feature)
            ramps.append([middle, scale, (low - middle) * scale, (high - middle) * scale])
    table = np.array(ramps, np.float32).reshape(-1, 4).T[:, :, None].copy()
    return Field(field.slopes, np.array(sources, np.int64), table, np.zeros((1 + RANK, len(sources)), np.float32))


class Learner(torch.nn.Module):
    """`Field.sums` with gradients, for [..., features]."""

    def __init__(self, field: Field, rng: np.random.Generator) -> None:
        super().__init__()
        self.field = field
        start = rng.normal(0, 0.03, field.weights.shape).astype(np.float32)
        start[0] = 0
        self.weights = torch.nn.Parameter(torch.from_numpy(start))

    def forward(self, features: Floats) -> torch.Tensor:
        columns = np.ascontiguousarray(torch.from_numpy(features).flatten(0, -2).float().T)
        inputs = torch.from_numpy(self.field.encode(columns))
        sums = self.weights @ inputs
        own = torch.from_numpy(self.field.slopes @ columns) - 0.5 * self.weights[1:].square().sum(0) @ inputs.square()
        return torch.cat([sums[:1] + own, sums[1:]])

    def penalty(self) -> torch.Tensor:
        return PENALTY * self.weights[0].square().sum() + FACTOR_PENALTY * self.weights[1:].square().sum()

    def learned(self) -> Field:
        return replace(self.field, weights=self.weights.detach().numpy().copy())


def fit_machine(plain: Machine, examples: Examples, rng: np.random.Generator) -> Machine:
    stride = len(examples) // 2000 + 1
    real = np.isfinite(examples.log_weights[::stride])
    person = Learner(with_ramps(plain.person, examples.people, (0.001, 0.5, 0.999)), rng)
    place = Learner(with_ramps(plain.place, examples.traits[examples.rows[::stride][real]]), rng)
    pair = Learner(with_ramps(plain.pair, examples.pairs[::stride][real]), rng)

    def loss(lists: Ints) -> torch.Tensor:
        rows, positions = np.unique(examples.rows[lists], return_inverse=True)
        places = place(examples.traits[rows]).index_select(1, torch.from_numpy(positions.ravel()))
        sums = (places + pair(examples.pairs[lists])).unflatten(1, (len(lists), -1))
        sums = sums + person(examples.people[lists])[:, :, None]
        scores = sums[0] + 0.5 * sums[1:].square().sum(0)
        return _list_loss(scores, torch.from_numpy(examples.liked[lists]), examples.log_weights[lists])

    descend([person, place, pair], loss, len(examples), BATCH, rng)
    return Machine(person.learned(), place.learned(), pair.learned())


def descend(
    learners: Sequence[Learner], loss: Callable[[Ints], torch.Tensor], count: int, batch: int, rng: np.random.Generator
) -> None:
    """Minimise `loss`, the mean over a batch of the `count` examples."""
    batches = -(-count // batch)
    epochs = max(EPOCHS, -(-LEAST_STEPS // batches))
    optimizer = torch.optim.Adam([learner.weights for learner in learners], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * batches)
    for _ in range(epochs):
        for rows in np.array_split(rng.permutation(count), batches):
            optimizer.zero_grad()
            torch.autograd.backward(loss(rows) + sum(learner.penalty() for learner in learners) / count)
            optimizer.step()
            schedule.step()


def _list_loss(scores: torch.Tensor, liked: torch.Tensor, log_weights: Floats) -> torch.Tensor:
    """Someone who liked many places counts for more than someone who liked one, but not in proportion."""
    surprise = torch.logsumexp(scores + torch.from_numpy(log_weights), dim=1, keepdim=True) - scores
    return ((surprise * liked).sum(1) / liked.sum(1).sqrt()).mean()
