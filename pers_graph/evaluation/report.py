"""What an evaluation found."""

import datetime as dt
from typing import Literal

from msgspec import Struct

Protocol = Literal["time", "replay", "paper"]


class Figure(Struct, frozen=True):
    """A mean over users, with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Result(Struct):
    method: str
    precision: dict[int, Figure]  # by length of list, as are the next three
    recall: dict[int, Figure]
    f: dict[int, Figure]
    ndcg: dict[int, Figure]
    coverage: float  # the share of the places that appear in any list
    concentration: float  # the share of all top tens that the twenty most shown places fill
    disliked: float | None  # of the listed places that people went on to review, the share given one or two stars
    over_ease: Figure | None  # NDCG of the longest list as a multiple of EASE's; None if EASE found too little
    over_standard: Figure | None  # likewise, of the best of popularity, EASE and DAP
    over_time_aware: Figure | None  # likewise, of the best rival that uses dates


class Lead(Struct):
    """How far the best method is ahead of the next, in NDCG of the longest list."""

    winner: str
    runner_up: str
    difference: Figure
    ratio: Figure | None  # None if the runner-up found too little to divide by


class Cohort(Struct):
    name: str
    users: int
    reliable: bool  # enough users, and enough hits, to tell methods apart
    results: list[Result]
    lead: Lead | None  # None if no method had a hit

    def standings(self) -> list[Result]:
        """The best first, by NDCG of the longest list."""
        return sorted(self.results, key=lambda result: -result.ndcg[max(result.ndcg)].value)


class Dataset(Struct):
    """All the data, before any was held out."""

    sources: list[str]  # of its places, the largest first
    main_city: str | None
    places: int
    users: int  # with a review or a visit
    reviews: int
    events: int
    first_day: dt.date | None
    last_day: dt.date | None


class Table(Struct):
    title: str
    columns: list[str]
    rows: list[list[str | int | float]]
    note: str = ""


class Report(Struct, kw_only=True):
    protocol: Protocol
    description: str = ""  # what the protocol held out
    dataset: Dataset
    seed: int
    tuned: bool  # whether the rivals' settings were searched for
    cohorts: list[Cohort] = []
    notes: list[str] = []
    tables: list[Table] = []  # further findings, shown after the cohorts
