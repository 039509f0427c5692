"""The pretrained sentence encoder that teaches the CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from pers_graph.errors import Unavailable
from pers_graph.progress import Advance

MODEL, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, _LAYERS, _HEADS = 384, 6, 12
_MOST_PIECES, _BATCH = 48, 64


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Encoder:
    """MiniLM's forward pass. It is short enough to spare users the `transformers` package and its start-up."""

    def __init__(self, cache: Path) -> None:
        self._device = best_device()
        self._weights = load_file(_fetch("model.safetensors", cache), device=str(self._device))
        self._tokenizer = Tokenizer.from_file(_fetch("tokenizer.json", cache))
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
        return F.embedding_bag(flat, self._weights["embeddings.word_embeddings.weight"].cpu(), offsets)

    @torch.no_grad()
    def encode(self, sentences: Sequence[str], advance: Advance = lambda _: None) -> Tensor:
        """[sentences, WIDTH], of unit length."""
        pieces = [each.ids for each in self._tokenizer.encode_batch_fast(list(sentences))]
        lengths = torch.tensor(list(map(len, pieces)), dtype=torch.long)
        vectors = torch.empty(len(pieces), WIDTH)
        for length in lengths.unique():  # batches of one length need neither padding nor a mask
            for batch in (lengths == length).nonzero()[:, 0].split(_BATCH):
                ids = torch.tensor([pieces[i] for i in batch.tolist()], device=self._device)
                vectors[batch] = self._forward(ids).mean(dim=1).cpu()
                advance(len(batch))
        return F.normalize(vectors)

    def _forward(self, ids: Tensor) -> Tensor:
        words, positions, types = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        x = self._norm(words[ids] + positions[: ids.shape[1]] + types[0], "embeddings")
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            query, key, value = (
                self._linear(x, f"{layer}.attention.self.{part}").unflatten(2, (_HEADS, -1)).transpose(1, 2)
                for part in ("query", "key", "value")
            )
            attended = F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
            x = self._norm(x + self._linear(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
            inner = F.gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return x

    def _linear(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        if x.is_cpu and torch.backends.mkldnn.is_available():  # twice as fast as torch's default on AMD processors
            return F.linear(x.to_mkldnn(), weight, bias).to_dense()
        return F.linear(x, weight, bias)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return F.layer_norm(x, (WIDTH,), weight, bias, eps=1e-12)


def _fetch(name: str, cache: Path) -> str:
    """With a commit as its revision, a file that is in the cache is returned without a request."""
    try:
        return hf_hub_download(MODEL, name, revision=REVISION, cache_dir=cache / "huggingface")
    except OSError as error:
        raise Unavailable(
            f"Could not fetch {MODEL} ({error}). Check the connection to huggingface.co, or set HF_ENDPOINT to a mirror."
        ) from error
