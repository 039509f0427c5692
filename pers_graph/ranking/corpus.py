"""Everything that a ranker learns from."""

from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pers_graph.aspects.mentions import MentionTables, aspect_numbers
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.history import OUTINGS
from pers_graph.ranking.text_embedder import TextEmbedder, TextVectors

EVENT_COLUMNS = pl.Schema({"user": pl.Int32, "place": pl.Int32, "kind": pl.Int8, "day": pl.Int32})  # day is nullable
COMPLAINTS_A_PRAISE, STANDARD_ERRORS = 2, 2  # what makes a fault grave


@dataclass(frozen=True)
class Corpus:
    # Sorted by id. id, name, source, city, state, lat, lon, open, checkins, price, categories; all but id nullable.
    places: pl.DataFrame
    # A row for each review: user (-1: no author), place, day (nullable), stars (nullable).
    visits: pl.DataFrame
    aspects: list[str]
    polarity: Floats  # [visits, aspects], from -1 to 1; NaN where the review does not mention the aspect
    faulted: Flags  # [aspects, places] as `fault_flags` gives them
    friendships: Ints  # [pairs, 2] of users, in either or both directions
    embedder: TextEmbedder
    text_vectors: TextVectors  # [visits, dimensions], which the embedder made
    events: pl.DataFrame = field(default_factory=EVENT_COLUMNS.to_frame)

    def outings(self) -> pl.DataFrame:
        """User, place and day of the events that are visits or bookings."""
        return self.events.filter(pl.col("kind").is_in(list(map(int, OUTINGS)))).select("user", "place", "day")

    def all_visits(self) -> pl.DataFrame:
        """User, place and day of each review, and then of each outing."""
        return pl.concat([self.visits.select("user", "place", "day"), self.outings()], how="vertical_relaxed")

    def only(self, kept: Flags) -> "Corpus":
        """With some of the reviews."""
        return replace(
            self, visits=self.visits.filter(kept), polarity=self.polarity[kept], text_vectors=self.text_vectors[kept]
        )


def make_corpus(
    tables: MentionTables, places: pl.DataFrame, aspects: list[str], faulted: Flags, friendships: Ints
) -> Corpus:
    """A tip is not a visit. `with_texts` adds the words."""
    reviews, mentions = tables.reviews, tables.mentions
    polarity = np.full((len(reviews), len(aspects)), np.nan, np.float32)
    polarity[mentions["row"].to_numpy(), aspect_numbers(mentions, aspects)] = mentions["polarity"].to_numpy()
    is_visit = ~reviews["is_tip"].to_numpy()
    visits = reviews.filter(is_visit).select("user", "place", "day", "stars")
    no_words = np.empty((len(visits), 0), np.int8)
    return Corpus(places, visits, aspects, polarity[is_visit], faulted, friendships, TextEmbedder.blank(), no_words)


def fault_flags(claims: pl.DataFrame | None, aspects: list[str], place_count: int) -> Flags:
    """[aspects, places], the faults for which a place may be hidden: the gravest of those that its page shows."""
    flags = np.zeros((len(aspects), place_count), bool)
    if claims is not None:
        praise, complaints = pl.col("positive").cast(pl.Int64), pl.col("negative").cast(pl.Int64)
        beyond_chance = complaints - praise >= STANDARD_ERRORS * (complaints + praise).sqrt()
        faults = claims.filter(pl.col("faulted") & (complaints >= COMPLAINTS_A_PRAISE * praise) & beyond_chance)
        flags[aspect_numbers(faults, aspects), faults["place"].to_numpy()] = True
    return flags
