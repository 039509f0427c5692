"""Groups places into regions: areas within which a person might go anywhere."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.catalog import RegionsConfig

CELL_KM = 5.0  # places are linked by the cells of a grid, of which there are far fewer


def find_regions(places: pl.DataFrame, xyz: Floats, config: RegionsConfig) -> Ints:
    """A place with no coordinates, or with stray ones, joins the others of its source and city."""
    located = ~np.isnan(xyz[:, 0])
    regions = np.full(len(places), -1)
    regions[located] = _with_outskirts(_connected(xyz[located], config.gap_km), xyz[located], config)
    town = pl.struct("source", "state", "city").rank("dense")
    table = places.select("city", town=town.cast(pl.Int64), region=pl.Series(regions).replace(-1, None))
    region = pl.col("region")
    table = table.with_columns(large=pl.when(pl.len().over("region") >= config.fewest_places).then(region))
    filled = pl.coalesce(
        "large",  # its own region, if that is large enough
        pl.when(pl.col("city").is_not_null()).then(_commonest_in_town("large")),
        region,
        _commonest_in_town("region"),
        pl.col("town") + len(places),  # a region for a town with no coordinates at all
    )
    return np.unique(table.select(filled).to_series().to_numpy(), return_inverse=True)[1].astype(np.int32)


def _commonest_in_town(column: str) -> pl.Expr:
    return pl.col(column).drop_nulls().mode().min().over("town")


def _with_outskirts(regions: Ints, xyz: Floats, config: RegionsConfig) -> Ints:
    small = np.bincount(regions)[regions] < config.fewest_places
    distances, nearest = KDTree(xyz[~small]).query(xyz[small], distance_upper_bound=config.outskirts_km)
    close = np.isfinite(distances)
    regions[np.flatnonzero(small)[close]] = regions[~small][np.asarray(nearest)[close]]
    return regions


def _connected(xyz: Floats, gap_km: float) -> Ints:
    cells, cell_of = np.unique(np.round(xyz / CELL_KM) * CELL_KM, axis=0, return_inverse=True)
    pairs = KDTree(cells).query_pairs(gap_km, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(len(cells), len(cells)))
    return connected_components(links, directed=False)[1][cell_of]
