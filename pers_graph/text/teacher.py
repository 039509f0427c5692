"""The teacher: a sentence encoder, fine-tuned on the packaged examples.

It sees none of the user's data, so it is tuned once and kept in the cache.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from filelock import FileLock
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

from pers_graph.progress import Advance
from pers_graph.text.encoder import E5, WIDTH, Encoder
from pers_graph.text.examples import Example, packaged_examples
from pers_graph.text.tokens import plain

_EPOCHS, _BATCH, _DROPOUT = 3, 16, 0.1
_RECIPE = 1  # raise this when the tuning changes, so that cached teachers are not reused


@dataclass(frozen=True)
class Opinions:
    """Logits for each text."""

    mentioned: Tensor  # [texts, Teacher.names]
    praised: Tensor  # [texts, Teacher.names + 1]; the last is for the text as a whole
    vectors: Tensor  # [texts, WIDTH], of unit length


class Teacher:
    def __init__(self, cache: Path) -> None:
        examples = packaged_examples()
        self.names = sorted({name for example in examples for name in example.aspects})
        self._encoder = Encoder(E5, cache)
        recipe = hashlib.sha256(repr((_RECIPE, E5, examples)).encode()).hexdigest()[:16]
        path = cache / "teachers" / f"{recipe}.safetensors"
        path.parent.mkdir(exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                with torch.random.fork_rng():
                    save_file(self._tune(examples), path.with_suffix(".part"))
                path.with_suffix(".part").replace(path)
        self._encoder.weights |= load_file(path, device=str(self._encoder.device))

    def judge(self, texts: Sequence[str], advance: Advance) -> Opinions:
        """`texts` are `plain`: the teacher sees what the CNN will see, and can lean on nothing else."""

        def outputs(states: Tensor, real: Tensor) -> Tensor:
            return torch.cat([*self._logits(states, real), F.normalize((states * real).sum(dim=1))], dim=1)

        widths = [len(self.names), len(self.names) + 1, WIDTH]
        return Opinions(*self._encoder.pool(texts, outputs, sum(widths), advance).split_with_sizes(widths, dim=1))

    def _logits(self, states: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """An aspect is found at its most telling word, and takes part of its polarity from there."""
        head = F.linear(states, self._encoder.weights["head.weight"])
        cue, topic, own, general = torch.split(head, len(self.names), dim=2)
        polarity, cue = own + general, cue.masked_fill(~real, -1e4)
        share = real / real.sum(dim=1, keepdim=True)
        mentioned = cue.amax(dim=1) + (topic * share).sum(dim=1) - 3
        praised = (polarity * (share + cue.detach().softmax(dim=1))).sum(dim=1)
        return mentioned, torch.cat([praised, 2 * (general * share).sum(dim=1)], dim=1)

    def _tune(self, examples: list[Example]) -> dict[str, Tensor]:
        torch.manual_seed(0)
        encoder = self._encoder
        layers = {name: weight.requires_grad_() for name, weight in encoder.weights.items() if "encoder." in name}
        head = (0.02 * torch.randn(3 * len(self.names) + 1, WIDTH)).to(encoder.device).requires_grad_()
        encoder.weights["head.weight"] = head

        pieces = encoder.pieces(plain([example.text for example in examples]))
        wanted = torch.tensor([example.mentions(self.names) for example in examples], device=encoder.device)
        signs = torch.tensor([example.signs(self.names) for example in examples], device=encoder.device)
        lengths = torch.tensor([len(each) for each in pieces])
        batches = []
        for _ in range(_EPOCHS):
            alike = torch.split((lengths + 5 * torch.rand(len(lengths))).argsort(), _BATCH)
            batches += [alike[index] for index in torch.randperm(len(alike)).tolist()]

        optimiser = torch.optim.AdamW([{"params": list(layers.values())}, {"params": [head]}], fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, [1e-4, 5e-3], len(batches), pct_start=0.15, anneal_strategy="linear", cycle_momentum=False
        )
        for batch in batches:
            states, real = encoder.states([pieces[index] for index in batch.tolist()], _DROPOUT)
            mentioned, praised = self._logits(F.dropout(states, _DROPOUT), real)
            found = F.binary_cross_entropy_with_logits(mentioned, wanted[batch], 1 + wanted[batch])
            judged = F.binary_cross_entropy_with_logits(
                praised, (signs[batch].nan_to_num() + 1) / 2, signs[batch].isfinite().float()
            )
            optimiser.zero_grad()
            torch.autograd.backward(found + judged)
            optimiser.step()
            schedule.step()
        return {name: weight.detach().cpu() for name, weight in (layers | {"head.weight": head}).items()}
