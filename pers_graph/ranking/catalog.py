"""What is known of each place whatever the date."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.data import Flags, Floats, Ints, Point

EARTH_KM = 6371.0


@dataclass(frozen=True)
class Catalog:
    """Arrays are [places] unless marked."""

    ids: list[str]
    aspects: list[str]
    city_names: list[str]  # case-folded, as are the category names
    category_names: list[str]  # commonest first
    cities: Ints  # -1: none
    regions: Ints
    chains: Ints  # places of one name share a number
    open: Flags
    price: Floats  # standardised within the source; 0 if unknown
    checkins: Floats
    xyz: Floats  # [places, 3] km from the Earth's centre; NaN if unknown
    last_days: Floats  # the day on which the reviews of the place's region end
    category_starts: Ints  # [categories + 1], where each category's run starts in `category_places`
    category_places: Ints
    tags: Ints  # [places, width] each place's most telling categories, padded with len(category_names)
    tag_weights: Floats  # [places, width] rows of unit length, 0 for padding
    words: Ints  # [places, width] likewise, the most telling words of the name
    word_weights: Floats
    vocabulary: int  # how many words there are

    def __len__(self) -> int:
        return len(self.regions)

    def squared_km(self, origin: Floats) -> Floats:
        """[places] squared straight-line distances. All places lie on the sphere, so one product gives them."""
        squared: Floats = self.xyz @ (-2 * origin) + (EARTH_KM**2 + origin @ origin)
        return squared

    def within(self, radius_km: float, origin: Floats) -> Flags:
        chord = 2 * EARTH_KM * np.sin(min(radius_km / EARTH_KM, np.pi) / 2)
        return self.squared_km(origin) <= float(chord) ** 2 + 1e-7

    def in_category(self, category: int) -> Ints:
        return self.category_places[self.category_starts[category] : self.category_starts[category + 1]]


def to_xyz(lat: Floats | float, lon: Floats | float) -> Floats:
    """Points in space, [..., 3], so that distance is a subtraction, also across the date line."""
    north, east = np.radians(lat), np.radians(lon)
    xyz: Floats = np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)
    return xyz * EARTH_KM


def locate(point: Point | None) -> Floats | None:
    return None if point is None else to_xyz(*point)


def squared_km(xyz: Floats, origin: Floats) -> Floats:
    """Squared straight-line distances from each row of `xyz`."""
    offset = xyz - origin
    squared: Floats = np.einsum("ij,ij->i", offset, offset)
    return squared


def surface_km(xyz: Floats, origin: Floats) -> Floats:
    return 2 * EARTH_KM * np.arcsin(np.minimum(np.sqrt(squared_km(xyz, origin)) / (2 * EARTH_KM), 1))
