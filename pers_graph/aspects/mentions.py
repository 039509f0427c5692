"""The table of mentions, from which all statistics of places and users are computed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]
NO_AUTHOR = -1
NEUTRAL_BAND = 0.2  # A polarity within this distance of zero is neither praise nor a complaint.
MENTIONS, PRAISE = range(2)  # the two kinds of count in a tally

praises = pl.col("polarity") > NEUTRAL_BAND
faults = pl.col("polarity") < -NEUTRAL_BAND
has_author = pl.col("user") != NO_AUTHOR


@dataclass(frozen=True)
class MentionTables:
    """Reviews and what they mention, with places and users as positions in `place_ids` and `user_ids`.

    `reviews` has a row for each review or tip: row (its position), review (its id), is_tip, stars, day, place, user.
    `mentions` has a row for each of those and each aspect that it speaks of. It has the same columns but `review`, and
    aspect, polarity, mentions (a count of sentences), and start, end and quotable for the most telling sentence.
    """

    place_ids: Sequence[str]
    user_ids: pl.Series
    reviews: pl.DataFrame
    mentions: pl.DataFrame

    @classmethod
    def of(
        cls,
        reviews: pl.DataFrame,
        analysis: pl.DataFrame,
        place_ids: Sequence[str],
        place_numbers: Mapping[str, int] | None = None,
    ) -> Self:
        """`reviews` names its place_id and user_id. Places that `place_ids` lacks get the numbers after it."""
        known = place_numbers or {place: number for number, place in enumerate(place_ids)}
        reviewed = reviews["place_id"].unique().sort().to_list()
        unknown = [place for place in reviewed if place not in known]
        newer = {place: number for number, place in enumerate(unknown, len(place_ids))}
        numbers = [newer[place] if place in newer else known[place] for place in reviewed]
        numbered = reviews.select(
            pl.col("row", "review", "is_tip", "stars", "day"),
            place=pl.col("place_id").replace_strict(reviewed, numbers, default=None, return_dtype=pl.Int32),
            user=(pl.col("user_id").rank("dense").cast(pl.Int32) - 1).fill_null(NO_AUTHOR),
        )
        analysis = analysis.sort("row", maintain_order=True)
        mentions = analysis.hstack(numbered.drop("row", "review")[analysis["row"]])
        user_ids = reviews["user_id"].drop_nulls().unique().sort()
        return cls([*place_ids, *newer] if newer else place_ids, user_ids, numbered, mentions)


def aspect_numbers(table: pl.DataFrame, aspects: Iterable[str]) -> Array:
    """Each row's aspect as its position in `aspects`."""
    return table["aspect"].cast(pl.Enum(list(aspects))).to_physical().to_numpy()


def aspect_grid(table: pl.DataFrame, value: pl.Expr, places: int, aspects: Sequence[str]) -> Array:
    """[places, aspects] from a table with a row for each place and aspect. NaN where it has none."""
    grid = np.full((places, len(aspects)), np.nan)
    grid[table["place"].to_numpy(), aspect_numbers(table, aspects)] = table.select(value).to_series().to_numpy()
    return grid


def tally(mentions: pl.DataFrame, owner: str, aspects: list[str], praise: pl.Expr = praises) -> tuple[Array, Array]:
    """The sorted values of the column `owner`, and their counts: [owners, MENTIONS and PRAISE, aspects]."""
    numbers = mentions[owner].to_numpy()
    owners = np.flatnonzero(np.bincount(numbers))
    first_cells = np.zeros(numbers.max(initial=0) + 1, np.int64)
    first_cells[owners] = np.arange(len(owners)) * len(aspects)
    cells, size = first_cells[numbers], len(owners) * len(aspects)
    cells += aspect_numbers(mentions, aspects)
    is_praise = mentions.select(praise).to_series().to_numpy()
    counts = [np.bincount(each, minlength=size).reshape(-1, len(aspects)) for each in (cells, cells[is_praise])]
    return owners, np.stack(counts, axis=1)
