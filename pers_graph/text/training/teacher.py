"""The teacher: a sentence encoder, fine-tuned on the packaged examples.

It sees none of the user's data, so it is tuned once and kept in the cache.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from filelock import FileLock
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from torch.nn import functional as F

from pers_graph.progress import Advance
from pers_graph.text.tokens import Floats, plain
from pers_graph.text.training.encoder import Encoder, named_model
from pers_graph.text.training.examples import Example, packaged_examples

_EPOCHS, _BATCH, _DROPOUT = 3, 16, 0.1
_ENCODER_RATE, _HEAD_RATE = 1e-4, 5e-3
_RARE = -3.0  # the logit of a mention before tuning: most texts are not about a given aspect
_RECIPE = 2  # raise this when the tuning changes, so that cached teachers are not reused


@dataclass(frozen=True)
class Judgements:
    """Logits for each text."""

    mentioned: Tensor  # [texts, Teacher.names]
    praised: Tensor  # [texts, Teacher.names + 1]; the last is for the text as a whole
    vectors: Tensor  # [texts, width], of unit length


@dataclass(frozen=True)
class Verdicts:
    """What the teacher makes of each sentence."""

    vectors: Floats  # [sentences, width], of unit length
    mentioned: Floats  # [sentences, Teacher.names], probabilities
    polarity: Floats  # [sentences, Teacher.names + 1], from -1 to 1; the last is for the sentence as a whole


class Teacher:
    def __init__(self, name: str, cache: Path, extra: Path | None = None) -> None:
        examples, model = packaged_examples() + (packaged_examples(extra) if extra else []), named_model(name)
        self.names = sorted({name for example in examples for name in example.aspects})
        self._encoder = Encoder(model, cache)
        recipe = hashlib.sha256(repr((_RECIPE, model, examples)).encode()).hexdigest()[:16]
        path = cache / "teachers" / f"{recipe}.safetensors"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")), torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            self._head = nn.Linear(self._encoder.width, 3 * len(self.names) + 1, bias=False).to(self._encoder.device)
            tuned = nn.ModuleList([self._encoder.network, self._head])
            if not path.exists():
                self._tune(examples)
                save_model(tuned, str(path.with_suffix(".part")))
                path.with_suffix(".part").replace(path)
        load_model(tuned, path)

    def read(self, sentences: Sequence[str]) -> Verdicts:
        found = self.judge(plain(sentences), lambda _: None)
        return Verdicts(found.vectors.numpy(), found.mentioned.sigmoid().numpy(), (found.praised / 2).tanh().numpy())

    def judge(self, texts: Sequence[str], advance: Advance) -> Judgements:
        """`texts` are `plain`: the teacher sees what the CNN will see, and can lean on nothing else."""

        def outputs(states: Tensor, real: Tensor) -> Tensor:
            return torch.cat([*self._logits(states, real), F.normalize((states * real).sum(dim=1))], dim=1)

        widths = [len(self.names), len(self.names) + 1, self._encoder.width]
        return Judgements(*self._encoder.pool(texts, outputs, sum(widths), advance).split_with_sizes(widths, dim=1))

    def _logits(self, states: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """An aspect is found at its most telling word, and takes part of its polarity from there."""
        head = self._head(states)
        cue, topic, own, general = torch.split(head, len(self.names), dim=2)
        polarity, cue = own + general, cue.masked_fill(~real, -1e4)
        share = real / real.sum(dim=1, keepdim=True)
        mentioned = cue.amax(dim=1) + (topic * share).sum(dim=1) + _RARE
        praised = (polarity * (share + cue.detach().softmax(dim=1))).sum(dim=1)
        return mentioned, torch.cat([praised, 2 * (general * share).sum(dim=1)], dim=1)

    def _tune(self, examples: list[Example]) -> None:
        encoder = self._encoder
        encoder.network.train().get_input_embeddings().requires_grad_(False)

        pieces = encoder.pieces(plain([example.text for example in examples]))
        wanted = torch.tensor([example.mentions(self.names) for example in examples], device=encoder.device)
        signs = torch.tensor([example.signs(self.names) for example in examples], device=encoder.device)
        lengths = torch.tensor([len(each) for each in pieces])
        batches = []
        for _ in range(_EPOCHS):
            alike = torch.split((lengths + 5 * torch.rand(len(lengths))).argsort(), _BATCH)
            batches += [alike[index] for index in torch.randperm(len(alike)).tolist()]

        optimiser = torch.optim.AdamW(
            [{"params": part.parameters()} for part in (encoder.network, self._head)], fused=True
        )
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            [_ENCODER_RATE, _HEAD_RATE],
            len(batches),
            pct_start=0.15,
            anneal_strategy="linear",
            cycle_momentum=False,
        )
        for batch in batches:
            states, real = encoder.states([pieces[index] for index in batch.tolist()])
            mentioned, praised = self._logits(F.dropout(states, _DROPOUT), real)
            found = F.binary_cross_entropy_with_logits(mentioned, wanted[batch], 1 + wanted[batch])
            judged = F.binary_cross_entropy_with_logits(
                praised, (signs[batch].nan_to_num() + 1) / 2, signs[batch].isfinite().float()
            )
            optimiser.zero_grad()
            torch.autograd.backward(found + judged)
            optimiser.step()
            schedule.step()
        encoder.network.eval()
