"""What WordNet knows of words, so that a small corpus need not teach everything."""

from collections.abc import Callable
from typing import IO

import polars as pl

_PARTS = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}
_FOOD_FILE, _PERSON_FILE = 13, 18  # as numbered in lexnames(5WN)
_SENSE_LINE = r"^(?<lemma>[^%]+)%(?<part>\d):(?<file>\d+):\S* \d+ (?<rank>\d+) (?<tagged>\d+)"
_ENDINGS = {
    "noun": [("s", ""), ("ies", "y"), *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o"))],
    "verb": [("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")],
    "adjective": [("er", ""), ("er", "e"), ("est", ""), ("est", "e")],
}
_EXCEPTIONS = {"noun": "noun.exc", "verb": "verb.exc", "adjective": "adj.exc"}


class Dictionary:
    def __init__(self, open_file: Callable[[str], IO[str]]) -> None:
        """`open_file` opens one of WordNet's database files by name."""

        def lines(name: str) -> pl.Series:
            with open_file(name) as file:
                return pl.Series(file.read().splitlines())

        senses = lines("index.sense").str.extract_groups(_SENSE_LINE).struct.unnest()
        first_means_person = (pl.col("file") == _PERSON_FILE) & (pl.col("rank") == 1)
        self._lemmas = (
            senses.with_columns(pl.col("file", "rank", "tagged").cast(pl.Int32), pl.col("part").replace(_PARTS))
            .group_by("lemma", "part")
            .agg(
                uses=(pl.col("tagged") + 1).sum(),
                is_person=(first_means_person & (pl.col("tagged") > 1)).any(),
                may_be_person=first_means_person.any() & (pl.col("file") != _FOOD_FILE).all(),
            )
        )
        self._irregular = pl.concat(
            lines(name)
            .str.extract_groups(r"^(?<word>\S+) (?<lemma>\S+)")
            .struct.unnest()
            .with_columns(part=pl.lit(part))
            for part, name in _EXCEPTIONS.items()
        )

    def common_words(self) -> pl.Series:
        """Those that were met in WordNet's own tagged texts or that may mean a person, with their inflections."""
        is_wanted = (pl.col("uses") > 2) | pl.col("may_be_person")
        common = self._lemmas.filter(is_wanted, pl.col("lemma").str.contains("^[a-z]+$"))
        inflecting = common.filter(pl.col("part").is_in(["noun", "verb"]))
        irregular = self._irregular.join(common, on=["lemma", "part"])
        return pl.concat([common["lemma"], inflecting["lemma"] + "s", irregular["word"]]).unique()

    def compounds(self) -> pl.Series:
        """Nouns of several words, such as "happy hour"."""
        nouns = self._lemmas.filter(pl.col("lemma").str.contains("[_-]"), part="noun")
        return nouns["lemma"].str.replace_all("[_-]", " ")

    def look_up(self, words: pl.Series) -> pl.DataFrame:
        """A row a word: how much it is used as a noun, verb, adjective and adverb, and what is known of its forms."""
        word, part, lemma = pl.col("word"), pl.col("part"), pl.col("lemma")
        table = words.to_frame("word")
        guesses = [table.select(word, lemma=word, part=pl.lit(name)) for name in sorted(set(_PARTS.values()))]
        guesses += [
            table.filter(word.str.ends_with(ending), ~word.str.ends_with("ss")).select(
                word, lemma=word.str.strip_suffix(ending) + stem_ending, part=pl.lit(name)
            )
            for name, endings in _ENDINGS.items()
            for ending, stem_ending in endings
        ]
        is_likely = (lemma == word) | (part == "noun") | (lemma.str.len_chars() > 2)  # "bed" is no form of "be"
        readings = (
            pl.concat([pl.concat(guesses).filter(is_likely), self._irregular])
            .unique()
            .join(self._lemmas, on=["lemma", "part"])
        )
        nouns = readings.filter(part="noun").sort(lemma != word, "uses", "lemma").group_by("word")
        found = readings.group_by("word").agg(
            *(pl.col("uses").filter(part == name).max().alias(name) for name in sorted(set(_PARTS.values()))),
            is_comparative=((part == "adjective") & (lemma != word)).any(),
            is_participle=((part == "verb") & (lemma != word) & ~word.str.ends_with("s")).any(),
        )
        meanings = nouns.agg(pl.last("is_person", "may_be_person"), singular=lemma.last())
        return (
            table.join(found, on="word", how="left", maintain_order="left")
            .join(meanings, on="word", how="left", maintain_order="left")
            .with_columns(pl.selectors.numeric().fill_null(0), pl.selectors.boolean().fill_null(False))
        )
