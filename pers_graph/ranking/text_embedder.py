"""Turns a text into a short vector, by adding up vectors of its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pers_graph.ranking.arrays import Floats

CHARACTERS_READ = 1500  # of each text
PRIOR_WORDS = 10  # keeps the vector of a very short text short
STEPS_A_DEVIATION = 24  # A vector is stored in bytes, which then reach five standard deviations.

TextVectors = NDArray[np.integer[Any]]  # [texts, dimensions] of int8; all 0 where there is no text

# Lowers ASCII letters and turns all other ASCII into spaces. It is several times as fast as a regular expression.
_LETTERS = bytes(code if code > 127 else ord(chr(code).lower() if chr(code).isalpha() else " ") for code in range(256))


def split_words(text: str) -> list[bytes]:
    return text[:CHARACTERS_READ].replace("\u2019", "'").encode().translate(_LETTERS).split()


def length_scale(word_counts: Floats) -> Floats:
    """What the sum over a text's distinct known words is divided by."""
    scale: Floats = np.sqrt(word_counts + PRIOR_WORDS)
    return scale


@dataclass(frozen=True)
class TextEmbedder:
    words: list[str]  # only those that many places' reviews use
    vectors: Floats  # [words, dimensions]
    mean: Floats  # [dimensions] of texts' vectors, which is taken off

    @classmethod
    def blank(cls) -> "TextEmbedder":
        """For a corpus with too little text to learn from."""
        return cls([], np.empty((0, 0), np.float32), np.empty(0, np.float32))

    def equals(self, other: "TextEmbedder") -> bool:
        return self.words == other.words and np.array_equal(self.vectors, other.vectors)

    @cached_property
    def _numbers(self) -> dict[bytes, int]:
        return {word.encode(): number for number, word in enumerate(self.words)}

    def word_numbers(self, text: str) -> list[int]:
        """Of the known words in the text, each once."""
        return [number for number in set(map(self._numbers.get, split_words(text))) if number is not None]

    def embed(self, texts: Sequence[str]) -> TextVectors:
        sums, counts = np.zeros((len(texts), len(self.mean)), np.float32), np.zeros((len(texts), 1), np.float32)
        for row, text in enumerate(texts):
            if numbers := self.word_numbers(text):
                counts[row] = len(numbers)
                np.add.reduce(self.vectors.take(numbers, axis=0), out=sums[row])
        steps = (sums / length_scale(counts) - self.mean) * STEPS_A_DEVIATION * (counts > 0)
        limit = np.iinfo(np.int8).max
        vectors: TextVectors = steps.round().clip(-limit, limit).astype(np.int8)
        return vectors


def as_floats(vectors: TextVectors) -> Floats:
    """Scaled so that a usual text's vector has a length of about 1."""
    return vectors.astype(np.float32) / np.float32(STEPS_A_DEVIATION * np.sqrt(max(vectors.shape[-1], 1)))
