import numpy as np
import pytest
import torch
from torch.nn import functional as F

from pers_graph.text.tokens import Clauses
from pers_graph.text.training.cnn import FILTERS, WIDTHS, Cnn


@pytest.fixture
def cnn():
    torch.manual_seed(0)
    cnn = Cnn(torch.randn(50, 8), aspects=3)
    cnn.threshold.data.normal_(std=0.5)
    return cnn


@pytest.fixture
def clauses():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 20, size=300)
    return Clauses(rng.integers(1, 50, size=lengths.sum()), np.cumsum(lengths) - lengths, lengths, np.arange(300))


def by_convolution(cnn, ids):
    kernels = cnn.filters.weight.unflatten(0, (-1, FILTERS)).permute(1, 2, 0).split(WIDTHS, dim=2)
    words = cnn.vectors[torch.tensor(ids)].T
    pooled = [F.conv1d(words, kernel, padding=kernel.shape[2]).amax(dim=1) for kernel in kernels]
    return F.relu(torch.cat(pooled) - cnn.threshold)


def test_the_fast_pass_is_a_convolution(cnn, clauses):
    expected = torch.stack([by_convolution(cnn, ids) for ids in np.split(clauses.ids, clauses.starts[1:])])
    torch.testing.assert_close(cnn(clauses), expected)
    gradients = [torch.autograd.grad(each.mean(), cnn.filters.weight) for each in (cnn(clauses), expected)]
    torch.testing.assert_close(*gradients)


def test_folding_keeps_the_logits(cnn, clauses):
    for folded, expected in zip(cnn.quantise().logits(clauses), cnn.logits(cnn(clauses)), strict=True):
        np.testing.assert_allclose(folded, expected.detach(), atol=1e-3)
