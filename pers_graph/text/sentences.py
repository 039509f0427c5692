"""Splits texts into sentences, keeping their offsets."""

from collections.abc import Sequence

import polars as pl

from pers_graph.tables import DISLIKED, LIKED
from pers_graph.text.tokens import EMOJI, EMOJI_MODIFIERS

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
_END = rf".!?…。\r\n{EMOJI}"
_ENDING = rf"[{_END}][{_END}{EMOJI_MODIFIERS})”]*(?:\" )?[\s{EMOJI}{EMOJI_MODIFIERS}]*"
# "Disliked: Nothing, it was all lovely" declines the question, so the rest of that line is read as plain text.
_MARK = rf"(?:{LIKED}|{DISLIKED})(?i-u:nothing(?: at all| really| much)?(?:[,.!]+ +| - ))?"
# Matches tile the text, so that their lengths add up to offsets.
_SENTENCE = rf"(?m:^){_MARK}|(?:{_INNER_STOP}|[^{_END}])*(?:{_ENDING}|$)"
# Blanks of the same length, so that offsets hold. They end a sentence but not a line.
_BREAKS = {tag: "\r" * len(tag) for tag in ("<br>", "<br/>", "<br />", "</br>")}
LONGEST = 400
_PART_OF_RUN_ON = r"(?s).{1,250}$|.{80,250}(?:[,;]|\.\.) |.{1,250}\s|.{1,250}"


def split_sentences(texts: Sequence[str] | pl.Series) -> pl.DataFrame:
    """A row for each sentence: `row` (its text's index), `sentence`, `start` and `end` in characters, and `half`.

    `half` is 1 on a line that starts with LIKED, -1 on one that starts with DISLIKED, and otherwise 0.
    """
    piece = pl.col("piece")
    unbroken = pl.Series(texts, dtype=pl.String).str.replace_many(_BREAKS, ascii_case_insensitive=True)
    pieces = (
        pl.DataFrame({"piece": unbroken.str.extract_all(_SENTENCE)}).with_row_index("row").explode("piece").drop_nulls()
    )
    run_on = piece.str.len_chars() > LONGEST
    parts = pl.when(run_on).then(piece).str.extract_all(_PART_OF_RUN_ON)
    pieces = pieces.with_columns(part=parts).explode("part").select("row", piece=pl.coalesce("part", "piece"))

    length = piece.str.len_chars().cast(pl.Int64)
    before = length.cum_sum() - length
    starts_text = pl.col("row").diff().fill_null(1) > 0
    text_start = pl.when(starts_text).then(before).forward_fill()
    start = before - text_start + length - piece.str.strip_chars_start().str.len_chars()
    starts_line = starts_text | piece.shift().str.contains("\n", literal=True)
    mark = pl.when(piece == LIKED).then(1).when(piece == DISLIKED).then(-1).otherwise(0).cast(pl.Int8)
    half = pl.when(starts_line).then(mark).forward_fill()
    return (
        pieces.select(
            "row",
            sentence=piece.str.strip_chars(),
            start=start,
            half=half,
            is_mark=starts_line & piece.str.contains(f"^{_MARK}$"),
        )
        .with_columns(end=pl.col("start") + pl.col("sentence").str.len_chars())
        .filter(pl.col("end") > pl.col("start"), ~pl.col("is_mark"))
        .select("row", "sentence", "start", "end", "half")
    )
