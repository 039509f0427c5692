"""Groups places into regions: areas within which a person might go anywhere."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from pers_graph.ranking.data import Floats, Ints

CELL_KM = 5.0
GAP_KM = 25.0  # this much empty land parts two regions
HAMLET = 20  # fewer places than this make too short a list
OUTSKIRTS_KM = 60.0


def find_regions(places: pl.DataFrame, xyz: Floats) -> Ints:
    """A place with no coordinates, or with stray ones, joins the others of its source and city."""
    located = ~np.isnan(xyz[:, 0])
    regions = np.full(len(places), -1)
    regions[located] = _with_outskirts(_connected(xyz[located]), xyz[located])
    town = pl.struct("source", "state", pl.col("city").str.strip_chars().str.to_lowercase()).rank("dense")
    table = places.select("city", town=town.cast(pl.Int64), region=pl.Series(regions).replace(-1, None))
    region = pl.col("region")
    table = table.with_columns(large=pl.when(pl.len().over("region") >= HAMLET).then(region))
    filled = pl.coalesce(
        "large",
        pl.when(pl.col("city").is_not_null()).then(_commonest_in_town("large")),
        region,
        _commonest_in_town("region"),
        pl.col("town") + len(places),
    )
    return np.unique(table.select(filled).to_series().to_numpy(), return_inverse=True)[1].astype(np.int32)


def _commonest_in_town(column: str) -> pl.Expr:
    return pl.col(column).drop_nulls().mode().min().over("town")


def _with_outskirts(regions: Ints, xyz: Floats) -> Ints:
    small = np.bincount(regions)[regions] < HAMLET
    distances, nearest = KDTree(xyz[~small]).query(xyz[small], distance_upper_bound=OUTSKIRTS_KM)
    close = np.isfinite(distances)
    regions[np.flatnonzero(small)[close]] = regions[~small][np.asarray(nearest)[close]]
    return regions


def _connected(xyz: Floats) -> Ints:
    cells, cell_of = np.unique(np.round(xyz / CELL_KM) * CELL_KM, axis=0, return_inverse=True)
    pairs = KDTree(cells).query_pairs(GAP_KM, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(len(cells), len(cells)))
    return connected_components(links, directed=False)[1][cell_of]
