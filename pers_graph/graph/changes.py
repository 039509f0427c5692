"""What has changed since the last build or update.

A load or a write labels each place and user that it changes PERSChanged, and an event labels its user PERSActive. Each
also raises the node's revision, by which a job can tell whether a node has changed again since it read it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pers_graph.errors import not_built
from pers_graph.graph.connection import Graph, Runner
from pers_graph.results import Freshness

NODES_A_TRANSACTION = 10_000
MOST_FRIENDS = 200  # whose stored lists are outdated one by one


class Revisions(NamedTuple):
    """Of some places and users, by id."""

    places: dict[str, int]
    users: dict[str, int]

    def newer_than(self, earlier: "Revisions") -> "Revisions":
        """Those that `earlier` lacks, or has in another revision."""
        places, users = (dict(own.items() - other.items()) for own, other in zip(self, earlier, strict=True))
        return Revisions(places, users)


@dataclass(frozen=True)
class Status:
    """Of the served build. Times are milliseconds since 1970, by Neo4j's clock."""

    now: int
    version: str
    current_at: int  # All that was stored before this has been taken in.
    built_at: int
    building: bool  # Another build has begun, and has not finished.
    marked: int
    reviews_then: int  # at the build
    turnover: int  # reviews added, changed or removed since


def read_status(runner: Runner) -> Status | None:
    return next((Status(**found) for found in runner.read("changes/status")), None)


def read_freshness(runner: Runner) -> Freshness:
    if (status := read_status(runner)) is None:
        raise not_built()
    data_age, build_age = ((status.now - then) / 1000 for then in (status.current_at, status.built_at))
    return Freshness(status.version, data_age, build_age, status.marked)


def mark(transaction: Runner, place_ids: Sequence[str], user_ids: Sequence[str]) -> None:
    """The caller holds the write lock."""
    transaction.write("changes/mark", places=place_ids, users=user_ids)


def read_marked(runner: Runner) -> Revisions:
    return Revisions(*map(dict, runner.read("changes/marked")[0]))


def read_active(runner: Runner) -> dict[str, int]:
    """The users with new events."""
    return dict(runner.read("changes/active")[0][0])


def read_revisions(runner: Runner, place_ids: Iterable[str], user_ids: Iterable[str]) -> Revisions:
    """Without those that are gone."""
    return Revisions(*map(dict, runner.read("changes/revisions", places=list(place_ids), users=list(user_ids))[0]))


def unmark(graph: Graph, taken: Revisions) -> None:
    """Only those that have not changed again."""
    for side, revisions in taken._asdict().items():
        remaining = iter(sorted(revisions.items()))  # Events lock users in this order too.
        while batch := list(islice(remaining, NODES_A_TRANSACTION)):
            graph.write("changes/unmark", **{"places": [], "users": [], side: batch})


def unmark_all(graph: Graph) -> None:
    """For a build that is about to read everything."""
    while graph.write("changes/unmark_all", limit=NODES_A_TRANSACTION)[0][0] == NODES_A_TRANSACTION:
        pass
    graph.write("changes/begin_replay")


def read_epoch(runner: Runner) -> int:
    return int(runner.read("changes/epoch")[0][0])


def outdate_lists(transaction: Runner) -> None:
    """No list that is stored, or is being made, will be served."""
    transaction.write("changes/outdate_lists")


def outdate_friends_lists(transaction: Runner, user_ids: Sequence[str]) -> None:
    if user_ids:
        transaction.write("changes/outdate_friends_lists", users=user_ids, most=MOST_FRIENDS)
