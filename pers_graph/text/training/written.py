"""Reads the packaged example sentences, which a language model wrote and labelled.

A label such as `[food+ price-]` gives aspects with + (praise), - (complaint) or = (neither). A sign alone is an opinion
of the place as a whole. On a line of its own, a label holds for the lines below. Inside a line, it lasts to the next.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pers_graph.text.tokens import Vocabulary
from pers_graph.text.training.labelled import COMPLAINT, NEUTRAL, PRAISE, WHOLE, Labelled

FOLDER = Path(__file__).with_name("sentences")
_SIGNS = {"+": PRAISE, "-": COMPLAINT, "=": NEUTRAL}
_LABEL = re.compile(r"\[([a-z +=-]+)\]")
# No label is certain. Where there is no opinion, a reader who had to choose would more often choose praise.
_CHANCES = {PRAISE: (0.98, 0.01, 0.01), COMPLAINT: (0.02, 0.97, 0.01), NEUTRAL: (0.11, 0.04, 0.85)}
_BARE_MENTION = 0.3  # how much a sentence is about an aspect that it names with no opinion


@dataclass(frozen=True)
class Clause:
    text: str
    signs: Mapping[str, int]  # for each aspect that it names; the name "" is the place as a whole


Example = list[Clause]


def read_examples(extra: Path | None = None) -> list[Example]:
    examples = []
    for path in [*sorted(FOLDER.glob("*.txt")), *([extra] if extra else [])]:
        heading = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if _LABEL.fullmatch(line):
                heading = line
            elif line and not line.startswith("#"):
                _, *pieces = _LABEL.split(line if _LABEL.match(line) else heading + line)
                examples.append(list(map(_clause, pieces[::2], pieces[1::2])))
    return examples


def texts_of(examples: Sequence[Example]) -> list[str]:
    return [" ".join(clause.text for clause in example) for example in examples]


def aspects_in(examples: Sequence[Example]) -> list[str]:
    return sorted({name for example in examples for clause in example for name in clause.signs if name})


def label_examples(
    examples: Sequence[Example], names: Sequence[str], vocabulary: Vocabulary, bare_mention: float | None = None
) -> Labelled:
    clauses = [clause for example in examples for clause in example]
    mentioned = np.zeros((len(clauses), len(names) + 1), np.float32)
    polarity = np.zeros((*mentioned.shape, 3), np.float32)
    for row, clause in enumerate(clauses):
        for column, name in enumerate(names):
            if (sign := clause.signs.get(name)) is not None:
                mentioned[row, column] = (bare_mention or _BARE_MENTION) if sign == NEUTRAL else 1
                polarity[row, column] = _CHANCES[sign]
        if len(signs := set(clause.signs.values())) == 1:
            mentioned[row, WHOLE], polarity[row, WHOLE] = 1, _CHANCES[signs.pop()]
    sentences = vocabulary.encode([clause.text for clause in clauses])
    labelled = Labelled(sentences, mentioned, polarity, np.repeat(polarity[:, WHOLE], sentences.lengths, axis=0))
    return labelled.joined(np.arange(len(clauses)), np.array([len(example) for example in examples]))


def _clause(label: str, text: str) -> Clause:
    return Clause(text.strip(), {each[:-1]: _SIGNS[each[-1]] for each in label.split()})
