"""The trained CNN as lookup tables, which need only NumPy.

A filter's response to a window is a sum of one term for each word in it. Those terms are computed once for the
whole vocabulary and stored as 16-bit integers, so a convolution is a few lookups and additions.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pers_graph.text.tokens import Clauses, Floats

_BLOCK = 128  # clauses at a time: their responses stay in the processor's cache


@dataclass(frozen=True)
class QuantisedCnn:
    tables: list[NDArray[np.int16]]  # for each width, [width, vocabulary, filters]; zero at PAD
    floor: NDArray[np.int16]  # [features]: the bias and ReLU, as the least value of each feature
    weight: Floats  # [features, 2 * aspects]
    bias: Floats  # [2 * aspects]

    def logits(self, clauses: Clauses) -> tuple[Floats, Floats]:
        """That each aspect is mentioned, and that it is praised: both [clauses, aspects]."""
        logits = np.empty((len(clauses), len(self.bias)))
        by_length = np.argsort(clauses.lengths.astype(np.int16), kind="stable")
        for start in range(0, len(clauses), _BLOCK):
            block = by_length[start : start + _BLOCK]
            logits[block] = self._features(clauses[block]) @ self.weight
        mentioned, praised = np.hsplit(logits + self.bias, 2)
        return mentioned, praised

    def _features(self, clauses: Clauses) -> NDArray[np.int16]:
        margin = max(map(len, self.tables))
        ids = clauses.padded(margin)
        pooled = []
        for table in self.tables:
            # The first window is all padding, so the padding that longer neighbours cause adds nothing new.
            first, windows = margin - len(table), len(ids) - 2 * margin + len(table)
            response = table[0].take(ids[first : first + windows], axis=0)
            for offset in range(1, len(table)):
                response += table[offset].take(ids[first + offset : first + offset + windows], axis=0)
            pooled.append(response.max(axis=0))
        return np.hstack(pooled).clip(min=self.floor)
