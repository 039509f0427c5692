import numpy as np
import pytest
import torch

from pers_graph.text.tokens import Sequences
from pers_graph.text.training.cnn import Cnn


@pytest.fixture
def cnn(monkeypatch):
    monkeypatch.setattr("pers_graph.device._HAS_BFLOAT16", False)
    torch.manual_seed(0)
    cnn = Cnn(torch.randn(50, 8), learnt=np.arange(50) % 2 == 0, aspects=3)
    cnn.floors.data.normal_(std=0.5)
    cnn.embeddings.weight.data[1:].normal_()
    return cnn


@pytest.fixture
def sentences():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 20, size=300)
    return Sequences.end_to_end(rng.integers(1, 50, size=lengths.sum()), lengths)


@torch.no_grad()
def test_the_quantised_cnn_computes_what_was_trained(cnn, sentences):
    """It pads nothing, so this also shows that padding plays no part in training."""
    positions, real = sentences.grid()
    tags = cnn(sentences.ids[positions], real)
    logits = cnn.quantise().logits(sentences)
    np.testing.assert_allclose(logits.words, tags.words[tags.real], atol=2e-3)
    np.testing.assert_allclose(logits.mentioned, tags.mentioned(), atol=2e-3)
    polarity = tags.polarity()[:, :-1]
    np.testing.assert_allclose(logits.polarity, polarity[..., :2] - polarity[..., 2:], atol=2e-3)
