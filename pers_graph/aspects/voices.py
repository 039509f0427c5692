"""Who counts toward a claim, and for how much: each person once, by their latest word, and less as it grows old."""

import polars as pl

from pers_graph.aspects.config import VoicesConfig
from pers_graph.aspects.mentions import faults, has_author, praises
from pers_graph.aspects.scores import DIGITS

MAX_HALF_LIVES = 4  # Fading stops here, so that a handful of reviews after a long silence cannot undo hundreds.

# Each review with no author counts as a person.
person = pl.when(has_author).then(pl.col("user").cast(pl.Int64)).otherwise(-1 - pl.col("row").cast(pl.Int64))


def latest_words(table: pl.DataFrame, *subject: str) -> pl.DataFrame:
    """Each person's last row on each place and subject, from the oldest to the newest. Undated rows are the oldest."""
    return table.sort("day", "row").filter(pl.struct(person, "place", *subject).is_last_distinct())


def voices(table: pl.DataFrame, subject: str, config: VoicesConfig) -> pl.DataFrame:
    """The rows that count, with `weight` from 0 to 1, and `recent` for those that are at most one half-life old.

    `table` has row, place, user, day and the column `subject`, and holds all the rows of each of its places. Age is
    measured back from the place's latest few people. So it depends on no other place, a quiet place keeps its claims,
    and no single review can make all the others old.
    """
    last_days = latest_words(table.select("row", "place", "user", "day"))
    present = last_days.group_by("place").agg(present=pl.col("day").drop_nulls().tail(config.unfaded_people).min())
    half_lives = ((pl.col("present") - pl.col("day")) / config.half_life_days).fill_null(0).clip(0, MAX_HALF_LIVES)
    return (
        latest_words(table, subject)
        .join(present, on="place", maintain_order="left")
        .with_columns(weight=0.5**half_lives, recent=half_lives <= 1)
        .drop("present")
    )


def count_voices(counted: pl.DataFrame, subject: str) -> pl.DataFrame:
    """For each place and subject of `voices`: the people for and against it, in all, faded, and recently."""
    sides = {"positive": praises, "negative": faults}
    return counted.group_by("place", subject).agg(
        **{name: side.sum() for name, side in sides.items()},
        **{f"faded_{name}": (pl.col("weight") * side).sum().round(DIGITS) for name, side in sides.items()},
        **{f"recent_{name}": (pl.col("recent") & side).sum() for name, side in sides.items()},
    )


def aspect_voices(mentions: pl.DataFrame, config: VoicesConfig) -> pl.DataFrame:
    """The mentions that count toward claims about aspects. Tips do not, since they are not reviews."""
    return voices(mentions.filter(~pl.col("is_tip")), "aspect", config)
