"""What has been learned of a corpus's words: the part that each can play in a noun phrase, and how it is spelt."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import polars as pl

from pers_graph.text.phrases.spelling import plain_stem, spelling_key
from pers_graph.text.tokens import UNKNOWN, Vocabulary, flatten, split_words

LONGEST_PHRASE = 4  # words
PLURAL_WEIGHT = 2  # "known for its tacos" reads better than "taco", even if somewhat fewer people write it
_JOINERS = ["and", "in"]


class Role(IntEnum):
    NONE = 0
    # The parts of a phrase.
    NOUN = 1
    WEAK_NOUN = 2  # "wait" is a noun only where its neighbours show that
    NEW = 3  # a word that the lexicon lacks, taken for a noun
    MODIFIER = 4  # "green", "fried" or "Caesar" may stand anywhere but last
    GRADED = 5  # so may "long", which also judges the thing
    # Its neighbours.
    OPINION = 6  # "great"
    DETERMINER = 7  # "the"
    VERDICT = 8  # "loved"
    SETTING = 9  # "near"
    COPULA = 10  # "was"
    PRONOUN = 11  # "it"
    AND = 12
    OF = 13


class Sense(IntEnum):
    """How much a word tells when it ends a phrase."""

    EMPTY = 0  # nothing: it is a person or the place itself
    NAME = 1  # something only in a compound, as in "pad Thai"
    VAGUE = 2  # something also after another noun, as in "wine list"
    THING = 3
    TRIMMING = 4  # a thing that mostly comes with another, as butter does


# How much a row of `PhraseLexicon.endings` speaks for its `text` as the way to write the thing.
spelling_votes = pl.col("is_whole") * pl.when("is_plural").then(PLURAL_WEIGHT).otherwise(1)


@dataclass(frozen=True, eq=False)
class PhraseLexicon:
    words: pl.DataFrame
    """A row for each word of a `Vocabulary`: word, role, sense, stem (a rightly spelt singular), and how it's shown."""
    compounds: pl.DataFrame
    """first, second, third (null in a pair): the ids of words that make one noun; and is_name, if that is a name."""
    usage: pl.DataFrame
    """For each `key` that several sampled texts name: how many `texts` do, and its `usual_text`."""
    sampled: int
    """How many texts it learned from."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words["word"])

    def look_up(self, words: pl.Series) -> pl.DataFrame:
        """The row of each lower-case word. One that the lexicon lacks gets a stem by rule."""
        ids = self.vocabulary.ids(words)
        word, is_new = pl.col("word"), pl.lit(pl.Series(ids == UNKNOWN))
        return (
            self.words[ids]
            .with_columns(word=words)
            .with_columns(
                stem=pl.when(is_new).then(plain_stem(word)).otherwise("stem"),
                shown=pl.when(is_new).then(word).otherwise("shown"),
            )
        )

    def key_of(self, text: str) -> str:
        """What all the spellings of a phrase share."""
        words, _ = flatten(split_words(pl.Series([text])))
        key: str = self.look_up(words).select(spelling_key(pl.col("stem").str.join(" "))).item()
        return key

    def endings(self, phrases: pl.Series) -> pl.DataFrame:
        """A row for each phrase and each shorter one that it is a kind of: "spicy tuna roll", "tuna roll", "roll".

        The columns are phrase, and of the ending: `text` as it is shown, `stems`, `key`, which all its spellings share,
        is_plural, is_trimming, and is_whole, true unless a noun stood before it.
        """
        # Each phrase's words from last to first.
        parts = phrases.to_frame("phrase").with_columns(word=pl.col("phrase").str.split(" ").list.reverse())
        size, back = pl.col("word").list.len(), pl.col("back")
        parts = parts.with_columns(back=pl.int_ranges(size), size=size).explode("word", "back")
        parts = parts.hstack(self.look_up(parts["word"]).drop("word"))

        def ending(column: str) -> pl.Expr:
            rest = (pl.when(back >= step).then(pl.col(column).shift(step)) for step in range(LONGEST_PHRASE))
            return pl.concat_str(*rest, separator=" ", ignore_nulls=True)

        is_first, joins = back == pl.col("size") - 1, pl.col("stem").is_in(_JOINERS)
        cuts_a_pair = joins | (joins.shift(-1) & ~is_first)  # "Fish and chips" are not a kind of chips.
        return (
            parts.with_columns(text=ending("shown"), stems=ending("stem"))
            .select(
                "phrase",
                "text",
                "stems",
                key=spelling_key(pl.col("stems")),
                is_plural=pl.col("text").str.ends_with("s") & ~pl.col("stems").str.ends_with("s"),
                is_whole=is_first | pl.col("role").shift(-1).is_in([Role.GRADED, Role.MODIFIER]),
                is_trimming=(back == 0) & (pl.col("sense") == Sense.TRIMMING),
                says_enough=~cuts_a_pair & ((back > 0) | (pl.col("sense") >= Sense.THING)),
            )
            .filter("says_enough")
            .drop("says_enough")
        )
