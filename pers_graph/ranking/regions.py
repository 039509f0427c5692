"""Groups places into regions: areas within which a person might go anywhere."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from pers_graph.ranking.data import Floats, Ints

CELL_KM = 5.0
GAP_KM = 25.0  # this much empty land parts two regions


def find_regions(places: pl.DataFrame, xyz: Floats) -> Ints:
    """A place with no coordinates joins the others of its source and city, or forms a region with them."""
    located = ~np.isnan(xyz[:, 0])
    regions = np.full(len(places), -1)
    regions[located] = _connected(xyz[located])
    town = pl.struct("source", "state", pl.col("city").str.strip_chars().str.to_lowercase())
    table = places.select(town=town.rank("dense").cast(pl.Int64), region=pl.Series(regions).replace(-1, None))
    usual = pl.col("region").drop_nulls().mode().min().over("town")
    filled = table.select(pl.coalesce("region", usual, pl.col("town") + len(places))).to_series()
    return np.unique(filled.to_numpy(), return_inverse=True)[1].astype(np.int32)


def _connected(xyz: Floats) -> Ints:
    cells, cell_of = np.unique(np.round(xyz / CELL_KM) * CELL_KM, axis=0, return_inverse=True)
    pairs = KDTree(cells).query_pairs(GAP_KM, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(len(cells), len(cells)))
    return connected_components(links, directed=False)[1][cell_of]
