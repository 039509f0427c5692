"""Compares a place with others like it: those of its most specific category that has enough of them nearby."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from pers_graph.aspects.config import PeersConfig
from pers_graph.aspects.mentions import Array, aspect_grid, aspect_numbers
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.geo import EARTH_RADIUS_KM, to_xyz

BLOCK = 256  # places compared at a time
ANY_CATEGORY = -1


def _comparable_score(config: PeersConfig) -> pl.Expr:
    return pl.when(pl.col("reviewers") >= config.min_reviewers).then("score")


@dataclass(frozen=True)
class Peers:
    """Every place of a build, by its row number."""

    config: PeersConfig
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
    def fit(cls, places: pl.DataFrame, described: pl.DataFrame, priors: CorpusPriors) -> Self:
        aspects, config = priors.names, priors.config.peers
        lat, lon = (places[name].cast(pl.Float64).to_numpy() for name in ("lat", "lon"))
        by_category = (
            places.select(pl.int_range(pl.len()).alias("place"), name=pl.col("categories").list.unique())
            .explode("name")
            .drop_nulls()
            .group_by("name")
            .agg(pl.col("place").sort(), size=pl.len())
            .sort("size", "name")
        )
        groups = [group.to_numpy() for group in by_category["place"]]
        said = np.nan_to_num(aspect_grid(described, pl.col("positive") + pl.col("negative"), places.height, aspects))
        usual = said.sum(0) / max(said.sum(), 1)
        relevant = np.repeat((places["categories"].list.len().fill_null(0) == 0).to_numpy()[:, None], len(aspects), 1)
        for group in groups:
            counts = said[group].sum(0)
            relevant[group] |= counts >= priors.config.claims.min_category_lift * usual * counts.sum()
        return cls(
            config=config,
            aspects=np.array(aspects, dtype=str),
            scores=aspect_grid(described, _comparable_score(config), places.height, aspects),
            relevant=relevant,
            points=to_xyz(lat, lon) / EARTH_RADIUS_KM,
            towns=places.select(pl.struct("source", "city").rank("dense")).to_series().to_numpy(),
            in_town=places["city"].is_not_null().to_numpy(),
            categories=np.array(by_category["name"].to_list(), dtype=str),
            members=np.concatenate([np.empty(0, np.int64), *groups]),
            starts=np.cumsum([0, *by_category["size"]]),
        )

    def compare(self, described: pl.DataFrame) -> pl.DataFrame:
        """Add relevant, peer_category, peer_scope, peers, beaten and percentile. Newer places get no comparison."""
        count, aspects = len(self.scores), self.aspects.tolist()
        own = aspect_grid(described.filter(pl.col("place") < count), _comparable_score(self.config), count, aspects)
        waiting = ~np.isnan(own)
        found = np.zeros((3, *own.shape), np.int64)  # category, peers, beaten
        for category, members in self._sets(waiting.sum(1) > 0):
            rows = members[waiting[members].any(1)]
            members = members[~np.isnan(self.scores[members]).all(1)]
            rows = rows[np.argsort(self.points[rows, 2])]
            for block in np.split(rows, range(BLOCK, len(rows), BLOCK)):
                peers, beaten = self._count(block, own[block], members)
                row, aspect = np.nonzero(waiting[block] & (peers >= self.config.min_peers))
                found[0, block[row], aspect] = category
                found[1:, block[row], aspect] = peers[row, aspect], beaten[row, aspect]
                waiting[block[row], aspect] = False
        known = described["place"].to_numpy() < count
        place = np.where(known, described["place"].to_numpy(), 0)
        aspect = aspect_numbers(described, aspects)
        category, peers, beaten = found[:, place, aspect] * known
        names = pl.Series([*self.categories.tolist(), None], dtype=pl.String)
        nearby = f"{self.config.radius_km:g} km"
        scope = np.where(np.isnan(self.points[place, 0]), np.where(self.in_town[place], "city", "source"), nearby)
        comparison = pl.DataFrame(
            {"peer_category": names.gather(category), "peer_scope": scope, "peers": peers, "beaten": beaten}
        ).with_columns(percentile=100 * pl.col("beaten") // pl.col("peers").clip(1))
        return described.with_columns(
            *comparison.select(pl.when(pl.col("peers") > 0).then(pl.all()).name.keep()),
            relevant=pl.Series(self.relevant[place, aspect] | ~known),
        )

    def _sets(self, wanted: Array) -> Iterator[tuple[int, Array]]:
        """Each large enough category that holds a wanted place, most specific first; then all places."""
        for category in np.unique(np.searchsorted(self.starts, np.flatnonzero(wanted[self.members]), "right") - 1):
            members = self.members[self.starts[category] : self.starts[category + 1]]
            if len(members) >= self.config.min_peers:
                yield category, members
        yield ANY_CATEGORY, np.arange(len(self.scores))

    def _count(self, block: Array, own: Array, members: Array) -> tuple[Array, Array]:
        """[block, aspects] each: how many other members are near and comparable, and how many score lower."""
        reach = self.config.radius_km / EARTH_RADIUS_KM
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
