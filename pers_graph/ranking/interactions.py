"""Who went where and when, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from pers_graph.liking import is_liked
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.corpus import Corpus


@dataclass(frozen=True)
class Interactions:
    """Each array is [reviews], by user and then oldest first."""

    users: Ints  # -1: no author
    places: Ints
    stars: Floats  # NaN: none
    days: Floats  # NaN if undated
    ages: Floats  # days before the present; NaN if undated
    polarity: Floats  # [reviews, aspects]

    @classmethod
    def of(cls, corpus: Corpus, last_days: Floats) -> "Interactions":
        """`last_days` holds the present day for each place."""
        users, places = (corpus.visits[name].to_numpy().astype(np.int64) for name in ("user", "place"))
        stars, days = (corpus.visits[name].cast(pl.Float64).to_numpy() for name in ("stars", "day"))
        ages = np.maximum(last_days[places] - days, 0)
        order = np.lexsort((stars, places, np.nan_to_num(-ages, nan=-np.inf), users))
        return cls(users, places, stars, days, ages, corpus.polarity).take(order)

    @cached_property
    def liked(self) -> Flags:
        return is_liked(self.stars)

    def take(self, rows: Ints | Flags) -> "Interactions":
        return Interactions(**{name: getattr(self, name)[rows] for name in self.__dataclass_fields__})

    def as_of(self, days_ago: float) -> "Interactions":
        """Those that had happened by then, with their ages at that time. The undated count as old."""
        past = self.take(~(self.ages < days_ago))
        return replace(past, ages=past.ages - days_ago)

    def __len__(self) -> int:
        return len(self.users)
