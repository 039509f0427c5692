"""The trained CNN in a form that needs only NumPy. training/cnn.py describes the network.

The first convolution is a sum of one term for each word in a window. Those terms are computed once for the whole
vocabulary and stored as 16-bit integers, so that layer is three lookups.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pers_graph.text.tokens import Floats, Ints, Sequences

# The network's outputs for a word: the logits of praise and of complaint, each against no opinion; how much the word
# counts in its sentence; and then a logit for each aspect.
POLARITY, SALIENCE, ASPECTS = slice(0, 2), 2, slice(3, None)
# Its outputs for pooling over clauses: a word's vote on those two logits, its weight, and how much it ends a clause.
VOTE, LOUDNESS, BREAK, CLAUSE_OUTPUTS = slice(0, 2), 2, 3, 4
_WORDS_A_BLOCK = 3_000  # so that a block's features stay in the processor's cache
_NEVER = -100.0  # the logit of an aspect in a sentence that is not read


@dataclass(frozen=True)
class Logits:
    words: Floats  # [words, outputs]
    mentioned: Floats  # [sentences, aspects]
    polarity: Floats  # [sentences, aspects, 2]


@dataclass(frozen=True)
class QuantisedCnn:
    tables: NDArray[np.int16]  # [3, vocabulary, channels]: what a word adds as the one before, itself and the one after
    kernels: Floats  # [layers, 3, channels, channels]
    dilations: list[int]  # [layers]
    floors: Floats  # [1 + layers, channels]
    head: Floats  # [CLAUSE_OUTPUTS + outputs, channels]
    bias: Floats  # [CLAUSE_OUTPUTS + outputs]

    def logits(self, sentences: Sequences) -> Logits:
        width = len(self.bias) - CLAUSE_OUTPUTS
        aspects = width - ASPECTS.start
        words = np.zeros((len(sentences.ids), width), np.float32)
        mentioned = np.full((len(sentences), aspects), _NEVER, np.float32)
        polarity = np.zeros((len(sentences), aspects, 2), np.float32)
        for length, block in _blocks(sentences.lengths):
            positions = (sentences.starts[block] + np.arange(length)[:, None]).ravel()
            both = self.head @ self._features(sentences.ids[positions], len(block)).T + self.bias[:, None]
            clause, outputs = np.split(both.reshape(-1, length, len(block)), [CLAUSE_OUTPUTS])
            outputs[POLARITY] += _clause_votes(clause)
            words[positions] = outputs.reshape(width, -1).T
            mentioned[block] = outputs[ASPECTS].max(axis=1).T
            polarity[block] = _weighted_means(outputs[POLARITY], outputs[ASPECTS] + outputs[SALIENCE]).T
        return Logits(words, mentioned, polarity)

    def _features(self, ids: Ints, sentences: int) -> Floats:
        """[words, channels]. `ids` has every sentence's first word, then every second word and so on.

        In that order a word's neighbour is a fixed number of rows away, and nothing needs padding.
        """
        before, itself, after = self.tables
        sums = itself.take(ids, axis=0)
        sums[sentences:] += before.take(ids[:-sentences], axis=0)
        sums[:-sentences] += after.take(ids[sentences:], axis=0)
        features: Floats = sums.astype(np.float32)
        np.maximum(features, self.floors[0], out=features)
        for (before, itself, after), dilation, floor in zip(self.kernels, self.dilations, self.floors[1:], strict=True):
            rows = dilation * sentences
            update = features @ itself
            update[rows:] += features[:-rows] @ before
            update[:-rows] += features[rows:] @ after
            features += np.maximum(update, floor, out=update)
        return features


def _clause_votes(clause: Floats) -> Floats:
    """[2, words, sentences]: the mean vote around each word. A vote fades with each break on its way."""
    breaks = np.log1p(np.exp(clause[BREAK])).cumsum(axis=0)
    return _weighted_means(clause[VOTE], clause[LOUDNESS] - np.abs(breaks - breaks[:, None]))


def _weighted_means(values: Floats, logits: Floats) -> Floats:
    """[2, means, sentences], of values [2, words, sentences] weighted by the softmax of [means, words, sentences]."""
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(np.einsum("mws,vws->vms", weights, values) / weights.sum(axis=1))


def _blocks(lengths: Ints) -> Iterator[tuple[int, Ints]]:
    """Sentences of one length, and that length. Empty sentences are in no block."""
    by_length = np.argsort(lengths.astype(np.int16), kind="stable")
    for length, equal in enumerate(np.split(by_length, np.cumsum(np.bincount(lengths))[:-1])):
        if length and len(equal):
            for block in np.array_split(equal, -(-length * len(equal) // _WORDS_A_BLOCK)):
                yield length, block
