"""What an evaluation found."""

from typing import Literal

from msgspec import Struct

Protocol = Literal["time", "paper"]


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


class Cohort(Struct):
    name: str
    users: int
    reliable: bool  # enough users, and enough hits, to tell methods apart
    results: list[Result]


class Table(Struct):
    title: str
    columns: list[str]
    rows: list[list[str | int | float]]
    note: str = ""


class Report(Struct):
    protocol: Protocol
    description: str
    cohorts: list[Cohort]
    notes: list[str] = []
    tables: list[Table] = []  # further findings, shown after the cohorts
