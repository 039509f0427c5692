"""Splits texts into sentences, keeping their offsets."""

from collections.abc import Sequence

import polars as pl

_ABBREVIATION = r"(?-u:\b)(?i-u:dr|mr|mrs|ms|st|mt|ft|jr|sr|vs|approx|incl|esp|oz|lb|lbs|e\.g|i\.e|[ap]\.m|u\.s|d\.c)\."
_INNER_STOP = "|".join(
    [
        _ABBREVIATION,
        r"\.[0-9]",  # $4.50
        r"\.(?:com|org|net)(?-u:\b)",
        r"(?:\.{2,}|…) *[a-z]",  # a pause, not an end
        r"[.!?]+\) *[a-z,]",  # an aside (really!) inside a sentence
    ]
)
_EMOJI = r"\x{2600}-\x{27BF}\x{1F300}-\x{1FAFF}"
_END = rf".!?…。\r\n{_EMOJI}"
# Matches tile the text, so that their lengths add up to offsets.
_SENTENCE = rf"(?:{_INNER_STOP}|[^{_END}])*(?:[{_END}][{_END}\x{{FE0F}}\x{{200D}})”]*(?:\" )?[\s{_EMOJI}]*|$)"
LONGEST = 400
_PART_OF_RUN_ON = r"(?s).{1,250}$|.{80,250}(?:[,;]|\.\.) |.{1,250}\s|.{1,250}"


def split_sentences(texts: Sequence[str] | pl.Series) -> pl.DataFrame:
    """A row for each sentence: `row` (its text's index), `sentence`, and `start` and `end` in characters."""
    piece = pl.col("piece")
    pieces = (
        pl.DataFrame({"piece": pl.Series(texts, dtype=pl.String).str.extract_all(_SENTENCE)})
        .with_row_index("row")
        .explode("piece")
        .drop_nulls()
    )
    run_on = piece.str.len_chars() > LONGEST
    parts = pl.when(run_on).then(piece).str.extract_all(_PART_OF_RUN_ON)
    pieces = pieces.with_columns(part=parts).explode("part").select("row", piece=pl.coalesce("part", "piece"))

    length = piece.str.len_chars().cast(pl.Int64)
    before = length.cum_sum() - length
    text_start = pl.when(pl.col("row").is_first_distinct()).then(before).forward_fill()
    start = before - text_start + length - piece.str.strip_chars_start().str.len_chars()
    return (
        pieces.select("row", sentence=piece.str.strip_chars(), start=start)
        .with_columns(end=pl.col("start") + pl.col("sentence").str.len_chars())
        .filter(pl.col("end") > pl.col("start"))
    )
