"""The teacher: a pretrained encoder, fine-tuned on the packaged examples to tag words as the CNN will.

It sees none of the user's data, so it is tuned once and kept in the cache.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from safetensors.torch import load_file, load_model, save_file, save_model
from torch import Tensor, nn

from pers_graph.device import fast_type
from pers_graph.progress import Advance
from pers_graph.text.tokens import Floats, Sequences, Vocabulary, words_in
from pers_graph.text.training.composed import TEMPLATES, from_templates, join_pairs
from pers_graph.text.training.encoder import MOST_WORDS, Encoder, named_model, sentence_vectors
from pers_graph.text.training.labelled import COMPLAINT, PRAISE, Labelled, batches_by_length, stacked
from pers_graph.text.training.tagging import Tags, make_head, minimise
from pers_graph.text.training.written import Example, aspects_in, label_examples, read_examples, texts_of

_EPOCHS, _FROM_TEMPLATES, _JOINED = 2, 900, 1_400
_BATCH, _ENCODER_RATE, _HEAD_RATE = 24, 1e-4, 3e-3
_FROZEN = 1 / 3  # of the layers; the lowest know words and grammar, and a few thousand examples add nothing to that
_RECIPE = 4  # raise this when the tuning changes, so that cached teachers are not reused


@dataclass(frozen=True)
class Verdicts:
    """What the teacher makes of each sentence."""

    vectors: Floats  # [sentences, width], of unit length
    mentioned: Floats  # [sentences, Teacher.names], probabilities
    polarity: Floats  # [sentences, Teacher.names + 1], from -1 to 1; the last is for the sentence as a whole


class Teacher:
    def __init__(self, name: str, cache: Path, extra: Path | None = None) -> None:
        """`extra` is one more file of examples. A label that is new in it becomes one more of `names`."""
        examples, model = read_examples(extra), named_model(name)
        self.names = aspects_in(examples)
        self.encoder = Encoder(model, cache)
        path = cache / "teachers" / f"{_digest((_RECIPE, model, examples, TEMPLATES.read_bytes()))}.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")), torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            self._head = make_head(self.encoder.width, len(self.names)).to(self.encoder.device)
            tuned = nn.ModuleList([self.encoder.network, self._head])
            if not path.exists():
                self._tune(examples, np.random.default_rng(0))
                save_model(tuned, str(path.with_suffix(".part")))
                path.with_suffix(".part").replace(path)
        load_model(tuned, path)
        self._path = path
        self.encoder.network.to(fast_type(self.encoder.device))

    def read(self, sentences: Sequence[str]) -> Verdicts:
        vocabulary = Vocabulary(words_in(sentences))
        labels, vectors = self.label(vocabulary.encode(sentences), vocabulary)
        polarity = labels.polarity[..., PRAISE] - labels.polarity[..., COMPLAINT]
        return Verdicts(vectors, labels.mentioned[:, : len(self.names)], polarity)

    @torch.no_grad()
    def label(
        self, sentences: Sequences, vocabulary: Vocabulary, advance: Advance = lambda _: None
    ) -> tuple[Labelled, Floats]:
        """Labels for each of `names`, and a vector for each sentence. Only the first MOST_WORDS of each are read."""
        sentences = Sequences(sentences.ids, sentences.starts, sentences.lengths.clip(max=MOST_WORDS)).packed()
        mentioned = np.zeros((len(sentences), len(self.names) + 1), np.float32)
        polarity = np.zeros((*mentioned.shape, 3), np.float32)
        word_polarity = np.zeros((len(sentences.ids), 3), np.float32)
        vectors = np.zeros((len(sentences), self.encoder.width), np.float32)
        for batch, states, real in self.encoder.read(sentences, self.encoder.spell(vocabulary.words)):
            tags = Tags(self._head(states), real)
            mentioned[batch] = nn.functional.pad(tags.mentioned().sigmoid(), (0, 1), value=1).cpu()
            polarity[batch] = tags.polarity().exp().cpu()
            word_polarity[sentences[batch].positions()] = tags.word_polarity().exp().cpu()
            vectors[batch] = sentence_vectors(states, real).cpu()
            advance(len(batch))
        return Labelled(sentences, mentioned, polarity, word_polarity), vectors

    def word_vectors(self, words: Sequence[str], general: Sequence[str]) -> Tensor:
        """[words, width]: each word read alone. Those of the `general` words, which any corpus has, are cached."""
        path = self._path.with_suffix(f".{_digest(general)}.words")
        with FileLock(self._path.with_suffix(".lock")):
            if not path.exists():
                save_file({"vectors": self.encoder.encode(general).half()}, path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
        further = sorted(set(words).difference(general))
        vectors = torch.cat([load_file(path)["vectors"].float(), self.encoder.encode(further)])
        rows = {word: row for row, word in enumerate([*general, *further])}
        return vectors[[rows[word] for word in words]]

    def _tune(self, examples: list[Example], rng: np.random.Generator) -> None:
        composed = from_templates(_FROM_TEMPLATES, {}, seed=0)
        vocabulary = Vocabulary(
            words_in([*texts_of(examples), TEMPLATES.read_text(encoding="utf-8"), *texts_of(composed)])
        )
        written = label_examples(examples, self.names, vocabulary)
        filled = label_examples(composed, self.names, vocabulary, bare_mention=1)
        joined = join_pairs(stacked([written, written, filled]), _JOINED, self.names, vocabulary, rng)
        labels = stacked([*[written] * _EPOCHS, filled, joined])
        batches = batches_by_length(labels.sentences.lengths, len(labels) // _BATCH, rng)
        spelling, network = self.encoder.spell(vocabulary.words), self.encoder.network

        def losses() -> Iterator[Tensor]:
            for batch in map(labels.__getitem__, batches):
                states, real = self.encoder.states(batch.sentences, spelling)
                yield Tags(self._head(states), real).loss(batch)

        self.encoder.freeze(_FROZEN)
        groups = [{"params": network.parameters()}, {"params": self._head.parameters(), "lr": _HEAD_RATE}]
        minimise(losses(), len(batches), [torch.optim.AdamW(groups, _ENCODER_RATE, fused=True)])


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
