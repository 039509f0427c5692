"""Pretrained sentence encoders."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from pers_graph.device import fast_precision
from pers_graph.progress import Advance
from pers_graph.text.config import DEFAULT_TEACHER
from pers_graph.text.pretrained import Pretrained, open_pretrained

_MOST_PIECES, _BATCH = 64, 64

MINILM = Pretrained(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "tokenizer_config.json": "acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b",
    },
)
E5 = Pretrained(
    DEFAULT_TEACHER,
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    {
        "config.json": "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
        "model.safetensors": "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        "tokenizer_config.json": "ae83fa6ca0333117ff12606020af925d648667ef70d92ff7f27d781ba0ca4544",
    },
)


def named_model(name: str) -> Pretrained:
    """Pinned, if it is one that PERS is tested with."""
    return {model.name: model for model in (MINILM, E5)}.get(name, Pretrained(name))


class Encoder:
    def __init__(self, model: Pretrained, cache: Path) -> None:
        self._tokenizer, self.network = open_pretrained(model, cache)
        self.device: torch.device = self.network.device
        self.width: int = self.network.config.hidden_size

    def whole_words(self) -> list[str]:
        """The plain words that have a vector of their own."""
        return sorted(word for word in self._tokenizer.get_vocab() if word.isascii() and word.isalpha())

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """[words, width]: the mean of each word's pieces, before any layer."""
        pieces = self._tokenizer(list(words), add_special_tokens=False)["input_ids"]
        offsets = torch.tensor(np.cumsum([0, *map(len, pieces[:-1])]))
        flat = torch.tensor([piece for word in pieces for piece in word])
        return F.embedding_bag(flat, self.network.get_input_embeddings().weight.detach().cpu(), offsets)

    def pieces(self, texts: Sequence[str]) -> list[Tensor]:
        found = self._tokenizer(list(texts), truncation=True, max_length=_MOST_PIECES)["input_ids"] if texts else []
        return [torch.tensor(each) for each in found]

    def encode(self, texts: Sequence[str]) -> Tensor:
        """[texts, width], of unit length."""
        return F.normalize(self.pool(texts, lambda states, real: (states * real).sum(dim=1), self.width))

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

    def states(self, pieces: list[Tensor]) -> tuple[Tensor, Tensor]:
        """The last layer, [texts, longest, width], and which of its places are not padding, [texts, longest, 1]."""
        padding = self._tokenizer.pad_token_id
        ids = pad_sequence(pieces, batch_first=True, padding_value=padding).to(self.device)
        real = ids != padding
        with fast_precision(self.device):
            states = self.network(input_ids=ids, attention_mask=real).last_hidden_state
        return states.float(), real[:, :, None]
