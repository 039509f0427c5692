"""Fits the fields of a factorization machine by gradient descent."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import torch

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.table import vector_of
from pers_graph.ranking.fm.config import OptimizerConfig
from pers_graph.ranking.fm.machine import FeatureField, PiecewiseLinear

NARROWEST_SHARE, NARROWEST_SEGMENT = 0.02, 1e-4  # of a feature's range, and outright
COORDINATE_DEVIATIONS = 3.3  # how far the segment of a coordinate reaches to each side
INITIAL_SPREAD = 0.03  # of the factors


def prior_field(names: list[str], prior_weights: Mapping[str, float], factors: int) -> FeatureField:
    """A field that has learned nothing."""
    weights = np.array([prior_weights.get(name, 0) for name in names], np.float32)
    no_inputs = fit_encoding(np.empty((1, 0)), ())
    return FeatureField(names, weights, no_inputs, np.empty((1 + factors, 0), np.float32))


def fit_encoding(sample: Floats, quantiles: Sequence[float], names: Sequence[str] = ()) -> PiecewiseLinear:
    """From [rows, features]. A feature that never varies gets no input.

    The coordinates of a vector, which `names` tell, get one segment each. These are of one width, so that a coordinate
    that varies little also counts for little.
    """
    columns, vectors = sample.T.astype(np.float32), [vector_of(name) for name in names] or [None] * sample.shape[1]
    spreads = {vector: columns[np.array(vectors) == vector].std() for vector in set(vectors) - {None}}
    features, centres, lows, highs = [], [], [], []
    for feature, (values, vector) in enumerate(zip(columns, vectors, strict=True)):
        if vector:
            edges = values.mean() + COORDINATE_DEVIATIONS * spreads[vector] * np.array([-1, 1])
        else:
            edges = np.unique(np.quantile(values, quantiles, method="nearest"))
        narrowest = NARROWEST_SHARE * (edges[-1] - edges[0]) + NARROWEST_SEGMENT
        for low, high in itertools.pairwise(edges[np.diff(edges, prepend=-np.inf) > narrowest]):
            features.append(feature)
            centres.append(values.clip(low, high).mean())
            lows.append(low)
            highs.append(high)
    centre, low, high = (np.array(column, np.float32)[:, None] for column in (centres, lows, highs))
    scale = 1 / (high - low)
    return PiecewiseLinear(np.array(features, np.int64), centre, scale, (low - centre) * scale, (high - centre) * scale)


class FieldLearner(torch.nn.Module):
    """`FeatureField.sums` with gradients."""

    def __init__(self, field: FeatureField, encoding: PiecewiseLinear, rng: np.random.Generator) -> None:
        super().__init__()
        self.field = replace(field, encoding=encoding)
        start = rng.normal(0, INITIAL_SPREAD, (len(field.weights), len(encoding.features))).astype(np.float32)
        start[0] = 0
        self.weights = torch.nn.Parameter(torch.from_numpy(start))

    def forward(self, features: Floats) -> torch.Tensor:
        """[1 + factors, rows] from [..., features]."""
        columns = np.ascontiguousarray(torch.from_numpy(features).flatten(0, -2).float().T)
        inputs = torch.from_numpy(self.field.encoding.encode(columns))
        sums = self.weights @ inputs
        prior = torch.from_numpy(self.field.prior_weights @ columns)
        self_interactions = 0.5 * self.weights[1:].square().sum(0) @ inputs.square()
        return torch.cat([sums[:1] + (prior - self_interactions), sums[1:]])

    def penalty(self, config: OptimizerConfig) -> torch.Tensor:
        linear, factors = self.weights[0], self.weights[1:]
        return config.weight_penalty * linear.square().sum() + config.factor_penalty * factors.square().sum()

    def learned(self) -> FeatureField:
        return replace(self.field, weights=self.weights.detach().numpy().copy())


def torch_score(sums: torch.Tensor) -> torch.Tensor:
    """`machine.score` with gradients."""
    return sums[0] + 0.5 * sums[1:].square().sum(0)


def train(
    learners: Sequence[FieldLearner],
    loss: Callable[[Ints], torch.Tensor],
    example_count: int,
    config: OptimizerConfig,
    rng: np.random.Generator,
) -> None:
    """Minimise `loss`, which gives the mean over the examples whose numbers it is given."""
    batches = math.ceil(example_count / config.batch_size)
    epochs = max(config.epochs, math.ceil(config.fewest_steps / batches))
    optimizer = torch.optim.Adam([learner.weights for learner in learners], config.learning_rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, start_factor=1, end_factor=0, total_iters=epochs * batches)
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(example_count), batches):
            optimizer.zero_grad()
            torch.autograd.backward(loss(batch) + sum(learner.penalty(config) for learner in learners) / example_count)
            optimizer.step()
            schedule.step()
