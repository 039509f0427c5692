"""Item features that come from where visits are made."""

import numpy as np
from scipy.spatial.distance import cdist

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.pairs import BANDWIDTHS_KM, distance_kernels
from pers_graph.ranking.features.statistics import shrunk_means
from pers_graph.ranking.features.table import Features
from pers_graph.ranking.interactions import Interactions

CELL_KM = 0.4
CELL_NUMBERING = (1, 2**16, 2**32)  # turns a cell's three coordinates into one number
BUSIEST_CELLS = 512
PLACES_AT_ONCE = 2000
FLOOR = 1e-3  # stands in for no visits at all


def visit_density(catalog: Catalog, visits: Floats) -> Features:
    """How near each place is to where everyone goes: the yardstick for how near it is to one person."""
    density = np.zeros((len(BANDWIDTHS_KM), len(catalog)))
    located = np.flatnonzero(~np.isnan(catalog.xyz[:, 0]))
    located = located[np.argsort(catalog.regions[located], kind="stable")]
    by_region = np.split(located, np.flatnonzero(np.diff(catalog.regions[located])) + 1) if len(located) else []
    for places in by_region:
        centres, shares = _busiest_cells(catalog.xyz[places], visits[places] + FLOOR)
        for chunk in np.array_split(places, len(places) // PLACES_AT_ONCE + 1):
            squared = cdist(catalog.xyz[chunk], centres, "sqeuclidean").astype(np.float32)
            density[:, chunk] = distance_kernels(squared) @ shares
    return {
        f"distance: visit density {bandwidth}": np.log(row + FLOOR)
        for bandwidth, row in zip(BANDWIDTHS_KM, density, strict=True)
    }


def _busiest_cells(xyz: Floats, visits: Floats) -> tuple[Floats, Floats]:
    """The centres of the cells of a grid that hold the most visits, and their shares of all visits."""
    _, cells = np.unique(np.round(xyz / CELL_KM) @ CELL_NUMBERING, return_inverse=True)
    totals = np.bincount(cells, visits)
    centres = _weighted_sums(cells, visits, xyz) / totals[:, None]
    busiest = np.argsort(-totals, kind="stable")[:BUSIEST_CELLS]
    return centres[busiest], (totals[busiest] / totals.sum()).astype(np.float32)


def visitor_centroids(catalog: Catalog, past: Interactions, config: FeaturesConfig) -> tuple[Floats, Floats]:
    """Where each place's visitors otherwise go within its region, [places, 3], and how far they come, [places]."""
    past = past.take(~np.isnan(catalog.xyz[past.places, 0]))
    count, weights, here = len(catalog), config.time_decay(past.ages), catalog.xyz[past.places]
    # A stay is all of one person's visits in one region.
    _, stays = np.unique(past.users * count + catalog.regions[past.places], return_inverse=True)
    whole_stay = np.bincount(stays, weights)[stays]
    elsewhere = whole_stay - weights
    # From each visit to the centroid of the other visits of its stay.
    offsets = (_weighted_sums(stays, weights, here)[stays] - whole_stay[:, None] * here) / (elsewhere[:, None] + FLOOR)
    trust = weights * elsewhere / (elsewhere + 1)
    shifts = _weighted_sums(past.places, trust, offsets, count) / (np.bincount(past.places, trust, count)[:, None] + 1)
    travel = shrunk_means(past.places, np.log1p(np.square(offsets).sum(axis=1)), trust, count, shrinkage=2)
    return catalog.xyz + shifts, travel


def _weighted_sums(groups: Ints, weights: Floats, points: Floats, group_count: int = 0) -> Floats:
    """[groups, 3] from [rows, 3]."""
    return np.stack([np.bincount(groups, weights * axis, group_count) for axis in points.T], axis=1, dtype=np.float64)
