"""Who went where and when, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from pers_graph.liking import is_positive, to_ratings
from pers_graph.ranking.arrays import Flags, Floats, Ints, sorted_by
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.history import OUTINGS

REVIEW = -1  # the kind of a row that is no event


@dataclass(frozen=True)
class Interactions:
    """Reviews and events. Each array has a row for each, by user and then oldest first."""

    rows: Ints  # of a review, in the corpus
    kinds: Ints  # an EventKind, or REVIEW
    users: Ints  # -1: no author
    places: Ints
    stars: Floats  # NaN: none
    ratings: Floats  # stars, or what the text amounts to; NaN: no verdict
    days: Floats  # NaN if undated
    ages: Floats  # days before the present; NaN if undated
    polarity: Floats  # [rows, aspects]

    @classmethod
    def of(cls, corpus: Corpus, last_days: Floats) -> "Interactions":
        """`last_days` holds the present day for each place."""
        reviews = corpus.visits.with_columns(kind=pl.lit(REVIEW, pl.Int8))
        table = pl.concat([reviews, corpus.events], how="diagonal_relaxed")
        users, places = (table[name].to_numpy().astype(np.int64) for name in ("user", "place"))
        stars, days = (table[name].cast(pl.Float64).to_numpy() for name in ("stars", "day"))
        unsaid = np.full((len(corpus.events), len(corpus.aspects)), np.nan, np.float32)
        polarity = np.concatenate([corpus.polarity, unsaid])
        ages, ratings = np.maximum(last_days[places] - days, 0), to_ratings(stars, polarity)
        kinds = table["kind"].to_numpy()
        # Of two reviews of a place on one day, the harsher counts as the later.
        order = sorted_by([users, -ages, days, places, -ratings, kinds])
        unsorted = cls(np.arange(len(table)), kinds, users, places, stars, ratings, days, ages, polarity)
        return unsorted.take(order)

    @cached_property
    def is_review(self) -> Flags:
        reviews: Flags = self.kinds == REVIEW
        return reviews

    @cached_property
    def positive(self) -> Flags:
        """Likes, and visits with no verdict."""
        return is_positive(self.ratings)

    def latest(self) -> "Interactions":
        """One visit for each person and place, so that nobody counts twice. Anonymous reviews all count.

        It is their latest review, or else their latest outing.
        """
        outings, reviews = np.flatnonzero(np.isin(self.kinds, OUTINGS)), np.flatnonzero(self.is_review)
        kept = self.users < 0
        kept[self.last_of_each_pair(np.concatenate([outings, reviews]))] = True
        return self if kept.all() else self.take(kept)

    def last_of_each_pair(self, rows: Ints) -> Ints:
        """Of the given rows, the last one for each person and place."""
        pairs = self.users[rows] * (self.places.max(initial=0) + 1) + self.places[rows]
        return rows[::-1][np.unique(pairs[::-1], return_index=True)[1]]

    def take(self, rows: Ints | Flags) -> "Interactions":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Interactions(**{name: getattr(self, name).take(rows, axis=0) for name in self.__dataclass_fields__})

    def as_of(self, days_ago: float) -> "Interactions":
        """Those that had happened by then, with their ages at that time. The undated count as old."""
        past = self.take(~(self.ages < days_ago))
        return replace(past, ages=past.ages - days_ago)

    def __len__(self) -> int:
        return len(self.users)
