"""The words of many sentences as one run, and each word's neighbours."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.text.tokens import Ints

Value = TypeVar("Value", bound=np.generic)


@dataclass(frozen=True)
class Words:
    words: pl.Series  # lower-case words and marks
    lengths: Ints  # [sentences]

    @cached_property
    def _ends(self) -> Ints:
        return np.cumsum(self.lengths)

    @cached_property
    def _breaks(self) -> Ints:
        return self._ends[(self._ends > 0) & (self._ends < len(self.words))]

    def sentence_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self._ends, positions, side="right")

    def sentence_start(self, positions: Ints) -> Ints:
        return (self._ends - self.lengths)[self.sentence_of(positions)]

    def previous(self, values: NDArray[Value]) -> NDArray[Value]:
        """For each word, the value of the word before it in its sentence, or zero."""
        shifted = np.zeros_like(values)
        shifted[1:] = values[:-1]
        shifted[self._breaks] = 0
        return shifted

    def following(self, values: NDArray[Value]) -> NDArray[Value]:
        """For each word, the value of the word after it in its sentence, or zero."""
        shifted = np.zeros_like(values)
        shifted[:-1] = values[1:]
        shifted[self._breaks - 1] = 0
        return shifted
