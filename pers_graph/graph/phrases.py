"""The phrases of a review as lists on its node: `phrases`, and for each of them one integer in `phrase_facts`.

A review has about ten phrases. Packing their facts makes storing and reading them several times quicker.
"""

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pers_graph.graph.connection import Runner

StoredPhrases = Mapping[str, tuple[list[Any], ...]]  # the two lists, by the id of their review


class _Field(NamedTuple):
    """It is stored as `round(value * scale) + offset`."""

    bits: int
    kind: type[pl.DataType]
    scale: int = 1
    offset: int = 0


_FIELDS = {  # from the lowest bits up
    "is_target": _Field(1, pl.Boolean),
    "aspect": _Field(8, pl.Int16, offset=1),
    "polarity": _Field(8, pl.Float32, scale=100, offset=100),
    "quotable": _Field(7, pl.Float32, scale=100),
    "length": _Field(10, pl.Int32),
    "start": _Field(28, pl.Int32),
}


def phrase_lists(rows: pl.Series, phrases: pl.DataFrame) -> list[tuple[list[Any], ...]]:
    """For each of `rows`: its phrases, their facts, and those that it praises. Both tables are in order of row.

    `phrases` is a table of `phrase_opinions`, with the column is_praised.
    """
    columns = phrases.with_columns(length=pl.col("end") - pl.col("start"))
    facts = np.zeros(phrases.height, np.int64)
    for name, field in reversed(_FIELDS.items()):
        stored = np.rint(columns[name].cast(pl.Float64).to_numpy() * field.scale).astype(np.int64) + field.offset
        facts = facts << field.bits | stored.clip(0, 2**field.bits - 1)

    def split(values: list[Any], owners: pl.Series) -> list[list[Any]]:
        ends = np.searchsorted(owners.to_numpy(), rows.to_numpy(), "right").tolist()
        return [values[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    praised = phrases.filter("is_praised")
    return list(
        zip(
            split(phrases["phrase"].to_list(), phrases["row"]),
            split(facts.tolist(), phrases["row"]),
            split(praised["phrase"].to_list(), praised["row"]),
            strict=True,
        )
    )


def read_phrases(
    runner: Runner, reviews: pl.DataFrame, reader: str, unsaved: StoredPhrases | None = None
) -> pl.DataFrame:
    """The phrases that `reader` found in some rows of `MentionTables.reviews`, each with its place, user and day.

    Tips are left out, since they are not reviews. `unsaved` are those that the graph may not show yet.
    """
    reviews = reviews.filter(~pl.col("is_tip"))
    ids, unsaved = reviews["review"].to_list(), unsaved or {}
    ((found,),) = runner.read("build/phrases", ids=[None if one in unsaved else one for one in ids], reader=reader)
    if unsaved:
        found = sorted([*found, *([row, *unsaved[one]] for row, one in enumerate(ids) if one in unsaved)])
    owners = np.repeat(np.array([each[0] for each in found], np.int64), [len(each[1]) for each in found])
    facts = np.fromiter(chain.from_iterable(each[2] for each in found), np.int64, len(owners))
    columns = {"phrase": pl.Series(list(chain.from_iterable(each[1] for each in found)), dtype=pl.String)}
    for name, field in _FIELDS.items():
        columns[name] = pl.Series(((facts & 2**field.bits - 1) - field.offset) / field.scale).cast(field.kind)
        facts = facts >> field.bits
    table = reviews.select("row", "place", "user", "day")[owners].with_columns(**columns)
    return table.with_columns(end=pl.col("start") + pl.col("length")).drop("length")
