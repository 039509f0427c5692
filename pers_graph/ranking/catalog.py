"""What is known of each place whatever the date."""

from dataclasses import dataclass

from pydantic import Field

from pers_graph.config import Section
from pers_graph.geo import EARTH_RADIUS_KM, Point, chord_km, to_xyz
from pers_graph.ranking.arrays import Flags, Floats, Ints

ROUNDING_SQUARED_KM = 1e-7  # what `squared_km` may be out by


class RegionsConfig(Section):
    """A region is an area within which a person might go anywhere. A list stays in one region."""

    gap_km: float = Field(default=25.0, ge=5, le=500)
    """This much land with no place on it parts two regions."""
    fewest_places: int = Field(default=20, ge=1)
    """A smaller group of places joins the nearest region, if that is within `outskirts_km`."""
    outskirts_km: float = Field(default=60.0, gt=0)
    """How far from a region its outlying places may be."""


@dataclass(frozen=True)
class Labels:
    """The few rarest labels of each place, as a sparse matrix with rows of one width."""

    numbers: Ints  # [places, width], padded with `count`
    weights: Floats  # [places, width] higher for a rarer label, and 0 for padding
    count: int  # how many labels there are


@dataclass(frozen=True)
class Catalog:
    """Arrays are [places] unless marked."""

    ids: list[str]
    aspects: list[str]
    city_keys: list[str]  # as `match_key` spells them
    category_keys: list[str]  # likewise, commonest first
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
    categories: Labels
    name_words: Labels

    def __len__(self) -> int:
        return len(self.regions)

    def squared_km(self, origin: Floats) -> Floats:
        """[places] squared straight-line distances. All places lie on the sphere, so one product gives them."""
        squared: Floats = self.xyz @ (-2 * origin) + (EARTH_RADIUS_KM**2 + origin @ origin)
        return squared

    def within(self, radius_km: float, origin: Floats) -> Flags:
        return self.squared_km(origin) <= chord_km(radius_km) ** 2 + ROUNDING_SQUARED_KM

    def in_category(self, category: int) -> Ints:
        return self.category_places[self.category_starts[category] : self.category_starts[category + 1]]


def locate(point: Point | None) -> Floats | None:
    return None if point is None else to_xyz(*point)
