"""Composes more labelled sentences: from templates, and by joining sentences whose labels are known.

Real reviews seldom show a negation or two opposite opinions in a way that a model cannot guess. These do, with every
aspect and both signs equally often.
"""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from pers_graph.text.tokens import Vocabulary
from pers_graph.text.training.labelled import COMPLAINT, NEUTRAL, PRAISE, WHOLE, Labelled, stacked
from pers_graph.text.training.written import FOLDER, Clause, Example, label_examples

TEMPLATES = FOLDER / "templates.toml"
CONTRASTS = ("but", "although", "though", "however", "despite", "except", "yet")
_FRAMES = {PRAISE: "praise", COMPLAINT: "complaint", NEUTRAL: "neutral"}
_SHARES = {PRAISE: 0.47, COMPLAINT: 0.43, NEUTRAL: 0.1}
_SLOT = re.compile(r"\{(\w+)\}")

_LONGEST_PART = 20  # words
_SURE = 0.7  # a part of a joined sentence needs this probability of one polarity
_NO_ASPECT = 0.15  # how often a sentence with no aspect is drawn, beside one that has one
_CONCEDED = 0.15  # the share of differing pairs that start with "although" or the like


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads(TEMPLATES.read_text(encoding="utf-8"))


def from_templates(count: int, own_things: Mapping[str, Sequence[str]], seed: int) -> list[Example]:
    """Sentences about the packaged aspects, and about the things that the user's own aspects name."""
    chance, templates = random.Random(seed), _templates()
    lexicons = [*templates["aspects"].items()]
    shares: list[float] = [len(lexicon["things"]) for _, lexicon in lexicons]
    lexicons += [(name, {"things": things}) for name, things in own_things.items()]
    shares += [max(shares) / 2] * len(own_things)
    examples = []
    for name, lexicon in chance.choices(lexicons, shares, k=count):
        (sign,) = chance.choices(list(_SHARES), list(_SHARES.values()))
        thing = chance.choice(lexicon["things"])
        is_plural = thing.endswith("s") and not thing.endswith("ss")
        fillers = templates["words"] | {"thing": [thing], "is": ["are", "were"] if is_plural else ["is", "was"]}
        if chance.random() < 0.5:
            fillers |= lexicon  # its own adjectives in place of the general ones
        examples.append(
            [Clause(_fill(chance.choice(templates["frames"][_FRAMES[sign]]), fillers, chance), {name: sign})]
        )
    return examples


def _fill(frame: str, fillers: Mapping[str, Sequence[str]], chance: random.Random) -> str:
    return _SLOT.sub(lambda slot: _fill(chance.choice(fillers[slot[1]]), fillers, chance), frame)


def join_pairs(
    parts: Labelled, count: int, names: Sequence[str], vocabulary: Vocabulary, rng: np.random.Generator
) -> Labelled:
    """Sentences of two short `parts` each, such as "A, B" and "although A, B"."""
    whole = parts.polarity[:, WHOLE]
    parts = parts[(whole.max(axis=1) > _SURE) & (parts.sentences.lengths <= _LONGEST_PART)]
    signs = parts.polarity[:, WHOLE].argmax(axis=1)
    weights = parts.mentioned[:, :WHOLE].max(axis=1, initial=_NO_ASPECT).astype(float)
    for sign, share in _SHARES.items():
        weights[signs == sign] *= share / max(weights[signs == sign].sum(), 1)
    first, second = rng.choice(len(parts), (2, count), p=weights / weights.sum())

    joints = _templates()["joints"]
    words = ["", ",", *joints["agreeing"], *joints["differing"], *joints["conceding"]]
    nothing, comma = len(parts), len(parts) + 1
    agreeing, differing, conceding = (
        len(parts) + rng.choice([words.index(joint) for joint in joints[kind]], count)
        for kind in ("agreeing", "differing", "conceding")
    )
    differ = signs[first] != signs[second]
    concede = differ & (rng.random(count) < _CONCEDED)
    opening = np.where(concede, conceding, nothing)
    joint = np.where(concede, comma, np.where(differ, differing, agreeing))
    pieces = stacked([parts, label_examples([[Clause(text, {})] for text in words], names, vocabulary)])
    order = np.stack([opening, first, joint, second], axis=1)
    return pieces.joined(order.ravel(), np.full(count, order.shape[1]))
