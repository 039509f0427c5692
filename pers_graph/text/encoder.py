"""Pretrained sentence encoders."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from pers_graph.errors import Unavailable
from pers_graph.progress import Advance

WIDTH, _HEADS = 384, 12
_MOST_PIECES, _BATCH = 64, 64
_HAS_ONEDNN = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
_HAS_BFLOAT16 = _HAS_ONEDNN and torch.cpu._is_avx512_bf16_supported()


class Model(NamedTuple):
    name: str
    revision: str
    layers: int


MINILM = Model("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 6)
E5 = Model("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", 12)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Encoder:
    """BERT's forward pass. It is short enough to spare users the `transformers` package and its start-up."""

    def __init__(self, model: Model, cache: Path) -> None:
        self.device, self._layers = best_device(), model.layers
        self.weights = load_file(_fetch(model, "model.safetensors", cache), device=str(self.device))
        self._tokenizer = Tokenizer.from_file(_fetch(model, "tokenizer.json", cache))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PIECES)

    def whole_words(self) -> list[str]:
        """The plain words that have a vector of their own."""
        return sorted(word for word in self._tokenizer.get_vocab() if word.isascii() and word.isalpha())

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """[words, WIDTH]: the mean of each word's pieces, before any layer."""
        pieces = [each.ids for each in self._tokenizer.encode_batch_fast(list(words), add_special_tokens=False)]
        offsets = torch.tensor(np.cumsum([0, *map(len, pieces[:-1])]))
        flat = torch.tensor([piece for word in pieces for piece in word])
        return F.embedding_bag(flat, self.weights["embeddings.word_embeddings.weight"].cpu(), offsets)

    def pieces(self, texts: Sequence[str]) -> list[Tensor]:
        return [torch.tensor(each.ids) for each in self._tokenizer.encode_batch_fast(list(texts))]

    def encode(self, texts: Sequence[str]) -> Tensor:
        """[texts, WIDTH], of unit length."""
        return F.normalize(self.pool(texts, lambda states, real: (states * real).sum(dim=1), WIDTH))

    @torch.no_grad()
    def pool(
        self,
        texts: Sequence[str],
        reduce: Callable[[Tensor, Tensor], Tensor],
        width: int,
        advance: Advance | None = None,
    ) -> Tensor:
        """[texts, width]: `reduce` applied to the `states` of batches of about one length."""
        pieces = self.pieces(texts)
        by_length = sorted(range(len(pieces)), key=lambda index: len(pieces[index]))
        pooled = torch.empty(len(pieces), width)
        for start in range(0, len(pieces), _BATCH):
            batch = by_length[start : start + _BATCH]
            pooled[batch] = reduce(*self.states([pieces[index] for index in batch])).cpu()
            if advance:
                advance(len(batch))
        return pooled

    def states(self, pieces: list[Tensor], dropout: float = 0) -> tuple[Tensor, Tensor]:
        """The last layer, [texts, longest, WIDTH], and which of its places are not padding, [texts, longest, 1]."""
        ids = pad_sequence(pieces, batch_first=True).to(self.device)
        real = ids[:, :, None] > 0
        words, positions, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        x = self._norm(words[ids] + positions[: ids.shape[1]] + types[0], "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            query, key, value = (
                self._linear(x, f"{layer}.attention.self.{part}").view(*ids.shape, _HEADS, -1).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            attended = F.scaled_dot_product_attention(query, key, value, real.mT[:, None]).transpose(1, 2).flatten(2)
            x = self._add(x, attended, f"{layer}.attention.output", dropout)
            x = self._add(x, F.gelu(self._linear(x, f"{layer}.intermediate.dense")), f"{layer}.output", dropout)
        return x, real

    def _add(self, x: Tensor, update: Tensor, name: str, dropout: float) -> Tensor:
        return self._norm(x + F.dropout(self._linear(update, f"{name}.dense"), dropout), name)

    def _linear(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        if x.is_cpu and _HAS_BFLOAT16:
            return F.linear(x.bfloat16(), weight.bfloat16()).float() + bias
        if x.is_cpu and _HAS_ONEDNN:  # twice as fast as torch's default on AMD processors
            return F.linear(x.to_mkldnn(), weight, bias).to_dense()
        return F.linear(x, weight, bias)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return F.layer_norm(x, (WIDTH,), weight, bias, eps=1e-12)


def _fetch(model: Model, name: str, cache: Path) -> str:
    """With a commit as its revision, a file that is in the cache is returned without a request."""
    try:
        return hf_hub_download(model.name, name, revision=model.revision, cache_dir=cache / "huggingface")
    except OSError as error:
        raise Unavailable(
            f"Could not fetch {model.name} ({error}). "
            "Check the connection to huggingface.co, or set HF_ENDPOINT to a mirror."
        ) from error
