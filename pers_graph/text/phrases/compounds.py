"""Learns the runs of words that make one noun although their roles say otherwise: "happy hour", "fish and chips"."""

import numpy as np
import polars as pl

from pers_graph.text.phrases import english
from pers_graph.text.phrases.lexicon import Role, Sense
from pers_graph.text.phrases.words import Words
from pers_graph.text.tokens import Bools, Ints

FEWEST_USES = 4
AFTER_THE = 0.15  # the least share of a compound's uses that follow "the" or "their"
PAIR_COHESION, JOINED_COHESION = 0.2, 0.06  # its least share of the uses of its rarer word
ENDS_THE_PHRASE = 0.5  # the least share of a pair's uses in which no other word of the phrase follows
BOUND = 0.25  # a word is bound to a pair that has this share of its uses
ONE_WAY = 6  # people say "fish and chips" this many times as often as "chips and fish"
NAME_CAPITALS = 0.7  # a pair is a name if both its words have capitals this often: "Town Square"

uses = pl.col("uses")
_cohesion = uses / pl.min_horizontal("first_seen", "last_seen")
_is_fixed = (uses >= FEWEST_USES) & (pl.col("after_the") >= AFTER_THE)


def learn_compounds(
    text: Words, ids: Ints, words: pl.DataFrame, listed: pl.Series, capitalised: pl.DataFrame
) -> pl.DataFrame:
    """The table `PhraseLexicon.compounds`.

    `listed` holds the dictionary's compounds, and `capitalised` counts each `pair` that was written with two capitals.
    """
    runs = _Runs(text, ids, words)
    pairs = runs.count(None).with_columns(pair=pl.concat_str("first_word", "last_word", separator=" "))
    pairs = pairs.join(capitalised, on="pair", how="left").with_columns(
        is_name=pl.col("count").fill_null(0) >= NAME_CAPITALS * uses
    )
    is_listed = pl.concat_str("first_word", "last_stem", separator=" ").is_in(listed.implode())
    is_close = _is_fixed & (_cohesion >= PAIR_COHESION) & (pl.col("closed") >= ENDS_THE_PHRASE)
    is_close &= (pl.col("first_role") != Role.OPINION) & (pl.col("first_sense") != Sense.EMPTY)
    is_noun = (is_close | (is_listed & (pl.col("after_the") >= AFTER_THE / 2))) & (pl.col("last_role") != Role.OPINION)
    found = [pairs.filter(pl.col("is_name") | is_noun).select("first", second="last", third=None, is_name="is_name")]

    # "Mac" is seldom judged alone, and so passes for a vague word, just because it is bound to its pair.
    is_bound = (uses >= BOUND * pl.col("first_seen")) & _both("role", Role.NOUN) & (pl.col("last_sense") >= Sense.THING)
    for joiners in (english.CONJUNCTIONS, frozenset(["in"])):  # "mac & cheese", "hot and sour", "bone in ribeye"
        joined = runs.count(runs.among(joiners))
        backward = joined.select(first="last", last="first", backward="uses")
        joined = joined.join(backward, on=["first", "last"], how="left").filter(
            _is_fixed,
            _cohesion >= JOINED_COHESION,
            uses >= ONE_WAY * pl.col("backward").fill_null(0),
            _both("sense", Sense.THING, Sense.TRIMMING) | _both("role", Role.GRADED, Role.MODIFIER) | is_bound,
        )
        between = pl.DataFrame({"second": np.flatnonzero(runs.among(joiners))})
        found.append(joined.join(between, how="cross").select("first", "second", third="last", is_name=False))
    return pl.concat(each.with_columns(pl.exclude("is_name").cast(pl.Int32)) for each in found).sort(pl.all())


def _both(column: str, *values: int) -> pl.Expr:
    return pl.col(f"first_{column}").is_in(values) & pl.col(f"last_{column}").is_in(values)


class _Runs:
    """Counts the pairs of content words in a text."""

    def __init__(self, text: Words, ids: Ints, words: pl.DataFrame) -> None:
        self._text, self._ids, self._words = text, ids, words
        self._is_content = ~self.among(english.FUNCTION_WORDS) & words["word"].str.contains(r"^\p{Latin}+$").to_numpy()

    def among(self, chosen: frozenset[str]) -> Bools:
        return self._words["word"].is_in(list(chosen)).to_numpy()

    def count(self, is_joiner: Bools | None) -> pl.DataFrame:
        """The pairs that stand side by side, or around a joiner, more than once, with what is known of both words."""
        text, first = self._text, self._ids
        last, fits = text.following(first), self._is_content[first]
        if is_joiner is not None:
            last, fits = text.following(last), fits & is_joiner[last]
        at = np.flatnonzero(fits & self._is_content[last])
        pairs = pl.DataFrame(
            {
                "first": first[at],
                "last": last[at],
                "after_the": self.among(english.DEFINITE)[text.previous(first)[at]],
                "closed": ~self._is_content[text.following(last)[at]],
            }
        )
        counted = pairs.group_by("first", "last").agg(pl.mean("after_the", "closed"), uses=pl.len()).filter(uses > 1)
        facts = self._words.select("word", "stem", "role", "sense", "seen")
        for side in ("first", "last"):
            counted = counted.hstack(facts[counted[side]].select(pl.all().name.prefix(f"{side}_")))
        return counted
