"""Stores events and reads them back. One edge holds the times at which a user did one kind of thing at a place.

Events take no lock on the marker, only on their users, so they do not wait for reviews or for each other.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import polars as pl

from pers_graph.events import DAY_MS, EventKind
from pers_graph.graph.connection import Runner

EVENTS_A_TRANSACTION = 2000
OWNERS_A_QUERY = 500
REPEAT_MS = 3_600_000  # An event with no time repeats an equal one of the last hour.
_READ_COLUMNS = pl.Schema(
    {
        "place_id": pl.String(),
        "user_id": pl.String(),
        "kind": pl.Enum(list(EventKind.__members__)),
        "day": pl.List(pl.Int32),
    }
)


class CheckedEvent(NamedTuple):
    user_id: str
    place_id: str
    kind: str
    time: int | None  # milliseconds since 1970


class Obstacles(NamedTuple):
    unknown_places: set[str]
    foreign_users: set[str]  # those that another program made


def find_obstacles(runner: Runner, user_ids: Iterable[str], place_ids: Iterable[str]) -> Obstacles:
    ((places, users),) = runner.read("events/obstacles", users=list(set(user_ids)), places=list(set(place_ids)))
    return Obstacles(set(places), set(users))


def store_events(transaction: Runner, events: Iterable[CheckedEvent], source: str, now: int | None = None) -> int:
    """Returns how many were new. Those with no time happened `now`, or else stay undated."""
    grouped: dict[tuple[str, str, str], set[int | None]] = {}
    for user, place, kind, time in events:
        grouped.setdefault((user, place, kind), set()).add(time)
    rows = [
        (*key, sorted(time for time in times if time is not None), now is not None and None in times)
        for key, times in sorted(grouped.items())
    ]
    users = sorted({user for user, _, _ in grouped})  # Locks that are taken in one order cannot deadlock.
    while not transaction.write("events/lock_users", users=users, source=source)[0][0]:
        pass
    return int(transaction.write("events/store", rows=rows, source=source, now=now, repeat=REPEAT_MS)[0][0])


def read_event_days(runner: Runner, of: Literal["places", "users"], ids: Sequence[str]) -> pl.DataFrame:
    """A row for each distinct place_id, user_id, kind (as a number) and day."""
    parts = [pl.DataFrame(schema=_READ_COLUMNS)]
    for start in range(0, len(ids), OWNERS_A_QUERY):
        (columns,) = runner.read(f"events/of_{of}", ids=ids[start : start + OWNERS_A_QUERY], day=DAY_MS)
        parts.append(pl.DataFrame(dict(zip(_READ_COLUMNS, columns, strict=True)), _READ_COLUMNS))
    events = pl.concat(parts).with_columns(pl.col("kind").to_physical().cast(pl.Int8))
    return events.explode("day").unique(maintain_order=True)


def number_events(events: pl.DataFrame, place_ids: Sequence[str], authors: pl.Series) -> pl.DataFrame:
    """Sorted rows of user, place, kind and day.

    Places and `authors` are numbered by their positions, and the users who wrote nothing come after those.
    """
    others = events["user_id"].unique().sort()
    users = pl.concat([authors, others.filter(~others.is_in(authors.implode()))])
    places = pl.Series(place_ids, dtype=pl.String).to_frame("place_id").with_row_index("place")
    numbered = events.join(users.to_frame("user_id").with_row_index("user"), on="user_id").join(places, on="place_id")
    return numbered.select(pl.col("user", "place").cast(pl.Int32), "kind", "day").sort("user", "place", "kind", "day")


def read_events(runner: Runner, place_ids: Sequence[str], authors: pl.Series) -> pl.DataFrame:
    return number_events(read_event_days(runner, "places", place_ids), place_ids, authors)
