"""Parts a corpus into what rankers may see and what they must find."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.evaluation.report import Protocol
from pers_graph.liking import is_disliked
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.calendar import usable_horizon
from pers_graph.ranking.catalog import RegionsConfig
from pers_graph.ranking.cataloguing import make_catalog
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.histories import histories
from pers_graph.ranking.history import History
from pers_graph.ranking.interactions import Interactions

HELD_OUT_DAYS = 183
WEEK_DAYS, REPLAYED_WEEKS, TUNING_WEEKS = 7, 12, 3
FOLDS = 5
REGULAR_REVIEWS = 5
MOST_USERS = 10_000  # tested in one split; more would only take longer


@dataclass(frozen=True)
class Split:
    train: Corpus  # its places have the same rows as the whole corpus's
    seen: Flags  # [visits of the whole corpus] those in `train`
    later: Flags  # likewise, those held out
    users: Ints  # those tested
    histories: list[History]  # of each, from `train`
    liked: list[Ints]  # by each: places new to them, but not to `train`, that they liked in the held-out reviews
    visited: list[Ints]  # likewise, whatever they thought of them
    disliked: list[Ints]  # likewise, those that they gave one or two stars
    description: str

    def liked_pairs(self) -> pl.DataFrame:
        """The columns user and place."""
        users = self.users.repeat([len(places) for places in self.liked])
        return pl.DataFrame({"user": users, "place": np.concatenate(self.liked)})


class _Parts(NamedTuple):
    """Of the rows of a table."""

    seen: Flags
    later: Flags


def splits(corpus: Corpus, protocol: Protocol, seed: int) -> Iterator[Split]:
    if protocol == "time":
        return iter([time_split(corpus, seed)])
    return weekly_splits(corpus, seed) if protocol == "replay" else paper_folds(corpus, seed)


def tuning_split(train: Corpus, protocol: Protocol, seed: int) -> Split:
    """One that lies within the training data, and looks about as far ahead as the protocol does."""
    if protocol == "replay":
        return time_split(train, seed, TUNING_WEEKS * WEEK_DAYS)
    return next(splits(train, protocol, seed))


def time_split(corpus: Corpus, seed: int, days: int = HELD_OUT_DAYS) -> Split:
    """Hold out the last days, or fewer of a short history."""
    dated = _DatedCorpus(corpus)
    horizon = dated.horizon(days)
    description = f"Trained on earlier reviews, and tested on those of the {horizon} days up to {dated.last_date}."
    return dated.split(horizon, 0, description, seed)


def weekly_splits(corpus: Corpus, seed: int) -> Iterator[Split]:
    """Hold out each of the last weeks in turn, oldest first. Each split trains on all that came before its week."""
    dated = _DatedCorpus(corpus)
    weeks = dated.horizon(REPLAYED_WEEKS * WEEK_DAYS) // WEEK_DAYS
    if not weeks:
        raise BadInput("The reviews span too few days to replay them week by week. Use --protocol time.")
    description = (
        f"Tested week by week on the {weeks * WEEK_DAYS} days up to {dated.last_date}. Before each week, PERS was "
        "updated as a running service is, and its rivals were trained again."
    )
    for weeks_ago in range(weeks, 0, -1):
        yield dated.split(weeks_ago * WEEK_DAYS, (weeks_ago - 1) * WEEK_DAYS, description, seed)


class _DatedCorpus:
    def __init__(self, corpus: Corpus) -> None:
        self._ends = make_catalog(corpus, RegionsConfig()).last_days
        # Check-in totals and friendships have no dates, so they describe the held-out time as well.
        places = corpus.places.with_columns(checkins=pl.lit(None, pl.Int64))
        self._corpus = replace(corpus, places=places, friendships=corpus.friendships[:0])

    @property
    def last_date(self) -> dt.date:
        return dt.date(1970, 1, 1) + dt.timedelta(days=self._ends[self._corpus.visits["place"].to_numpy()].max())

    def horizon(self, wanted_days: int) -> int:
        if horizon := usable_horizon(self._ages(self._corpus.all_visits()), wanted_days):
            return int(horizon)
        raise BadInput("Too few reviews have dates, or they span too few days, to split by time. Use --protocol paper.")

    def split(self, days_ago: int, until_days_ago: int, description: str, seed: int) -> Split:
        """The undated count as old, and the few that come after the last day count as of that day."""

        def parted(table: pl.DataFrame) -> _Parts:
            ages = np.maximum(self._ages(table), 0)
            return _Parts(seen=~(ages < days_ago), later=(ages < days_ago) & (ages >= until_days_ago))

        return _split(self._corpus, parted(self._corpus.visits), parted(self._corpus.events), description, seed)

    def _ages(self, table: pl.DataFrame) -> Floats:
        days = table["day"].cast(pl.Float64).to_numpy()
        return np.asarray(self._ends[table["place"].to_numpy()] - days)


def paper_folds(corpus: Corpus, seed: int) -> Iterator[Split]:
    """Each fold holds out one fifth, in order of date, of each user's reviews. Events are not used."""
    enough = (pl.len().over("user") >= REGULAR_REVIEWS) & (pl.len().over("place") >= REGULAR_REVIEWS)
    order = pl.struct(pl.col("day").fill_null(0), "place").rank("ordinal").over("user", "kept") - 1
    folds = (
        corpus.visits.with_columns(kept=enough & (pl.col("user") >= 0))
        .select(pl.when("kept").then(order * FOLDS // pl.len().over("user", "kept")).otherwise(-1))
        .to_series()
        .to_numpy()
    )
    # What is held out is not the future, so dates would only mislead a ranker that predicts it.
    undated = replace(
        corpus, visits=corpus.visits.with_columns(day=pl.lit(None, pl.Int64)), events=corpus.events.clear()
    )
    description = f"{FOLDS} folds over the users and places that have {REGULAR_REVIEWS} or more reviews."
    for fold in range(FOLDS):
        reviews = _Parts(seen=(folds >= 0) & (folds != fold), later=folds == fold)
        yield _split(undated, reviews, _Parts(np.zeros(0, bool), np.zeros(0, bool)), description, seed)


def _split(corpus: Corpus, reviews: _Parts, events: _Parts, description: str, seed: int) -> Split:
    seen, later = reviews
    train = replace(corpus.only(seen), events=corpus.events.filter(events.seen), faulted=np.zeros_like(corpus.faulted))
    visits = train.all_visits()
    # Whether a place is closed today says nothing of then. One with no visit yet cannot be asked for.
    known = np.bincount(visits["place"].to_numpy(), minlength=len(corpus.places)) > 0
    train = replace(train, places=corpus.places.with_columns(open=pl.Series(known)))
    held_out = replace(corpus.only(later), events=corpus.events.filter(events.later))
    outcomes = Interactions.of(held_out, np.zeros(len(known))).latest()
    verdicts = {"liked": outcomes.positive, "disliked": is_disliked(outcomes.ratings)}
    new_visits = (
        pl.DataFrame({"user": outcomes.users, "place": outcomes.places, **verdicts})
        .filter(pl.col("user") >= 0)
        .join(visits, on=["user", "place"], how="anti")
        .join(visits, on="place", how="semi")
        .join(visits, on="user", how="semi")
    )
    place = pl.col("place")
    tested = (
        new_visits.group_by("user")
        .agg(
            liked=place.filter("liked").unique().sort(),
            visited=place.unique().sort(),
            disliked=place.filter("disliked").unique().sort(),
        )
        .filter(pl.col("liked").list.len() > 0)
        .sort("user")
    )
    if len(tested) > MOST_USERS:
        tested = tested.sample(MOST_USERS, seed=seed).sort("user")
    users = tested["user"].to_numpy()
    liked, visited, disliked = ([row.to_numpy() for row in tested[name]] for name in ("liked", "visited", "disliked"))
    return Split(train, seen, later, users, histories(train, users), liked, visited, disliked, description)
