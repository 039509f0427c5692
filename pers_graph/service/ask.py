"""The arguments of a list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pers_graph.errors import BadInput

DEFAULT_LENGTH = 10
LONGEST_LIST = 1000
PER_GROUP_DEPTH = 100
EXPLAIN = ("core", "rank", "dense", "none")


def check_point(lat: float | None, lon: float | None, radius_km: float | None = None) -> None:
    if (lat is None) != (lon is None):
        raise BadInput("Give both lat and lon, or neither.")
    if lat is not None and lon is not None and not (abs(lat) <= 90 and abs(lon) <= 180):
        raise BadInput("lat must be from -90 to 90, and lon from -180 to 180.")
    if radius_km is not None and not 0 < radius_km < math.inf:
        raise BadInput("radius_km must be a number above 0.")


@dataclass(frozen=True, kw_only=True)
class Ask:
    n: int = DEFAULT_LENGTH
    offset: int = 0
    explain: str = "core"
    per_group: int | None = None  # fill each group with this many of the top 100, in place of n and offset
    lat: float | None = None
    lon: float | None = None
    radius_km: float | None = None  # around lat and lon, or else around where the user is
    city: str | None = None
    categories: Sequence[str] = ()  # any of these
    aspect: str | None = None  # only places that stand out for it
    among: Sequence[str] | None = None  # place ids to choose from
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.n < 1 or self.offset < 0 or self.n + self.offset > LONGEST_LIST:
            raise BadInput(f"n must be 1 or more, offset 0 or more, and their sum at most {LONGEST_LIST}.")
        if self.explain not in EXPLAIN:
            raise BadInput(f"explain must be one of {', '.join(EXPLAIN)}.")
        if self.per_group is not None and (not 1 <= self.per_group <= PER_GROUP_DEPTH or self.explain == "none"):
            raise BadInput(f"per_group must be from 1 to {PER_GROUP_DEPTH}, and needs an explain method.")
        if any(isinstance(values, str) for values in (self.categories, self.among, self.exclude)):
            raise BadInput("categories, among and exclude each take a list, not one string.")
        check_point(self.lat, self.lon, self.radius_km)

    @property
    def window(self) -> slice:
        """Which ranks are explained."""
        return slice(0, PER_GROUP_DEPTH) if self.per_group else slice(self.offset, self.offset + self.n)

    @property
    def within_stored_list(self) -> bool:
        filters = (self.lat, self.radius_km, self.city, self.aspect, self.among)
        unfiltered = all(value is None for value in filters) and not self.categories and not self.exclude
        return unfiltered and self.window.stop <= DEFAULT_LENGTH
