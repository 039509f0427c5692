"""Parts a corpus into what rankers may see and what they must find."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace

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


def splits(corpus: Corpus, protocol: Protocol, seed: int) -> Iterator[Split]:
    return iter([time_split(corpus, seed)]) if protocol == "time" else paper_folds(corpus, seed)


def time_split(corpus: Corpus, seed: int) -> Split:
    """Hold out the last half year, or less of a short history."""
    ends = make_catalog(corpus, RegionsConfig()).last_days

    def ages(table: pl.DataFrame) -> Floats:
        days = table["day"].cast(pl.Float64).to_numpy()
        return np.asarray(ends[table["place"].to_numpy()] - days)

    if not (horizon := usable_horizon(ages(corpus.all_visits()), HELD_OUT_DAYS)):
        raise BadInput("Too few reviews have dates, or they span too few days, to split by time. Use --protocol paper.")
    # Check-in totals and friendships have no dates, so they describe the held-out time as well.
    before = replace(
        corpus, places=corpus.places.with_columns(checkins=pl.lit(None, pl.Int64)), friendships=corpus.friendships[:0]
    )
    later, later_events = ages(corpus.visits) < horizon, ages(corpus.events) < horizon
    last = dt.date(1970, 1, 1) + dt.timedelta(days=ends[corpus.visits["place"].to_numpy()].max())
    description = f"Trained on earlier reviews, and tested on those of the {horizon:.0f} days up to {last}."
    return _split(before, ~later, later, later_events, description, seed)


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
        yield _split(undated, (folds >= 0) & (folds != fold), folds == fold, np.zeros(0, bool), description, seed)


def _split(corpus: Corpus, seen: Flags, later: Flags, later_events: Flags, description: str, seed: int) -> Split:
    train = replace(
        corpus.only(seen), events=corpus.events.filter(~later_events), faulted=np.zeros_like(corpus.faulted)
    )
    visits = train.all_visits()
    # Whether a place is closed today says nothing of then. One with no visit yet cannot be asked for.
    known = np.bincount(visits["place"].to_numpy(), minlength=len(corpus.places)) > 0
    train = replace(train, places=corpus.places.with_columns(open=pl.Series(known)))
    held_out = replace(corpus.only(later), events=corpus.events.filter(later_events))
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
