"""A positional inverted index of some reviews. A segment never changes: merging makes a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from pers_graph.text.tokens import Bools, Ints

# A position is a sentence's number, and in the lowest bits the word's place in that sentence.
WORD_BITS = 6


class Tone(IntEnum):
    """How a word is used."""

    DENIED = 0  # "no patio", "not quiet"
    FAULTED = 1
    NEUTRAL = 2
    PRAISED = 3


@dataclass(frozen=True, eq=False)
class Segment:
    terms: NDArray[np.int64]  # sorted
    starts: NDArray[np.int64]  # [terms + 1] where each term's postings start
    positions: NDArray[np.uint32]  # [postings] rising within each term
    tones: NDArray[np.uint8]  # [postings]
    sentence_reviews: NDArray[np.uint32]  # [sentences] numbers of reviews, rising
    spans: NDArray[np.uint32]  # [sentences, 2] start and end in the review's text
    merits: NDArray[np.uint8]  # [sentences] how well each would serve as a quote; 0 if not at all
    checksums: NDArray[np.uint32]  # [reviews] of the texts that were indexed

    def postings(self, term: int) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
        """Its positions and tones."""
        at = int(self.terms.searchsorted(term))
        found = slice(*self.starts[at : at + 2]) if at < len(self.terms) and self.terms[at] == term else slice(0)
        return self.positions[found], self.tones[found]

    def keeping(self, kept: Bools) -> "Segment":
        """With only these of its reviews."""
        if kept.all():
            return self
        sentences = kept[self.sentence_reviews]
        dropped_before = np.cumsum(~sentences, dtype=np.uint32)
        stays = sentences[self.positions >> WORD_BITS]
        positions = self.positions[stays]
        counts = np.add.reduceat(stays, self.starts[:-1], dtype=np.int64) if len(stays) else self.starts[:0]
        return Segment(
            self.terms[counts > 0],
            run_starts(counts[counts > 0]),
            positions - (dropped_before[positions >> WORD_BITS] << WORD_BITS),
            self.tones[stays],
            (np.cumsum(kept, dtype=np.uint32) - 1)[self.sentence_reviews[sentences]],
            self.spans[sentences],
            self.merits[sentences],
            self.checksums[kept],
        )


def run_starts(lengths: Ints) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def merge(segments: Sequence[Segment]) -> Segment:
    """One segment with all their reviews, in their order."""
    terms, numbers = np.unique(np.concatenate([each.terms for each in segments]), return_inverse=True)
    own_numbers = np.split(numbers, run_starts(np.array([len(each.terms) for each in segments]))[1:-1])
    counts = np.zeros(len(terms), np.int64)
    for segment, own in zip(segments, own_numbers, strict=True):
        counts[own] += np.diff(segment.starts)
    starts = run_starts(counts)
    positions, tones = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.uint8)
    free, sentence_reviews, sentences, reviews = starts[:-1].copy(), [], 0, 0
    for segment, own in zip(segments, own_numbers, strict=True):
        lengths = np.diff(segment.starts)
        slots = np.repeat(free[own] - segment.starts[:-1], lengths) + np.arange(len(segment.positions))
        positions[slots], tones[slots] = segment.positions + np.uint32(sentences << WORD_BITS), segment.tones
        free[own] += lengths
        sentence_reviews.append(segment.sentence_reviews + np.uint32(reviews))
        sentences, reviews = sentences + len(segment.merits), reviews + len(segment.checksums)
    return Segment(
        terms,
        starts,
        positions,
        tones,
        np.concatenate(sentence_reviews),
        np.concatenate([each.spans for each in segments]),
        np.concatenate([each.merits for each in segments]),
        np.concatenate([each.checksums for each in segments]),
    )
