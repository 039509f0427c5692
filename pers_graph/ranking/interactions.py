"""Who went where and when, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from pers_graph.liking import is_positive, to_ratings
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.corpus import Corpus


@dataclass(frozen=True)
class Interactions:
    """Each array is [reviews], by user and then oldest first."""

    rows: Ints  # in the corpus
    users: Ints  # -1: no author
    places: Ints
    stars: Floats  # NaN: none
    ratings: Floats  # stars, or what the text amounts to; NaN: no verdict
    days: Floats  # NaN if undated
    ages: Floats  # days before the present; NaN if undated
    polarity: Floats  # [reviews, aspects]

    @classmethod
    def of(cls, corpus: Corpus, last_days: Floats) -> "Interactions":
        """`last_days` holds the present day for each place."""
        users, places = (corpus.visits[name].to_numpy().astype(np.int64) for name in ("user", "place"))
        stars, days = (corpus.visits[name].cast(pl.Float64).to_numpy() for name in ("stars", "day"))
        ages = np.maximum(last_days[places] - days, 0)
        ratings = to_ratings(stars, corpus.polarity)
        # The last key sorts first. Of two reviews of a place on one day, the harsher counts as the later.
        keys = [np.nan_to_num(key, nan=-np.inf) for key in (-ratings, places, days, -ages, users)]
        return cls(np.arange(len(users)), users, places, stars, ratings, days, ages, corpus.polarity).take(
            np.lexsort(keys)
        )

    @cached_property
    def positive(self) -> Flags:
        """Likes, and visits with no verdict."""
        return is_positive(self.ratings)

    def latest(self) -> "Interactions":
        """Each person's latest review of each place, so that nobody counts twice. Anonymous reviews all count."""
        pairs = self.users * (self.places.max(initial=0) + 1) + self.places
        kept = self.users < 0
        kept[len(self) - 1 - np.unique(pairs[::-1], return_index=True)[1]] = True
        return self if kept.all() else self.take(kept)

    def take(self, rows: Ints | Flags) -> "Interactions":
        return Interactions(**{name: getattr(self, name)[rows] for name in self.__dataclass_fields__})

    def as_of(self, days_ago: float) -> "Interactions":
        """Those that had happened by then, with their ages at that time. The undated count as old."""
        past = self.take(~(self.ages < days_ago))
        return replace(past, ages=past.ages - days_ago)

    def __len__(self) -> int:
        return len(self.users)
