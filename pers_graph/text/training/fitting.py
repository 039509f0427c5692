"""Fits the CNN to two lessons at once: the labelled clauses, and the stars of all the others."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.device import best_device
from pers_graph.progress import Advance
from pers_graph.text.aspects import Aspect
from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.tokens import Vocabulary
from pers_graph.text.training.cnn import Cnn
from pers_graph.text.training.encoder import Encoder
from pers_graph.text.training.labels import Labels, liking, word_forms
from pers_graph.text.training.sample import Sample

_DIMENSIONS = 128
_LABELLED_A_STEP, _STARRED_A_STEP = 192, 1024
_LEAST_STEPS, _LABELS_A_FURTHER_STEP = 200, 24
_STAR_WEIGHT, _DROPOUT = 6.0, 0.2
_RATE, _VECTOR_RATE = 3e-3, 6e-3


def starting_vectors(vocabulary: Vocabulary, aspects: Sequence[Aspect], encoder: Encoder) -> Tensor:
    """[vocabulary, dimensions]: the encoder's vectors, narrowed; which aspects list the word; and its valence."""
    wide = F.normalize(encoder.word_vectors(vocabulary.words))
    wide -= wide.mean(dim=0)
    narrow = F.normalize(wide @ torch.linalg.eigh(wide.T @ wide).eigenvectors[:, -_DIMENSIONS:])
    listed = torch.tensor(np.stack([vocabulary.mask(word_forms(aspect)) for aspect in aspects], axis=1))
    lexicon = SentimentIntensityAnalyzer().lexicon
    valence = torch.tensor([[lexicon.get(word, 0.0)] for word in vocabulary.words])
    return torch.cat([5 * narrow, 2.5 * listed, 1.25 * valence], dim=1)


def count_steps(labels: Labels, most: int) -> int:
    return min(most, _LEAST_STEPS + len(labels.clauses) // _LABELS_A_FURTHER_STEP)


def fit_cnn(
    vectors: Tensor, labels: Labels, sample: Sample, steps: int, rng: np.random.Generator, advance: Advance
) -> QuantisedCnn:
    device, aspects = best_device(), labels.mentioned.shape[1]
    cnn = Cnn(vectors, aspects).to(device)
    clauses = sample.clauses + labels.clauses
    mentioned, praised = labels.mentioned.to(device), labels.praised.to(device)

    liked = torch.from_numpy(liking(sample.stars)).to(device)
    starred = np.flatnonzero(np.isfinite(sample.stars))
    # A small corpus is read twice at most, or its stars would be learnt by heart.
    rounds = np.concatenate([rng.permutation(starred), rng.permutation(starred)])[: steps * _STARRED_A_STEP]
    balance = (1.01 - liked.nanmean()) / (0.01 + liked.nanmean())

    layers = [weight for weight in cnn.parameters() if weight is not cnn.vectors]
    optimiser = torch.optim.Adam([{"params": layers}, {"params": [cnn.vectors]}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_RATE, _VECTOR_RATE], steps, pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for others in np.array_split(rounds, steps):
        batch = rng.integers(len(labels.clauses), size=_LABELLED_A_STEP)
        features = F.dropout(cnn(clauses[np.concatenate([batch + len(sample.clauses), others])]), _DROPOUT)
        found, polarity = cnn.logits(features[: len(batch)])
        loss = aspects * F.binary_cross_entropy_with_logits(found, mentioned[batch])
        loss += aspects * F.binary_cross_entropy_with_logits(polarity, praised[batch], mentioned[batch] + 0.01)
        if len(others):
            general = cnn.general(features[len(batch) :])[:, 0]
            error = F.binary_cross_entropy_with_logits(general, liked[others], pos_weight=balance, reduction="sum")
            loss += _STAR_WEIGHT * error / _STARRED_A_STEP
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        advance(1)
    return cnn.quantise()
