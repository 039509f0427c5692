"""Which words many different people write, learned from the reviews themselves."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from pers_graph.aspects.voices import person

WORD = r"[^\W\d_]+"
FEWEST_WRITERS, PEOPLE_PER_WRITER = 2, 5_000  # An ordinary word needs more writers in a larger sample.
COMMON_SHARE = 0.008  # of all people in the sample


@dataclass(frozen=True)
class Lexicon:
    ordinary: frozenset[str]  # written by several people, and mostly without a capital: so no name, typo or rare slur
    common: frozenset[str]  # those that could stand in a review of any place

    @classmethod
    def fit(cls, texts: pl.DataFrame) -> Self:
        """`texts` has row, user and text. People are counted, so that one account cannot teach it a word."""
        people = texts.select(person.n_unique()).item()

        def writers(pattern: str, name: str) -> pl.DataFrame:
            words = texts.select(person=person, word=pl.col("text").str.extract_all(pattern)).explode("word")
            return words.unique().group_by(pl.col("word").str.extract(rf"({WORD})$")).len(name)

        inside_a_sentence = writers(r"[\p{Ll},] \p{Lu}\p{Ll}+", "capitalised")
        capitalised = inside_a_sentence.group_by(pl.col("word").str.to_lowercase()).agg(pl.sum("capitalised"))
        ordinary = (
            writers(WORD, "plain")
            .filter(pl.col("word") == pl.col("word").str.to_lowercase())
            .join(capitalised, on="word", how="left")
            .filter(pl.col("plain") >= max(FEWEST_WRITERS, people // PEOPLE_PER_WRITER))
            .filter(pl.col("plain") >= pl.col("capitalised").fill_null(0))
        )
        common = ordinary.filter(pl.col("plain") >= COMMON_SHARE * people)
        return cls(frozenset(ordinary["word"]), frozenset(common["word"]))
