"""Which day counts as the present, and how far ahead the dates let one look."""

import numpy as np
import polars as pl

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.corpus import Corpus

OWN_CALENDAR_REVIEWS = 300  # dated reviews that a region needs to have a last day of its own
SAME_CALENDAR_DAYS = 30
HORIZONS_A_SPAN = 4  # the reviews must span this many horizons
SHORTEST_HORIZON_DAYS = 2


def last_day(days: Floats) -> int:
    """The day on which the reviews end, heedless of a few that come long after the rest."""
    days = days[~np.isnan(days)]
    if not len(days):
        return 0
    # The last tenth of the reviews is expected to take at most twice as long as the tenth before it.
    earlier, late = np.quantile(days, [0.8, 0.9], method="lower")
    plausible = days[days <= late + max(2 * (late - earlier), SAME_CALENDAR_DAYS)]
    return int(np.quantile(plausible, 0.999, method="higher"))


def last_days(corpus: Corpus, regions: Ints) -> Floats:
    """For each place, the last day of its region, so that an old dump stays alive beside a new one."""
    places = corpus.places.select("source", region=pl.Series(regions)).with_row_index("place")
    visits = corpus.all_visits()
    dated = places[visits["place"]].with_columns(day=visits["day"].cast(pl.Float64)).drop_nulls("day")
    ends = np.full(len(places), float(last_day(dated["day"].to_numpy())))
    for keys, fewest_reviews in ((["source"], 1), (["source", "region"], OWN_CALENDAR_REVIEWS)):
        members = places.partition_by(keys, as_dict=True)
        for key, group in dated.partition_by(keys, as_dict=True).items():
            rows, own = members[key]["place"].to_numpy(), last_day(group["day"].to_numpy())
            if len(group) >= fewest_reviews and abs(own - ends[rows[0]]) > SAME_CALENDAR_DAYS:
                ends[rows] = own
    return ends


def usable_horizon(ages: Floats, wanted_days: float) -> float:
    """How many days to look ahead: fewer for a short history, and 0 if the dates tell too little."""
    dated = ages[~np.isnan(ages)]
    if 2 * len(dated) <= len(ages):
        return 0
    longest = float(np.quantile(dated, 0.9)) // HORIZONS_A_SPAN  # The oldest tenth may trail back for years.
    return min(wanted_days, longest) if longest >= SHORTEST_HORIZON_DAYS else 0
