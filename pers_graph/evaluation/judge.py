"""Reads which aspects a review praises, by counting words in each clause.

It is crude on purpose. It shares no model, code or file with the text model, so that the two do not err alike.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from pers_graph.ranking.arrays import Flags, Floats

CLAUSE_END = r"[.!?;\n]+|\b(?:but|though|although|however)\b"
LENGTH_BANDS = 4


def praised_aspects(texts: Sequence[str]) -> dict[str, Flags]:
    """For each aspect that the judge has words for, which of the texts praise it in more clauses than fault it."""
    words = tomllib.loads(Path(__file__).with_name("judge.toml").read_text(encoding="utf-8"))
    clause = pl.col("clause")

    def count(kind: str) -> pl.Expr:
        """A negated word counts against its own kind."""
        negated = rf"{_any_of(words['negation'])}(?: \w+){{0,2}} {_any_of(words[kind])}"
        return clause.str.count_matches(_any_of(words[kind])).cast(pl.Int64) - 2 * clause.str.count_matches(negated)

    plain = pl.Series(texts, dtype=pl.String).str.to_lowercase().str.replace_all("\u2019", "'")
    clauses = (
        pl.DataFrame({"clause": plain.str.replace_all(CLAUSE_END, "\n").str.split("\n")})
        .with_row_index("text")
        .explode("clause")
        .with_columns(tone=(count("praise") - count("complaint")).sign())
    )
    verdicts = clauses.group_by("text", maintain_order=True).agg(
        (pl.col("tone").filter(clause.str.contains(_any_of(cues))).sum() > 0).alias(aspect)
        for aspect, cues in words["topics"].items()
    )
    return {aspect: verdicts[aspect].to_numpy() for aspect in words["topics"]}


def chance(praised: Flags, texts: Sequence[str]) -> Floats:
    """For each text, the share of those of a like length that praise the aspect. A long review praises more things."""
    shares = np.zeros(len(texts))
    for band in np.array_split(np.argsort([len(text) for text in texts], kind="stable"), LENGTH_BANDS):
        shares[band] = praised[band].sum() / max(len(band), 1)
    return shares


def _any_of(words: Sequence[str]) -> str:
    patterns = [re.escape(word).replace(r"\*", r"\w*").replace(r"\ ", " ") for word in words]
    return rf"\b(?:{'|'.join(patterns)})\b"
