"""Compares a place with its neighbours of the same category, or of a wider one where those are too few."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from pers_graph.aspects.categories import Categories
from pers_graph.aspects.config import PeersConfig
from pers_graph.aspects.mentions import Array, aspect_grid, aspect_numbers
from pers_graph.aspects.places import YEARLY
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.geo import EARTH_RADIUS_KM, to_xyz

BLOCK = 256  # places compared at a time
YEARS_KEPT = 8  # The peers' opinions are counted for this many of the latest years that have any.
ALL_PLACES = -1  # in place of a category's number
PEER_YEARLY = ("peer_years", "peer_positive_by_year", "peer_negative_by_year")  # parallel lists


def _comparable_score(config: PeersConfig) -> pl.Expr:
    return pl.when(pl.col("reviewers") >= config.min_reviewers).then("score")


@dataclass(frozen=True)
class _Standing:
    """How some places compare, as [places, aspects] each."""

    category: Array
    peers: Array  # 0 where no comparison is made
    beaten: Array
    yearly: Array  # [places, aspects, 2 * years]: the sum of the peers' `Peers.yearly`


@dataclass(frozen=True)
class Peers:
    """Every place of a build, by its row number."""

    config: PeersConfig
    aspects: list[str]
    scores: Array  # [places, aspects]; NaN where too few people have a view
    years: list[int]
    yearly: Array  # [places, aspects, 2 * years]: people in favour in each year, then people against
    relevant: Array  # [places, aspects]; false where the aspect is foreign to all of a place's categories
    points: Array  # [places, 3] on the unit sphere; NaN without coordinates
    towns: Array  # [places]: a number for each source and city, which stands in for missing coordinates
    in_town: Array  # [places]; false where the city is unknown too, so that the peers are all of the source's
    categories: Categories
    category_names: list[str]
    members: Array  # [memberships] of places, by category
    starts: Array  # [categories + 1] into members

    @classmethod
    def fit(cls, places: pl.DataFrame, categories: Categories, described: pl.DataFrame, priors: CorpusPriors) -> Self:
        aspects, config = priors.names, priors.config.peers
        lat, lon = (places[name].cast(pl.Float64).to_numpy() for name in ("lat", "lon"))
        by_category = (
            places.select(pl.int_range(pl.len()).alias("place"), name=pl.col("categories").list.unique())
            .explode("name")
            .drop_nulls()
            .group_by("name")
            .agg(pl.col("place").sort(), size=pl.len())
            .sort("name")
        )
        groups = [group.to_numpy() for group in by_category["place"]]
        years, yearly = _yearly(described, places.height, aspects)
        return cls(
            config=config,
            aspects=aspects,
            scores=aspect_grid(described, _comparable_score(config), places.height, aspects),
            years=years,
            yearly=yearly,
            relevant=_relevant(described, places.height, groups, priors),
            points=to_xyz(lat, lon) / EARTH_RADIUS_KM,
            towns=places.select(pl.struct("source", "city").rank("dense")).to_series().to_numpy(),
            in_town=places["city"].is_not_null().to_numpy(),
            categories=categories,
            category_names=by_category["name"].to_list(),
            members=np.concatenate([np.empty(0, np.int64), *groups]),
            starts=np.cumsum([0, *by_category["size"]]),
        )

    def compare(self, described: pl.DataFrame) -> pl.DataFrame:
        """Add relevant, peer_category, peer_scope, peers, peers_mixed, beaten, percentile and PEER_YEARLY.

        A place that came after the build gets no comparison.
        """
        known = described["place"].to_numpy() < len(self.scores)
        place, aspect = np.where(known, described["place"].to_numpy(), 0), aspect_numbers(described, self.aspects)
        places, row = np.unique(place, return_inverse=True)
        own = np.full((len(places), len(self.aspects)), np.nan)
        own[row[known], aspect[known]] = described.select(_comparable_score(self.config)).to_series().to_numpy()[known]
        standing = self._standing(places, own)
        positive, negative = np.hsplit(standing.yearly[row, aspect], 2)
        unplaced_scope = np.where(self.in_town[place], "city", "source")
        comparison = pl.DataFrame(
            {
                "peer_category": pl.Series([*self.category_names, None]).gather(standing.category[row, aspect]),
                "peer_scope": np.where(
                    np.isnan(self.points[place, 0]), unplaced_scope, f"{self.config.radius_km:g} km"
                ),
                "peers": standing.peers[row, aspect] * known,
                "beaten": standing.beaten[row, aspect],
                "peer_years": [self.years] * len(place),
                "peer_positive_by_year": positive.tolist(),
                "peer_negative_by_year": negative.tolist(),
            },
            schema_overrides={"peer_category": pl.String} | dict.fromkeys(PEER_YEARLY, pl.List(pl.Int32)),
        ).with_columns(
            percentile=100 * pl.col("beaten") // pl.col("peers").clip(1),
            peers_mixed=pl.col("peer_category").is_in(list(self.categories.headings)).fill_null(False),
        )
        return described.with_columns(
            *comparison.select(pl.when(pl.col("peers") > 0).then(pl.all()).name.keep()),
            relevant=pl.Series(self.relevant[place, aspect] | ~known),
        )

    def _standing(self, places: Array, own: Array) -> _Standing:
        """Each score of `own` is compared in the first of its place's categories that has enough peers for it."""
        category, peers, beaten = np.zeros((3, *own.shape), np.int64)
        standing = _Standing(category, peers, beaten, np.zeros((*own.shape, self.yearly.shape[2]), np.int32))
        for number, members, rows in self._rounds(places):
            rows = rows[(~np.isnan(own[rows]) & (peers[rows] == 0)).any(axis=1)]
            members = members[~np.isnan(self.scores[members]).all(axis=1)]
            rows = rows[np.argsort(self.points[places[rows], 2])]
            for start in range(0, len(rows), BLOCK):
                block = rows[start : start + BLOCK]
                reachable, near = self._neighbours(places[block], members)
                for aspect, scores in enumerate(self.scores[reachable].T):
                    rivals, mine = near & ~np.isnan(scores), own[block, aspect]
                    counts = rivals.sum(axis=1)
                    settled = (counts >= self.config.min_peers) & ~np.isnan(mine) & (peers[block, aspect] == 0)
                    cells, rivals = (block[settled], aspect), rivals[settled]
                    category[cells], peers[cells] = number, counts[settled]
                    beaten[cells] = (rivals & (scores < mine[settled, None])).sum(axis=1)
                    standing.yearly[cells] = rivals.astype(np.float32) @ self.yearly[reachable, aspect]
        return standing

    def _rounds(self, places: Array) -> Iterator[tuple[int, Array, Array]]:
        """A category's number, its members, and the positions in `places` to try in it. Small ones come first."""
        numbers = {name: number for number, name in enumerate(self.category_names)}
        rows: dict[int, list[int]] = {}
        for row, place in enumerate(places.tolist()):
            for name in self.categories.widening(place):
                rows.setdefault(numbers[name], []).append(row)
        members = {number: self.members[self.starts[number] : self.starts[number + 1]] for number in rows}
        for number in sorted(rows, key=lambda each: len(members[each])):
            if len(members[number]) >= self.config.min_peers:
                yield number, members[number], np.array(rows[number])
        yield ALL_PLACES, np.arange(len(self.scores)), np.arange(len(places))

    def _neighbours(self, block: Array, members: Array) -> tuple[Array, Array]:
        """The members that may be within reach, and [block, those]: whether each is, and is another place."""
        reach = self.config.radius_km / EARTH_RADIUS_KM
        heights = self.points[block, 2]
        unplaced = np.isnan(heights)
        if not unplaced.any():  # A block comes in order of latitude, so most members are out of reach.
            height = self.points[members, 2]
            members = members[(height >= heights[0] - reach) & (height <= heights[-1] + reach)]
        near = self.points[block] @ self.points[members].T >= np.cos(reach)
        near[unplaced] = self.towns[block[unplaced], None] == self.towns[members]
        return members, near & (block[:, None] != members)


