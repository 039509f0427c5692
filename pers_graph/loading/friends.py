"""Turns users' lists of friends into pairs. A friend who is no user yet may become one in a later load."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from pers_graph.loading.numbering import Numbering
from pers_graph.loading.spool import Spool
from pers_graph.loading.summary import Summary
from pers_graph.tables import Table

CHUNK_PAIRS = 100_000


class Friends:
    """Lists have a `user_id`, and the ids of that user's friends in `friend_id`."""

    def __init__(self, folder: Path, summary: Summary) -> None:
        self._folder, self._summary = folder, summary
        self._lists = Spool(folder)
        self.listed = False  # Whether this load itself has any.
        # For each user with a list, those on it who are still to come. Such a list may be empty.
        self.awaited = Spool(folder)

    def __bool__(self) -> bool:
        return len(self._lists) > 0

    def add(self, friendships: pl.DataFrame) -> None:
        self.listed = True
        self._lists.append(friendships.group_by("user_id").agg("friend_id").with_columns(earlier=False))

    def add_awaited(self, lists: Iterable[pl.DataFrame]) -> None:
        """What earlier loads left in `awaited`."""
        for rows in lists:
            self._lists.append(rows.with_columns(earlier=True))

    def pair(self, users: pl.Series, more_may_come: bool) -> Spool:
        """Each pair of friends once, among the sorted `users`."""
        known, table = Numbering(users), Table.friendships
        pairs, distinct, unmet = Spool(self._folder), Spool(self._folder), Spool(self._folder)
        for lists in self._lists.drain():
            listed = lists.explode("friend_id")
            numbers = pl.DataFrame({name: known.of(listed[name]) for name in ("user_id", "friend_id")})
            met = numbers["user_id"].is_not_null() & numbers["friend_id"].is_not_null()
            self._summary.counts[table].read += int((met & listed["earlier"]).sum())
            self._summary.skip(table, "the friend has no record and no review", int((~met & ~listed["earlier"]).sum()))
            others = numbers.filter(met, pl.col("user_id") != pl.col("friend_id"))
            self._summary.skip(table, "names the same user twice", int(met.sum()) - others.height)
            pairs.append(others.select(pair=pl.min_horizontal(pl.all()) * len(users) + pl.max_horizontal(pl.all())))
            # A user who awaited friends gets a row even if all have come, to clear the stored list.
            waiting = listed.with_columns(friend_id=pl.when(~met & more_may_come).then("friend_id"))
            unmet.append(waiting.filter(pl.col("earlier") | pl.col("friend_id").is_not_null()).drop("earlier"))
        for rows in unmet.slices("user_id"):
            self.awaited.append(rows.group_by("user_id").agg(pl.col("friend_id").drop_nulls().unique().sort()))
        for part in pairs.slices("pair"):
            for chunk in part.sort("pair").unique(maintain_order=True).iter_slices(CHUNK_PAIRS):
                first, second = chunk["pair"] // len(users), chunk["pair"] % len(users)
                distinct.append(pl.DataFrame({"user_id": users[first], "friend_id": users[second]}))
        self._summary.skip(table, "the pair is listed from both sides", len(pairs) - len(distinct))
        return distinct
