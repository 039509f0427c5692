"""The multi-label CNN (after Kim, 2014): word vectors, filters of a few widths, max pooling and a linear layer."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.tokens import PAD, Clauses

WIDTHS, FILTERS = (1, 2, 3), 128
_BLOCK = 128


class Cnn(nn.Module):
    def __init__(self, vectors: Tensor, aspects: int) -> None:
        super().__init__()
        self.vectors = nn.Parameter(vectors.clone())
        self.filters = nn.Linear(vectors.shape[1], sum(WIDTHS) * FILTERS, bias=False)
        self.threshold = nn.Parameter(torch.zeros(len(WIDTHS) * FILTERS))
        self.mentioned = nn.Linear(len(self.threshold), aspects)
        self.general = nn.Linear(len(self.threshold), 1)  # the polarity that all aspects share
        self.particular = nn.Linear(len(self.threshold), aspects)

    def logits(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """That each aspect is mentioned, and that it is praised: both [clauses, aspects]."""
        return self.mentioned(features), self.general(features) + self.particular(features)

    def tables(self, words: Tensor) -> list[Tensor]:
        """For each width, [width, words, filters]: what a word adds to a filter at each place in its window."""
        terms = self.filters(F.embedding(words, self.vectors) * (words != PAD)[:, None])
        return list(terms.unflatten(1, (-1, FILTERS)).transpose(0, 1).contiguous().split(WIDTHS))

    def forward(self, clauses: Clauses) -> Tensor:
        """The pooled features, [clauses, features].

        This equals a convolution, but multiplies each distinct word once, and only the window that wins the
        pooling takes part in the backward pass.
        """
        order = np.argsort(clauses.lengths, kind="stable")
        margin, device = max(WIDTHS), self.vectors.device
        padded = clauses[order].padded(margin).T
        present = np.bincount(padded.ravel()) > 0
        ids = torch.from_numpy(np.ascontiguousarray((np.cumsum(present) - 1)[padded])).to(device)
        pooled = []
        for table in self.tables(torch.from_numpy(np.flatnonzero(present)).to(device)):
            shifted = ids[:, margin - len(table) :]
            best = _best_windows(table.detach(), shifted, clauses.lengths[order].tolist())
            winners = torch.stack([shifted.gather(1, best + offset) for offset in range(len(table))])
            pooled.append(table.gather(1, winners).sum(dim=0))
        features = F.relu(torch.cat(pooled, dim=1) - self.threshold)
        return features.index_select(0, torch.from_numpy(np.argsort(order)).to(device))

    @torch.no_grad()
    def quantise(self) -> QuantisedCnn:
        tables = [table.cpu() for table in self.tables(torch.arange(len(self.vectors), device=self.vectors.device))]
        weight = torch.cat([self.mentioned.weight, self.general.weight + self.particular.weight])
        bias = torch.cat([self.mentioned.bias, self.general.bias + self.particular.bias])
        threshold, weight, bias = (each.cpu().double() for each in (self.threshold, weight, bias))
        largest = max(float(table.abs().amax(dim=1).sum(dim=0).max()) for table in tables)
        scale = 32_000 / max(largest, float(threshold.abs().max()))  # no window's sum can overflow
        floor = (threshold * scale).round()
        return QuantisedCnn(
            tables=[(table * scale).round().short().numpy() for table in tables],
            floor=floor.short().numpy(),
            weight=(weight.T / scale).numpy(),
            bias=(bias - weight @ floor / scale).numpy(),
        )


def _best_windows(table: Tensor, ids: Tensor, lengths: list[int]) -> Tensor:
    """Where each filter responds most, [clauses, filters]. `lengths` ascend, so a block needs little padding."""
    width, words, _ = table.shape
    rows = torch.arange(width, device=ids.device) * words
    best = []
    for start in range(0, len(ids), _BLOCK):
        windows = lengths[start : start + _BLOCK][-1] + width
        bags = ids[start : start + _BLOCK].unfold(1, width, 1)[:, :windows] + rows
        response = F.embedding_bag(bags.flatten(0, 1), table.flatten(0, 1), mode="sum")
        channels_last = response.view(-1, 1, windows, FILTERS).permute(0, 3, 1, 2)
        best.append(F.max_pool2d(channels_last, (1, windows), return_indices=True)[1].flatten(1))
    return torch.cat(best)
