"""When the reviews end, and how old each one is."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pers_graph.ranking.data import Corpus, Flags, Floats, Ints

OWN_CALENDAR = 300  # dated reviews that a region needs to have a last day of its own
SAME_CALENDAR_DAYS = 30


def last_day(days: Floats) -> int:
    """The day on which the reviews end, heedless of a few that come long after the rest."""
    days = days[~np.isnan(days)]
    if not len(days):
        return 0
    earlier, late = np.quantile(days, [0.8, 0.9], method="lower")
    in_stride = days[days <= late + max(2 * (late - earlier), 30)]
    return int(np.quantile(in_stride, 0.999, method="higher"))


def last_days(corpus: Corpus, regions: Ints) -> Floats:
    """For each place, the last day of its region, so that an old dump stays alive beside a new one."""
    places = corpus.places.select("source", region=pl.Series(regions)).with_row_index("place")
    dated = places[corpus.visits["place"]].with_columns(day=corpus.visits["day"].cast(pl.Float64)).drop_nulls("day")
    ends = np.full(len(places), float(last_day(dated["day"].to_numpy())))
    for keys, least in ((["source"], 1), (["source", "region"], OWN_CALENDAR)):
        members = places.partition_by(keys, as_dict=True)
        for key, group in dated.partition_by(keys, as_dict=True).items():
            rows, own = members[key]["place"].to_numpy(), last_day(group["day"].to_numpy())
            if len(group) >= least and abs(own - ends[rows[0]]) > SAME_CALENDAR_DAYS:
                ends[rows] = own
    return ends


@dataclass(frozen=True)
class Log:
    """Reviews as arrays of [reviews], by user and then oldest first."""

    users: Ints  # -1: no author
    places: Ints
    stars: Floats
    ages: Floats  # days before the present; NaN if undated
    polarity: Floats  # [reviews, aspects]

    @classmethod
    def of(cls, corpus: Corpus, ends: Floats) -> "Log":
        users, places = (corpus.visits[name].to_numpy().astype(np.int64) for name in ("user", "place"))
        stars, days = (corpus.visits[name].cast(pl.Float64).to_numpy() for name in ("stars", "day"))
        ages = np.maximum(ends[places] - days, 0)
        order = np.lexsort((stars, places, np.nan_to_num(-ages, nan=-np.inf), users))
        return cls(users, places, stars, ages, corpus.polarity).take(order)

    def take(self, rows: Ints | Flags, days_ago: float = 0) -> "Log":
        """Some of the reviews, with ages as they were `days_ago`."""
        ages = self.ages[rows] - days_ago
        return Log(self.users[rows], self.places[rows], self.stars[rows], ages, self.polarity[rows])

    def __len__(self) -> int:
        return len(self.users)
