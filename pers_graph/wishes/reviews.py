"""What the index knows of each review beside its words: whose it is, what it counts for, and if it may be quoted."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.aspects.config import VoicesConfig
from pers_graph.aspects.voices import person, voices
from pers_graph.explain.quotes.candidates import LUKEWARM_MERIT, quotable_reviews
from pers_graph.wishes.terms import digest


def review_keys(review_ids: Iterable[str]) -> NDArray[np.int64]:
    return np.fromiter(map(digest, review_ids), np.int64)


@dataclass(frozen=True, eq=False)
class IndexedReviews:
    """Arrays are [reviews], in the order of the segments."""

    key: NDArray[np.int64]  # the digest of its id
    node: NDArray[np.int64]  # where the graph has it
    place: NDArray[np.int32]
    author: NDArray[np.int32]  # a number that only tells the people of one place apart
    say: NDArray[np.float32]  # 1, shared among all that its author wrote of the place
    merit: NDArray[np.float32]  # as a source of quotes, from 0 to 1; 0 if it may not be quoted
    is_settled: NDArray[np.bool_]
    is_established: NDArray[np.bool_]

    @classmethod
    def of(cls, table: pl.DataFrame) -> Self:
        return cls(**{field.name: table[field.name].to_numpy() for field in fields(cls)})

    def table(self) -> pl.DataFrame:
        return pl.DataFrame({field.name: getattr(self, field.name) for field in fields(self)})


def describe_reviews(reviews: pl.DataFrame, established: pl.Series, config: VoicesConfig) -> pl.DataFrame:
    """The columns of IndexedReviews, from all the rows of `MentionTables.reviews` of some places, with key and node."""
    quotable = quotable_reviews(reviews, [], established)  # Blocks are looked up when a quote is.
    weights = voices(reviews.with_columns(subject=0), "subject", config).select("row", "weight")
    stars = pl.col("stars")
    agreement = pl.when(stars < 3).then(0).when(stars < 4).then(LUKEWARM_MERIT).otherwise(1)
    return (
        reviews.join(quotable.select("row", "settled", "established"), on="row", how="left")
        .join(weights, on="row", how="left")
        .select(
            "key",
            "node",
            place=pl.col("place").cast(pl.Int32),
            author=person.rank("dense").over("place").cast(pl.Int32),
            say=(1 / pl.len().over("place", person)).cast(pl.Float32),
            merit=(agreement * pl.col("weight").sqrt() * pl.col("settled").is_not_null()).fill_null(0).cast(pl.Float32),
            is_settled=pl.col("settled").fill_null(False),
            is_established=pl.col("established").fill_null(False),
        )
    )
