"""The CNN: dilated convolutions that tag each word with aspects and a polarity (after Strubell et al., 2017).

Each layer looks at a word and at one neighbour on each side, further away in each layer. A layer has no bias: its
activation is the maximum with a learnt floor.

A word's polarity is then its own plus that of its clause, which is a weighted mean of the votes of the words around
it. The network learns how loudly each word votes, and how much each breaks the clause: "but" does, and "and" only
where it joins two statements.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pers_graph.device import fast_precision
from pers_graph.text.quantised import BREAK, CLAUSE_OUTPUTS, LOUDNESS, POLARITY, VOTE, QuantisedCnn
from pers_graph.text.tokens import Bools, Ints
from pers_graph.text.training.tagging import MASKED, Tags, make_head

CHANNELS, DILATIONS = 64, (1, 2, 4)
_LARGEST_SUM = 32_000  # fits in 16 bits, with room for rounding
_USUAL_BREAK = -2.0  # as a logit, before training


class Cnn(nn.Module):
    def __init__(self, vectors: Tensor, learnt: Bools, aspects: int) -> None:
        """`vectors` is [vocabulary, dimensions]. Training adds a shift to those of the `learnt` words."""
        super().__init__()
        self.vectors = nn.Buffer(vectors)
        self.shift_of_word = nn.Buffer(torch.from_numpy(np.cumsum(learnt) * learnt))
        self.shifts = nn.Embedding.from_pretrained(  # type: ignore[no-untyped-call]
            torch.zeros(learnt.sum() + 1, vectors.shape[1]), freeze=False, padding_idx=0
        )
        self.first = nn.Linear(vectors.shape[1], 3 * CHANNELS, bias=False)
        self.layers = nn.ModuleList(nn.Linear(3 * CHANNELS, CHANNELS, bias=False) for _ in DILATIONS)
        self.floors = nn.Parameter(torch.zeros(1 + len(DILATIONS), CHANNELS))
        self.head = make_head(CHANNELS, aspects)
        self.clause_head = nn.Linear(CHANNELS, CLAUSE_OUTPUTS)
        self.clause_head.bias.data[BREAK] = _USUAL_BREAK

    def tables(self, words: Tensor) -> Tensor:
        """[words, 3 * channels]: what each word adds to the first layer at each place in a window."""
        return self.first(self.vectors[words] + self.shifts(self.shift_of_word[words]))  # type: ignore[no-any-return]

    def forward(self, ids: Ints, real: Bools) -> Tags:
        """Both are [sentences, longest]."""
        device = self.vectors.device
        distinct, places = (torch.as_tensor(each, device=device) for each in np.unique(ids, return_inverse=True))
        is_word = torch.as_tensor(real, device=device)
        with fast_precision(device):
            tables = self.tables(distinct)
            floors, keep = self.floors.to(tables.dtype), is_word[..., None].to(tables.dtype)
            before, itself, after = (F.embedding(places, tables) * keep).chunk(3, dim=2)
            features = _at_least(_shifted(before, 1) + itself + _shifted(after, -1), floors[0]) * keep
            for layer, dilation, floor in zip(self.layers, DILATIONS, floors[1:], strict=True):
                update = layer(torch.cat([_shifted(features, dilation), features, _shifted(features, -dilation)], 2))
                features = features + _at_least(update, floor) * keep
        outputs, clause = self.head(features.float()), self.clause_head(features.float())
        breaks = F.softplus(clause[..., BREAK]).cumsum(dim=1)
        loudness = clause[..., LOUDNESS].masked_fill(~is_word, MASKED)
        heard = (loudness[:, None] - (breaks[:, None] - breaks[..., None]).abs()).softmax(dim=2)
        outputs[..., POLARITY] += heard @ clause[..., VOTE]
        return Tags(outputs, is_word)

    @torch.no_grad()
    def quantise(self) -> QuantisedCnn:
        """Scaling the tables and the floors scales every feature alike, so the head can undo it."""
        self.cpu()
        tables = torch.stack(self.tables(torch.arange(len(self.vectors))).chunk(3, dim=1))
        scale = _LARGEST_SUM / tables.abs().amax(dim=1).sum(dim=0).max()
        kernels = torch.stack([torch.stack(weight.T.chunk(3)) for weight in self.layers.parameters()])
        return QuantisedCnn(
            tables=(tables * scale).round().short().numpy(),
            kernels=kernels.numpy(),
            dilations=list(DILATIONS),
            floors=(self.floors * scale).numpy(),
            head=(torch.cat([self.clause_head.weight, self.head.weight]) / scale).numpy(),
            bias=torch.cat([self.clause_head.bias, self.head.bias]).numpy(),
        )


def _shifted(features: Tensor, words: int) -> Tensor:
    """Each word gets the features of the one that is `words` before it, or zeros."""
    length = features.shape[1]
    words = max(-length, min(words, length))
    return F.pad(features, (0, 0, words, -words))


def _at_least(values: Tensor, floor: Tensor) -> Tensor:
    """The maximum of the two, in the form that torch differentiates fastest."""
    return F.relu(values - floor) + floor
