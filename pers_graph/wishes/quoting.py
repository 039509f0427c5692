"""Chooses the quotes of a wish's evidence, under the rules on authors and wording that hold for every quote."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from pers_graph.explain.quotes.lexicon import Lexicon
from pers_graph.explain.quotes.screening import Setting, is_well_worded, telling_words
from pers_graph.results import Place, Quote
from pers_graph.text.tokens import Bools, Ints
from pers_graph.wishes.harm import risk
from pers_graph.wishes.index import Mentions, WishIndex
from pers_graph.wishes.indexing import HIGHEST_MERIT, checksum
from pers_graph.wishes.meanings import Meanings
from pers_graph.wishes.parsing import split_wish
from pers_graph.wishes.segment import Tone
from pers_graph.wishes.terms import NEGATIONS, NO_TERM, digest, term_of

# These outweigh any merit, which is at most 1.
SETTLED_FIRST, ESTABLISHED_FIRST = 4, 2
UNPRAISED_MERIT = 0.5
_IS_WELL_WORDED = is_well_worded(pl.col("text"))


class Claim(NamedTuple):
    """That a place fits a part. `mentions` are those that may be quoted, the most promising first."""

    place: Place
    terms: list[str]
    mentions: Mentions


def in_order(mentions: Mentions, index: WishIndex) -> Mentions:
    """Those that may be quoted, the most promising first."""
    reviews, numbers = index.reviews, mentions.review
    merits = reviews.merit[numbers] * (index.merits(mentions.sentence) / HIGHEST_MERIT)
    merits *= np.where(mentions.tone == Tone.PRAISED, 1, UNPRAISED_MERIT)
    ranks = merits + SETTLED_FIRST * reviews.is_settled[numbers] + ESTABLISHED_FIRST * reviews.is_established[numbers]
    order = np.argsort(-ranks, kind="stable")
    return mentions[order[merits[order] > 0]]


class WishQuoter:
    def __init__(self, index: WishIndex, meanings: Meanings, lexicon: Lexicon, max_risk: float, gone: Ints) -> None:
        """`gone` are the numbers of reviews that have been erased since they were indexed."""
        self._index, self._meanings, self._lexicon, self._max_risk = index, meanings, lexicon, max_risk
        self._gone = gone
        self._shown: set[str] = set()

    def choose(self, claims: Sequence[Claim], reviews: Sequence[Quote]) -> list[Quote | None]:
        """For each claim, the first fit sentence. `reviews` are whole reviews, and hold those that may be quoted."""
        by_key = {digest(review.review_id): review for review in reviews}
        found = [(number, *each) for number, claim in enumerate(claims) for each in self._cut(claim.mentions, by_key)]
        texts = pl.DataFrame({"text": [quote.text for _, _, quote in found]}, {"text": pl.String})
        chosen: list[Quote | None] = [None] * len(claims)
        for (number, review, quote), is_worded in zip(found, texts.select(_IS_WELL_WORDED).to_series(), strict=True):
            if is_worded and chosen[number] is None and self._passes(quote.text, review, claims[number]):
                chosen[number] = quote
                self._shown.add(quote.text)
        return chosen

    def _cut(self, mentions: Mentions, reviews: Mapping[int, Quote]) -> list[tuple[int, Quote]]:
        """The sentences, each with its review's number, of those reviews that still read as they were indexed."""
        index, numbers, sentences = self._index, mentions.review, []
        columns = numbers, index.reviews.key[numbers], index.checksums(numbers), index.spans(mentions.sentence)
        for number, key, indexed, (start, end) in zip(*(column.tolist() for column in columns), strict=True):
            if (review := reviews.get(key)) and checksum(review.text) == indexed:
                sentences.append((number, Quote(review.review_id, review.text[start:end], review.date, review.stars)))
        return sentences

    def _passes(self, sentence: str, review: int, claim: Claim) -> bool:
        place, meanings = claim.place, self._meanings
        if NEGATIONS.intersection(split_wish(sentence)):  # These are what the text model most often misreads.
            return False
        # Whoever asks for a waiter by name, or for a word that few write, is not shown more of it than others are.
        numbers = meanings.numbers(" ".join(claim.terms).split())
        numbers = [number for number in numbers if number < len(meanings.uses) and not meanings.is_name[number]]
        asked = [meanings.words[number] for number in numbers]
        allowed = [place.city or "", *place.categories, *asked, *(f"{word}s" for word in asked)]
        words = telling_words(sentence, Setting(place.name, allowed), self._lexicon)
        if words is None or sentence in self._shown or risk(sentence, meanings, numbers) > self._max_risk:
            return False
        return bool(self._index.reviews.is_established[review]) or all(
            self._is_borne_out(word, review) for word in words
        )

    def _is_borne_out(self, word: str, review: int) -> bool:
        """Whether someone other than its author uses the word of the same place."""
        if term_of(word) == NO_TERM:
            return True
        reviews, mentions = self._index.reviews, self._index.mentions((word,))
        others = mentions.review[mentions.place == reviews.place[review]]
        is_other: Bools = reviews.author[others] != reviews.author[review]
        return bool((is_other & ~np.isin(others, self._gone)).any())
