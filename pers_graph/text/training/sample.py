"""The sample of reviews that the model is trained on, as sentences of word ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pers_graph.text.tokens import Bools, Floats, Ints, Sequences, Vocabulary, flatten, split_words

MOST_SENTENCES = 900_000
_MOST_WORDS = 20_000  # from the sample; general words come on top
# The chance that an opinion is praise, by the stars of its review.
_STARS, _LIKING = [1, 2, 3, 4, 5], [0, 0.05, 0.45, 0.9, 1]


@dataclass(frozen=True)
class Sample:
    vocabulary: Vocabulary
    sentences: Sequences
    liking: Floats  # [sentences]: the chance that an opinion in each is praise, or NaN

    def __getitem__(self, chosen: Ints | Bools) -> "Sample":
        return Sample(self.vocabulary, self.sentences[chosen], self.liking[chosen])

    def word_counts(self) -> Ints:
        """[vocabulary]"""
        return np.bincount(self.sentences.ids, minlength=len(self.vocabulary))


def encode_sample(sentences: pl.DataFrame, stars: pl.Series, general_words: Sequence[str]) -> Sample:
    """`sentences` is from `split_sentences`, and `stars` has a value or a null for each of its texts."""
    words, lengths = flatten(split_words(sentences["sentence"]))
    counts = words.rename("word").value_counts().sort("count", "word", descending=True)
    vocabulary = Vocabulary([*counts["word"].head(_MOST_WORDS), *general_words])
    by_stars = np.interp(stars.cast(pl.Float32).gather(sentences["row"]).to_numpy(), _STARS, _LIKING)
    half = sentences["half"].to_numpy()
    liking = np.where(half == 0, by_stars, half > 0).astype(np.float32)
    return Sample(vocabulary, Sequences.end_to_end(vocabulary.ids(words), lengths), liking)
