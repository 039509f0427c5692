"""The packaged example sentences, which are model-labelled."""

from dataclasses import dataclass
from pathlib import Path

_SIGNS = {"+": 1.0, "-": -1.0, "=": 0.0}


@dataclass(frozen=True)
class Example:
    text: str
    aspects: dict[str, float]  # the polarity of each aspect that it mentions
    polarity: float  # of the whole sentence; NaN if it is mixed


def packaged_examples() -> list[Example]:
    examples, labels = [], {}
    for line in Path(__file__).with_name("examples.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            labels = {label[:-1]: _SIGNS[label[-1]] for label in line.strip("[]").split()}
        elif line and not line.startswith("#"):
            signs = set(labels.values())
            aspects = {name: sign for name, sign in labels.items() if name}
            examples.append(Example(line, aspects, signs.pop() if len(signs) == 1 else float("nan")))
    return examples
