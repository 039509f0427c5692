"""Pretrained sentence encoders."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pers_graph.device import fast_precision
from pers_graph.text.config import DEFAULT_TEACHER
from pers_graph.text.pretrained import Pretrained, open_pretrained
from pers_graph.text.tokens import SPECIAL_WORDS, Ints, Sequences, Vocabulary, words_in

MOST_WORDS, _MOST_PIECES = 64, 6  # of a sentence, and of a word
_PIECES_A_BATCH = 1_500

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

    def freeze(self, share: float) -> None:
        """Let only the layers above the lowest `share` of them learn."""
        layers = max((part for part in self.network.modules() if isinstance(part, nn.ModuleList)), key=len)
        self.network.requires_grad_(False)
        layers[round(share * len(layers)) :].requires_grad_()

    def whole_words(self) -> list[str]:
        """The plain words that have a vector of their own."""
        return sorted(word for word in self._tokenizer.get_vocab() if word.isascii() and word.isalpha())

    def spell(self, words: Sequence[str]) -> Sequences:
        """The pieces of each word. An emoji is spelled as its name, since encoders know few of them."""
        named = [unicodedata.name(word, word).lower() if _is_symbol(word) else word for word in words]
        spelled = self._tokenizer(named, add_special_tokens=False)["input_ids"]
        unknown = [self._tokenizer.unk_token_id]
        pieces = [
            unknown if word in SPECIAL_WORDS or not each else each[:_MOST_PIECES]
            for word, each in zip(words, spelled, strict=True)
        ]
        return Sequences.end_to_end(np.concatenate(pieces), np.array([len(each) for each in pieces]))

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """[words, width]: the mean of each word's pieces, before any layer."""
        spelling, vectors = self.spell(words), self.network.get_input_embeddings().weight.detach().float().cpu()
        return F.embedding_bag(torch.from_numpy(spelling.ids), vectors, torch.from_numpy(spelling.starts))

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """[texts, width], of unit length."""
        vocabulary = Vocabulary(words_in(texts))
        vectors = torch.zeros(len(texts), self.width)
        for batch, states, real in self.read(vocabulary.encode(texts), self.spell(vocabulary.words)):
            vectors[batch] = sentence_vectors(states, real).cpu()
        return vectors

    def read(self, sentences: Sequences, spelling: Sequences) -> Iterator[tuple[Ints, Tensor, Tensor]]:
        """The `states` of batches of about one length, each after its sentences' numbers. Empty ones are left out."""
        sentences = replace(sentences, lengths=sentences.lengths.clip(max=MOST_WORDS))
        sizes = sentences.total(spelling.lengths)
        by_size = np.argsort(sizes, kind="stable")[(sizes == 0).sum() :]
        batch_of = np.cumsum(sizes[by_size] + 2) // _PIECES_A_BATCH
        for batch in np.split(by_size, np.flatnonzero(np.diff(batch_of)) + 1) if len(by_size) else []:
            yield batch, *self.states(sentences[batch], spelling)

    def states(self, sentences: Sequences, spelling: Sequences) -> tuple[Tensor, Tensor]:
        """The last layer at each word's first piece, [sentences, longest, width], and which places hold a word."""
        positions, real = sentences.grid()
        words = sentences.ids[positions]
        sizes = spelling.lengths[words] * real
        ends = sizes.sum(axis=1, keepdims=True) + 1  # the opening mark comes first
        steps = np.arange(ends.max() + 1)
        pieces = np.where(steps == ends, self._tokenizer.sep_token_id, self._tokenizer.pad_token_id)
        pieces[:, 0] = self._tokenizer.cls_token_id
        pieces[(steps > 0) & (steps < ends)] = spelling[words[real]].packed().ids

        ids, attended, first_pieces, is_word = (
            torch.as_tensor(each, device=self.device)
            for each in (pieces, steps <= ends, sizes.cumsum(axis=1) - sizes + 1, real)
        )
        with fast_precision(self.device):
            states = self.network(input_ids=ids, attention_mask=attended).last_hidden_state
        return states.float().take_along_dim(first_pieces[..., None], dim=1), is_word


def sentence_vectors(states: Tensor, real: Tensor) -> Tensor:
    return F.normalize((states * real[..., None]).sum(dim=1))


def _is_symbol(word: str) -> bool:
    return len(word) == 1 and unicodedata.category(word) == "So"
