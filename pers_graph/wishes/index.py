"""The index of all reviews: its segments, and the mentions of a phrase in them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph import artifacts
from pers_graph.text.tokens import Bools, Floats, Ints
from pers_graph.wishes.reviews import IndexedReviews
from pers_graph.wishes.segment import WORD_BITS, Segment, Tone, run_starts
from pers_graph.wishes.segment_files import open_segments
from pers_graph.wishes.terms import NO_TERM, term_of

Phrase = tuple[str, ...]  # words, of which the first and the last are no stop words


@dataclass(frozen=True)
class Mentions:
    """Arrays are [mentions]. Sentences and reviews are numbered across all segments."""

    sentence: Ints
    review: Ints
    place: Ints
    tone: Ints

    def __len__(self) -> int:
        return len(self.review)

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Mentions":
        return Mentions(self.sentence[chosen], self.review[chosen], self.place[chosen], self.tone[chosen])

    @classmethod
    def joined(cls, parts: Sequence["Mentions"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True, eq=False)
class Contents:
    segments: int  # how many there are
    reviews: IndexedReviews
    withdrawals: NDArray[np.int64]  # [places] as the graph counted them before the texts were read
    review_counts: NDArray[np.int64]  # [places]
    people: Floats  # [places] who wrote any text
    shares: Floats  # [places] of all sentences


def save_reviews(folder: Path, segments: Sequence[Segment], table: pl.DataFrame, withdrawals: Ints) -> None:
    """Completes an index whose segments are in the folder. `table` describes their reviews, in their order."""
    reviews, places = IndexedReviews.of(table), len(withdrawals)
    sentences = np.concatenate([np.bincount(each.sentence_reviews, minlength=len(each.checksums)) for each in segments])
    amounts = np.bincount(reviews.place, sentences * reviews.say, places)
    contents = Contents(
        len(segments),
        reviews,
        withdrawals.astype(np.int64),
        np.bincount(reviews.place, minlength=places),
        np.bincount(reviews.place, (sentences > 0) * reviews.say, places).astype(np.float32),
        (amounts / max(amounts.sum(), 1)).astype(np.float32),
    )
    artifacts.save(contents, folder, "contents")


class WishIndex:
    def __init__(self, folder: Path) -> None:
        self.contents = artifacts.load(Contents, folder, "contents")
        self.segments = open_segments(folder, self.contents.segments)
        self.reviews, self.withdrawals = self.contents.reviews, self.contents.withdrawals
        self.places = len(self.withdrawals)
        self._first_reviews = run_starts(np.array([len(each.checksums) for each in self.segments]))
        self._first_sentences = run_starts(np.array([len(each.merits) for each in self.segments]))

    @cached_property
    def review_slices(self) -> list[slice]:
        """Which reviews each segment holds."""
        return list(map(slice, self._first_reviews[:-1], self._first_reviews[1:]))

    def uses(self, phrase: Phrase) -> int:
        return sum(len(_occurrences(segment, phrase)[0]) for segment in self.segments)

    def mentions(self, phrase: Phrase) -> Mentions:
        """The first in each review."""
        parts = []
        for number, segment in enumerate(self.segments):
            positions, tones = _occurrences(segment, phrase)
            sentences = (positions >> WORD_BITS).astype(np.intp)
            reviews = segment.sentence_reviews.take(sentences) + self._first_reviews[number]
            first = np.flatnonzero(np.diff(reviews, prepend=-1))
            reviews, sentences = reviews.take(first), sentences.take(first) + self._first_sentences[number]
            parts.append(Mentions(sentences, reviews, self.reviews.place.take(reviews), tones.take(first)))
        return parts[0] if len(parts) == 1 else Mentions.joined(parts)

    def count(self, mentions: Mentions, complaint_weight: float) -> Floats:
        """[places] Each person counts once at most, and a denial not at all."""
        by_tone = np.ones(len(Tone), np.float32)
        by_tone[[Tone.DENIED, Tone.FAULTED]] = 0, complaint_weight
        return self.total(mentions, by_tone.take(mentions.tone))

    def total(self, mentions: Mentions, weights: Floats | Bools) -> Floats:
        """[places] All that one person wrote of a place shares one say."""
        shared = self.reviews.say.take(mentions.review) * weights
        return np.bincount(mentions.place, shared, self.places).astype(np.float32)

    def checksums(self, reviews: Ints) -> Ints:
        return _gather([each.checksums for each in self.segments], self._first_reviews, reviews)

    def spans(self, sentences: Ints) -> Ints:
        return _gather([each.spans for each in self.segments], self._first_sentences, sentences)

    def merits(self, sentences: Ints) -> Ints:
        return _gather([each.merits for each in self.segments], self._first_sentences, sentences)


def _occurrences(segment: Segment, phrase: Phrase) -> tuple[Ints, Ints]:
    """The position and tone of its first word. Any word may stand for one of its stop words."""
    positions, tones = segment.postings(term_of(phrase[0]))
    for offset, term in enumerate(map(term_of, phrase[1:]), 1):
        if term != NO_TERM:
            kept = _common(positions + np.uint32(offset), segment.postings(term)[0])
            positions, tones = positions[kept], tones[kept]
    return positions, tones


def _common(first: Ints, second: Ints) -> Ints:
    """Where in `first` the values are that both have. Both are sorted, and the shorter is looked up in the longer."""
    short, long = sorted((first, second), key=len)
    at = long.searchsorted(short).clip(max=len(long) - 1)
    found = long[at] == short
    return np.flatnonzero(found) if short is first else at[found]


def _gather(arrays: Sequence[Ints], starts: Ints, numbers: Ints) -> Ints:
    """As from the arrays laid end to end."""
    values = np.empty((len(numbers), *arrays[0].shape[1:]), arrays[0].dtype)
    for array, start in zip(arrays, starts, strict=False):
        own = (numbers >= start) & (numbers < start + len(array))
        values[own] = array[numbers[own] - start]
    return values
