"""What words mean: a general vector for each, and the topics that tie them to places (latent semantic analysis)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pers_graph.text.tokens import Bools, Floats, Ints
from pers_graph.wishes.config import WishesConfig
from pers_graph.wishes.index import Contents
from pers_graph.wishes.terms import stem

PRIOR_MENTIONS, PRIOR_PEOPLE = 0.1, 10  # They keep one mention, or a place with few reviews, from standing out.
TINY = 1e-9
TOPICAL = 0.72  # The topics explain this much of where a cuisine or a kind of place is mentioned.


def excess(
    counts: Floats, contents: Contents, places: Ints | slice = slice(None), totals: Floats | None = None
) -> Floats:
    """[words, places] How far mentions exceed what so much text predicts. Square roots even out the noise."""
    expected = (counts.sum(axis=-1) if totals is None else totals)[..., None] * contents.shares[places]
    sizes = contents.shares[places] * contents.people.sum() + PRIOR_PEOPLE
    gaps: Floats = (np.sqrt(counts + PRIOR_MENTIONS) - np.sqrt(expected + PRIOR_MENTIONS)) / np.sqrt(sizes)
    return gaps.astype(np.float32, copy=False)


def unit_length(vectors: Floats) -> Floats:
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + TINY)
    return scaled


@dataclass(frozen=True, eq=False)
class Meanings:
    """`words` starts with the usual words of the reviews, the commonest first. General English follows."""

    config: WishesConfig
    words: list[str]
    vectors: NDArray[np.float16]  # [words, width] of unit length
    is_whole: Bools  # [words] The encoder has a vector for the word itself, and did not piece one together.
    is_minor: Bools  # [words] such as a verb, which says little without the noun that follows
    is_name: Bools  # [words] of a person, most likely
    uses: Ints  # [usual words]
    usual_vectors: Floats  # [usual words, width] in the form that multiplies fastest
    word_topics: Floats  # [usual words, topics] the word's `excess`, projected on the basis
    word_norms: Floats  # [usual words] the length of its `excess`
    basis: Floats  # [places, topics] orthonormal
    harm_weights: Floats  # as `harm.fit_weights` gives them

    @cached_property
    def usual_words(self) -> list[str]:
        return self.words[: len(self.uses)]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _usual_stems(self) -> dict[str, int]:
        return {stem(word): number for number, word in enumerate(self.usual_words)}

    def number(self, word: str) -> int | None:
        if (number := self._numbers.get(word)) is not None:
            return number
        singular = stem(word)
        return self._usual_stems.get(singular, self._numbers.get(singular))

    def is_topical(self, word: str) -> bool:
        number = self._usual_stems.get(stem(word))
        return number is not None and bool(np.linalg.norm(self.word_topics[number]) > TOPICAL * self.word_norms[number])

    def numbers(self, words: list[str] | tuple[str, ...]) -> list[int]:
        """Of those that are known."""
        return [number for number in map(self.number, words) if number is not None]
