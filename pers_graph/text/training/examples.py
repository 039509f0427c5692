"""The packaged example sentences, which are model-labelled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from pathlib import Path

_SIGNS = {"+": 1.0, "-": -1.0, "=": 0.0}
_NO_OPINION = 0.3


@dataclass(frozen=True)
class Example:
    text: str
    aspects: dict[str, float]  # the polarity of each aspect that it mentions
    polarity: float  # of the whole sentence; NaN if it is mixed

    def mentions(self, names: Sequence[str]) -> list[float]:
        """How much it is about each aspect. A mention with no opinion counts for little."""
        return [max(abs(self.aspects[name]), _NO_OPINION) if name in self.aspects else 0.0 for name in names]

    def signs(self, names: Sequence[str]) -> list[float]:
        """Its polarity for each aspect, NaN if it has none, and then as a whole."""
        return [*(self.aspects.get(name, nan) for name in names), self.polarity]


def packaged_examples(path: Path | None = None) -> list[Example]:
    examples, labels = [], {}
    for line in (path or Path(__file__).with_name("examples.txt")).read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and not line.endswith("]"):
            marks = {mark[:-1]: _SIGNS[mark[-1]] for mark in re.findall(r"\[(.*?)\]", line)}
            examples.append(Example(re.sub(r"\[.*?\] ", "", line), marks, nan))
        elif line.startswith("["):
            labels = {label[:-1]: _SIGNS[label[-1]] for label in line.strip("[]").split()}
        elif line and not line.startswith("#"):
            signs = set(labels.values())
            aspects = {name: sign for name, sign in labels.items() if name}
            examples.append(Example(line, aspects, signs.pop() if len(signs) == 1 else nan))
    return examples
