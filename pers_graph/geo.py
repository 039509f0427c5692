"""Points on the Earth, and the distances between them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS_KM = 6378.14  # as Neo4j's point.distance has it, so that a query gives the same distances

Point = tuple[float, float]  # latitude, longitude
_Floats = NDArray[np.floating[Any]]


def to_xyz(lat: _Floats | float, lon: _Floats | float) -> _Floats:
    """[..., 3] km from the Earth's centre. Distance is then a subtraction, also across the date line."""
    north, east = np.radians(lat), np.radians(lon)
    xyz: _Floats = np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)
    return xyz * EARTH_RADIUS_KM


def squared_km(xyz: _Floats, origin: _Floats) -> _Floats:
    """The squared straight-line distance from each row of `xyz` to `origin`."""
    offset = xyz - origin
    squared: _Floats = np.einsum("ij,ij->i", offset, offset)
    return squared


def surface_km(xyz: _Floats, origin: _Floats) -> _Floats:
    """The distance along the ground from each row of `xyz` to `origin`."""
    diameter = 2 * EARTH_RADIUS_KM
    return diameter * np.arcsin(np.minimum(np.sqrt(squared_km(xyz, origin)) / diameter, 1))


def chord_km(along_surface_km: float) -> float:
    """The straight-line distance between two points that lie this far apart along the ground."""
    angle = min(along_surface_km / EARTH_RADIUS_KM, np.pi)
    return float(2 * EARTH_RADIUS_KM * np.sin(angle / 2))
