"""Merges the ways that people write one phrase: plurals, accents, slips, and "cheese cake" for "cheesecake"."""

from string import ascii_lowercase

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST_MENDED = 6  # letters; shorter words that differ by one are too often different words
SHORTEST_SWAPPED = 4  # unless two letters only changed places
COMMONER = 3  # a slip is at least this many times rarer than the word that was meant


def plain_stem(word: pl.Expr) -> pl.Expr:
    """For a word that the dictionary lacks."""
    unaccented = word.str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    return unaccented.str.replace(r"^(.{2,}[^su'])'?s$", "$1")


def spelling_key(term: pl.Expr) -> pl.Expr:
    """Without what people most often differ on: spaces, doubled letters, and the silent e of a long word."""
    letters = term.str.replace_all(" ", "", literal=True)
    return letters.str.replace_many({2 * letter: letter for letter in ascii_lowercase}).str.replace(r"(.{6})e$", "$1")


def find_stems(words: pl.DataFrame) -> pl.Series:
    """Each word's singular, rightly spelt. `words` has word, seen, and the columns of `Dictionary.look_up`."""
    word = pl.col("word")
    is_listed = pl.sum_horizontal("noun", "verb", "adjective", "adverb") > 0
    stem = pl.when(word.is_in(["&", "n"])).then(pl.lit("and")).when(is_listed).then(pl.coalesce("singular", word))
    table = words.select("seen", stem=stem.otherwise(plain_stem(word)), is_listed=is_listed)
    stems = table.group_by("stem").agg(pl.sum("seen"), pl.any("is_listed")).sort("seen", "stem", descending=True)
    stems = stems.filter(pl.col("stem").str.len_chars() >= SHORTEST_SWAPPED, pl.col("seen") > 0)

    meant: dict[str, str] = {}
    for _, alike in stems.group_by(pl.col("stem").str.head(1)):  # People seldom get the first letter wrong.
        spellings, seen = alike["stem"].to_list(), alike["seen"]
        for slip, uses in alike.filter(~pl.col("is_listed")).select("stem", "seen").iter_rows():
            commoner = spellings[: int((seen >= COMMONER * uses).sum())]
            nearest = process.extractOne(slip, commoner, scorer=OSA.distance, score_cutoff=1)
            if nearest and (len(slip) >= SHORTEST_MENDED or sorted(slip) == sorted(nearest[0])):
                meant[slip] = meant.get(nearest[0], nearest[0])
    return table["stem"].replace(meant)