def _relevant(described: pl.DataFrame, places: int, groups: list[Array], priors: CorpusPriors) -> Array:
    """An aspect is relevant where one of the place's categories speaks of it often enough, or it has no category."""
    said = np.nan_to_num(aspect_grid(described, pl.col("reviewers"), places, priors.names))
    least_shares = priors.config.claims.min_category_lift * said.sum(axis=0) / max(said.sum(), 1)
    relevant, categorised = np.zeros(said.shape, bool), np.zeros(places, bool)
    for group in groups:
        counts = said[group].sum(axis=0)
        relevant[group] |= counts >= least_shares * counts.sum()
        categorised[group] = True
    return relevant | ~categorised[:, None]


def _yearly(described: pl.DataFrame, places: int, aspects: list[str]) -> tuple[list[int], Array]:
    rows = described.select("place", "aspect", *YEARLY).drop_nulls().explode(YEARLY)
    years = rows["years"].unique().sort().tail(YEARS_KEPT).to_list()
    rows = rows.filter(pl.col("years").is_in(years))
    yearly = np.zeros((places, len(aspects), 2 * len(years)), np.float32)
    place, aspect, year = rows["place"].to_numpy(), aspect_numbers(rows, aspects), np.searchsorted(years, rows["years"])
    yearly[place, aspect, year] = rows["positive_by_year"].to_numpy()
    yearly[place, aspect, len(years) + year] = rows["negative_by_year"].to_numpy()
    return years, yearly
