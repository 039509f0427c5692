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

CHANNELS, DILATIONS = 64, (2, 4)
_OWN_DIMENSIONS = 32  # that training adds to a word's starting vector
_WORDS_A_BLOCK = 256  # The processor's library compiles a kernel for each shape of matrix, so shapes should recur.
_LARGEST_SUM = 32_000  # fits in 16 bits, with room for rounding
_USUAL_BREAK = -2.0  # as a logit, before training


class Cnn(nn.Module):
    def __init__(self, vectors: Tensor, learnt: Bools, aspects: int) -> None:
        """`vectors` is [vocabulary, dimensions], and is fixed. The `learnt` words also get an embedding."""
        super().__init__()
        self.vectors = nn.Buffer(vectors)
        self.embedding_of_word = nn.Buffer(torch.from_numpy(np.cumsum(learnt) * learnt))
        self.embeddings = nn.Embedding.from_pretrained(  # type: ignore[no-untyped-call]
            torch.zeros(learnt.sum() + 1, _OWN_DIMENSIONS), freeze=False, padding_idx=0
        )
        self.first = nn.Linear(vectors.shape[1] + _OWN_DIMENSIONS, 3 * CHANNELS, bias=False)
        self.first.weight.data[:, -_OWN_DIMENSIONS:] *= 2  # since the embeddings start from nothing
        self.layers = nn.ModuleList(nn.Linear(3 * CHANNELS, CHANNELS, bias=False) for _ in DILATIONS)
        self.floors = nn.Parameter(torch.zeros(1 + len(DILATIONS), CHANNELS))
        self.head = make_head(CHANNELS, aspects)
        self.clause_head = nn.Linear(CHANNELS, CLAUSE_OUTPUTS)
        self.clause_head.bias.data[BREAK] = _USUAL_BREAK

    def kernels(self) -> list[Tensor]:
        """The weights of the convolutions, each as a matrix."""
        return [self.first.weight, *self.layers.parameters()]

    def tables(self, words: Tensor) -> Tensor:
        """[words, 3 * channels]: what each word adds to the first layer at each place in a window."""
        vectors = torch.cat([self.vectors[words], self.embeddings(self.embedding_of_word[words])], dim=1)
        return self.first(vectors)  # type: ignore[no-any-return]

    def forward(self, ids: Ints, real: Bools) -> Tags:
        """Both are [sentences, longest]."""
        device = self.vectors.device
        is_word = torch.as_tensor(real, device=device)
        with fast_precision(device):
            sums = self._first_sums(ids, real)
            floors, keep = self.floors.to(sums.dtype), is_word[..., None].to(sums.dtype)
            features = ((sums - floors[0]).relu() + floors[0]) * keep
            for kernel, dilation, floor in zip(self.layers.parameters(), DILATIONS, floors[1:], strict=True):
                update = _convolve(features, kernel, -floor, dilation).relu() + floor  # the maximum with the floor
                features = torch.addcmul(features, update, keep)
        outputs, clause = self.head(features.float()), self.clause_head(features.float())
        breaks = F.softplus(clause[..., BREAK]).cumsum(dim=1)
        loudness = clause[..., LOUDNESS].masked_fill(~is_word, MASKED)
        heard = (loudness[:, None] - (breaks[:, None] - breaks[..., None]).abs()).softmax(dim=2)
        outputs[..., POLARITY] += heard @ clause[..., VOTE]
        return Tags(outputs, is_word)

    def _first_sums(self, ids: Ints, real: Bools) -> Tensor:
        """[sentences, longest, channels]. A word's tables are computed once, however often the batch has it."""
        distinct, places = np.unique(ids, return_inverse=True)
        words = np.pad(distinct, (0, -len(distinct) % _WORDS_A_BLOCK))
        rows = np.pad((places + 1) * real, ((0, 0), (1, 1)))  # Row 0 is for where no word stands.
        tables = F.pad(self.tables(torch.as_tensor(words, device=self.vectors.device)), (0, 0, 1, 0))
        before, itself, after = tables.chunk(3, dim=1)
        at = torch.as_tensor(rows, device=tables.device)
        return F.embedding(at[:, :-2], before) + F.embedding(at[:, 1:-1], itself) + F.embedding(at[:, 2:], after)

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


def _convolve(features: Tensor, kernel: Tensor, bias: Tensor, dilation: int) -> Tensor:
    """[sentences, longest, channels]. As images one pixel high, with the channels last, nothing needs copying."""
    images, filters = (each.permute(0, 3, 1, 2) for each in (features[:, None], kernel.view(CHANNELS, 1, 3, CHANNELS)))
    convolved = F.conv2d(images, filters, bias, padding=(0, dilation), dilation=(1, dilation))
    return convolved.permute(0, 2, 3, 1).reshape(features.shape)
