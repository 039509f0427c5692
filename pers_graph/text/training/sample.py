"""The sample of reviews that the model is trained on, as clauses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import SPECIAL_WORDS, Clauses, Floats, Ints, Vocabulary, split_words

MOST_SENTENCES = 900_000
_MOST_WORDS = 20_000  # from the sample; known words come on top


@dataclass(frozen=True)
class Sample:
    vocabulary: Vocabulary
    reviews: int
    sentences: pl.Series
    sentence_stars: Floats  # those of each sentence's review, or NaN
    clauses: Clauses

    @property
    def stars(self) -> Floats:
        """[clauses]"""
        return self.sentence_stars[self.clauses.sentence]

    def word_counts(self) -> Ints:
        """[vocabulary]"""
        return np.bincount(self.clauses.ids, minlength=len(self.vocabulary))

    def in_english(self, votes: Ints) -> "Sample":
        return replace(self, clauses=self.clauses[self.clauses.total(votes) >= 0])

    def texts(self, chosen: Ints) -> list[str]:
        """The chosen clauses as `plain` text, without their rarest words."""
        words, clauses = self.vocabulary.words, self.clauses[chosen]
        return [
            " ".join(words[word] for word in clauses.ids[start : start + length] if word >= len(SPECIAL_WORDS))
            for start, length in zip(clauses.starts, clauses.lengths, strict=True)
        ]


def read_sample(reviews: pl.DataFrame, known_texts: Sequence[str]) -> Sample:
    """The vocabulary holds the sample's frequent words, and every word of `known_texts`."""
    sentences = split_sentences(reviews["text"]).head(MOST_SENTENCES)
    words = split_words(sentences["sentence"])
    counts = words.explode().drop_nulls().rename("word").value_counts()
    frequent = counts.filter(pl.col("count") > 1).sort("count", "word", descending=True)["word"].head(_MOST_WORDS)
    known = split_words(pl.Series(known_texts)).explode().drop_nulls()
    vocabulary = Vocabulary([*SPECIAL_WORDS, *dict.fromkeys([*frequent, *known])])
    stars = reviews["stars"].cast(pl.Float32).gather(sentences["row"]).to_numpy()
    clauses = vocabulary.cut(vocabulary.whole(words))
    return Sample(vocabulary, sentences["row"].n_unique(), sentences["sentence"], stars, clauses)
