"""What the teacher and the CNN share: outputs for each word, pooled for each aspect, and one loss.

An aspect is mentioned if any word says so. Its polarity is that of the words that name it, so two aspects of one
sentence can differ (after the aspect-gated pooling of Xue and Li, 2018).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from pers_graph.text.quantised import ASPECTS, POLARITY, SALIENCE
from pers_graph.text.training.labelled import WHOLE, Labelled

_RARE = -4.0  # the logit of an aspect before training: most words are not about it
MASKED = -1e4  # the logit of padding
_MENTION_WEIGHT = 2.0
_WARM_UP = 0.1


@dataclass(frozen=True)
class Tags:
    """Logits, as text/quantised.py lays them out."""

    words: Tensor  # [sentences, longest, outputs]
    real: Tensor  # [sentences, longest]: false at padding

    def mentioned(self) -> Tensor:
        """[sentences, aspects]"""
        return self.words[..., ASPECTS].masked_fill(~self.real[..., None], MASKED).amax(dim=1)

    def polarity(self) -> Tensor:
        """[sentences, aspects + 1, 3]: log-probabilities. The last column is for the sentence as a whole."""
        attention = F.pad(self.words[..., ASPECTS], (0, 1)) + self.words[..., SALIENCE, None]
        attention = attention.masked_fill(~self.real[..., None], MASKED).mT.softmax(dim=2)
        return _log_probabilities(attention @ self.words[..., POLARITY])

    def word_polarity(self) -> Tensor:
        """[words, 3]: log-probabilities, one sentence after another."""
        return _log_probabilities(self.words[..., POLARITY][self.real])

    def loss(self, labels: Labelled, word_weight: float = 1) -> Tensor:
        """Cross-entropies: of the mentions, of their polarities, and of the words' polarities."""
        mentioned, polarity, word_polarity = (
            torch.as_tensor(each, dtype=torch.float32, device=self.words.device)
            for each in (labels.mentioned, labels.polarity, labels.word_polarity)
        )
        found = F.binary_cross_entropy_with_logits(self.mentioned(), mentioned[:, :WHOLE], reduction="sum")
        judged = -(mentioned[..., None] * polarity * self.polarity()).sum()
        tagged = -(word_polarity * self.word_polarity()).sum(dim=1).mean()
        return (_MENTION_WEIGHT * found + judged) / len(labels) + word_weight * tagged


def make_head(width: int, aspects: int) -> nn.Linear:
    head = nn.Linear(width, ASPECTS.start + aspects)
    head.bias.data[ASPECTS] = _RARE
    return head


def minimise(losses: Iterator[Tensor], steps: int, optimisers: Sequence[Optimizer]) -> None:
    """Take a step for each loss. The optimisers' rates rise briefly and then fall to 0."""

    def share_of_rate(step: int) -> float:
        return min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP))

    schedules = [LambdaLR(optimiser, share_of_rate) for optimiser in optimisers]
    for loss in losses:
        torch.autograd.backward(loss)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()


def _log_probabilities(logits: Tensor) -> Tensor:
    """No opinion has the logit 0."""
    return F.pad(logits, (0, 1)).log_softmax(dim=-1)
