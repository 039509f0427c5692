"""Compares a place with others like it: those of its most specific category that has enough of them nearby."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from pers_graph.explain.norms import Array
from pers_graph.explain.tallies import columns_of

NEARBY_KM = 10
NEARBY = f"{NEARBY_KM} km"
EARTH_KM = 6378.14  # as Neo4j's point.distance has it, so that a query can recompute any comparison
FEWEST_PEERS = 20
FEWEST_REVIEWERS = 5  # who must have a view of the aspect before a place is compared, or compared with
RAREST_IN_CATEGORY = 1 / 3  # of the usual share of mentions; below it the aspect is foreign to the category
BLOCK = 256
ANY_CATEGORY = -1


def _grid(rows: pl.DataFrame, value: pl.Expr, places: int, aspects: Sequence[str]) -> Array:
    grid = np.full((places, len(aspects)), np.nan)
    grid[rows["place"].to_numpy(), columns_of(rows, aspects)] = rows.select(value).to_series().to_numpy()
    return grid


_comparable_score = pl.when(pl.col("reviewers") >= FEWEST_REVIEWERS).then("score")


@dataclass(frozen=True)
class Peers:
    """Every place of a build, by its row number."""

    aspects: Array  # [aspects] names
    scores: Array  # [places, aspects]; NaN where too few people have a view
    relevant: Array  # [places, aspects]; false where the aspect is foreign to all of a place's categories
    points: Array  # [places, 3] on the unit sphere; NaN without coordinates
    towns: Array  # [places]: a number for each source and city, which stands in for missing coordinates
    in_town: Array  # [places]; false where the city is unknown too, so that the peers are all of the source's
    categories: Array  # [categories] names, rarest first
    members: Array  # [memberships] of places, by category
    starts: Array  # [categories + 1] into members

    @classmethod
    def fit(cls, places: pl.DataFrame, weighed: pl.DataFrame, aspects: Sequence[str]) -> Self:
        lat, lon = (np.radians(places[name].cast(pl.Float64).to_numpy()) for name in ("lat", "lon"))
        by_category = (
            places.select(pl.int_range(pl.len()).alias("place"), name=pl.col("categories").list.unique())
            .explode("name")
            .drop_nulls()
            .group_by("name")
            .agg(pl.col("place").sort(), size=pl.len())
            .sort("size", "name")
        )
        groups = [group.to_numpy() for group in by_category["place"]]
        said = np.nan_to_num(_grid(weighed, pl.col("positive") + pl.col("negative"), places.height, aspects))
        usual = said.sum(0) / max(said.sum(), 1)
        relevant = np.repeat((places["categories"].list.len().fill_null(0) == 0).to_numpy()[:, None], len(aspects), 1)
        for group in groups:
            counts = said[group].sum(0)
            relevant[group] |= counts >= RAREST_IN_CATEGORY * usual * counts.sum()
        return cls(
            aspects=np.array(aspects, dtype=str),
            scores=_grid(weighed, _comparable_score, places.height, aspects),
            relevant=relevant,
            points=np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]),
            towns=places.select(pl.struct("source", "city").rank("dense")).to_series().to_numpy(),
            in_town=places["city"].is_not_null().to_numpy(),
            categories=np.array(by_category["name"].to_list(), dtype=str),
            members=np.concatenate([np.empty(0, np.int64), *groups]),
            starts=np.cumsum([0, *by_category["size"]]),
        )

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"peer_{field.name}.npy", getattr(self, field.name))

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(*(np.asarray(np.load(folder / f"peer_{field.name}.npy", mmap_mode="r")) for field in fields(cls)))

    def compare(self, weighed: pl.DataFrame) -> pl.DataFrame:
        """Add relevant, peer_category, peer_scope, peers, beaten and percentile. Newer places get no comparison."""
        count, aspects = len(self.scores), self.aspects.tolist()
        own = _grid(weighed.filter(pl.col("place") < count), _comparable_score, count, aspects)
        waiting = ~np.isnan(own)
        found = np.zeros((3, *own.shape), np.int64)  # category, peers, beaten
        for category, members in self._sets(waiting.sum(1) > 0):
            rows = members[waiting[members].any(1)]
            members = members[~np.isnan(self.scores[members]).all(1)]
            rows = rows[np.argsort(self.points[rows, 2])]
            for block in np.split(rows, range(BLOCK, len(rows), BLOCK)):
                peers, beaten = self._count(block, own[block], members)
                row, aspect = np.nonzero(waiting[block] & (peers >= FEWEST_PEERS))
                found[0, block[row], aspect] = category
                found[1:, block[row], aspect] = peers[row, aspect], beaten[row, aspect]
                waiting[block[row], aspect] = False
        known = weighed["place"].to_numpy() < count
        place = np.where(known, weighed["place"].to_numpy(), 0)
        aspect = columns_of(weighed, aspects)
        category, peers, beaten = found[:, place, aspect] * known
        names = pl.Series([*self.categories.tolist(), None], dtype=pl.String)
        scope = np.where(np.isnan(self.points[place, 0]), np.where(self.in_town[place], "city", "source"), NEARBY)
        comparison = pl.DataFrame(
            {"peer_category": names.gather(category), "peer_scope": scope, "peers": peers, "beaten": beaten}
        ).with_columns(percentile=100 * pl.col("beaten") // pl.col("peers").clip(1))
        return weighed.with_columns(
            *comparison.select(pl.when(pl.col("peers") > 0).then(pl.all()).name.keep()),
            relevant=pl.Series(self.relevant[place, aspect] | ~known),
        )

    def _sets(self, wanted: Array) -> Iterator[tuple[int, Array]]:
        """Each large enough category that holds a wanted place, most specific first; then all places."""
        for category in np.unique(np.searchsorted(self.starts, np.flatnonzero(wanted[self.members]), "right") - 1):
            members = self.members[self.starts[category] : self.starts[category + 1]]
            if len(members) >= FEWEST_PEERS:
                yield category, members
        yield ANY_CATEGORY, np.arange(len(self.scores))

    def _count(self, block: Array, own: Array, members: Array) -> tuple[Array, Array]:
        """[block, aspects] each: how many other members are near and comparable, and how many score lower."""
        reach = NEARBY_KM / EARTH_KM
        heights = self.points[block, 2]
        unplaced = np.isnan(heights)
        if len(block) and not unplaced.any():  # Rows come in order of latitude, so most members are out of reach.
            height = self.points[members, 2]
            members = members[(height >= heights[0] - reach) & (height <= heights[-1] + reach)]
        near = self.points[block] @ self.points[members].T >= np.cos(reach)
        near[unplaced] = self.towns[block[unplaced], None] == self.towns[members]
        near &= block[:, None] != members
        theirs = self.scores[members].T.copy()
        peers = [np.count_nonzero(near & ~np.isnan(scores), axis=1) for scores in theirs]
        beaten = [
            np.count_nonzero(near & (scores < mine[:, None]), axis=1)
            for scores, mine in zip(theirs, own.T, strict=True)
        ]
        return np.column_stack(peers), np.column_stack(beaten)
