"""The options of a list and of a search: their defaults, limits and meanings, for every interface.

The HTTP API parses requests into these structs and describes them from their annotations.
"""

import datetime as dt
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, TypedDict, get_args

from msgspec import Meta, Struct, field

from pers_graph.errors import BadInput
from pers_graph.hours import local_time
from pers_graph.limits import LONGEST_NAME, RANGES, check_coordinates, check_length, check_range

DEFAULT_LENGTH = 10
DEFAULT_FOUND = 20  # results of a search
LONGEST_LIST = 1000
PER_GROUP_DEPTH = 100
LARGEST_GROUP = 200  # users
LONGEST_WISH = 200  # characters

Explain = Literal["core", "rank", "dense", "none"]
Length = Annotated[int, Meta(ge=1, le=LONGEST_LIST, description="How many places.")]
Offset = Annotated[int, Meta(ge=0, lt=LONGEST_LIST, description="How many places to skip.")]
Latitude = Annotated[float, Meta(ge=-90, le=90, description="Degrees north. Goes with lon.")]
Longitude = Annotated[float, Meta(ge=-180, le=180, description="Degrees east. Goes with lat.")]
City = Annotated[str, Meta(description="Only places in this city.")]
Want = Annotated[str, Meta(description="A wish in plain words, such as: quiet sushi for a date.")]
Price = Annotated[int, Meta(ge=RANGES["price"][0], le=RANGES["price"][1])]
Stars = Annotated[float, Meta(ge=RANGES["stars"][0], le=RANGES["stars"][1])]
PerGroup = Annotated[
    int, Meta(ge=1, le=PER_GROUP_DEPTH, description=f"Fill each group with this many of the top {PER_GROUP_DEPTH}.")
]

if TYPE_CHECKING:  # Python may pass a datetime too, but msgspec cannot parse into a union of the two.
    OpenAt = dt.datetime | str
else:
    OpenAt = Annotated[str, Meta(description="Only places open at this local time, such as 2027-01-08T19:30.")]


def check_page(n: int, offset: int = 0) -> None:
    if n < 1 or offset < 0 or n + offset > LONGEST_LIST:
        raise BadInput(f"n must be 1 or more, offset 0 or more, and their sum at most {LONGEST_LIST}.")


def check_point(lat: float | None, lon: float | None, radius_km: float | None = None) -> None:
    check_coordinates(lat, lon)
    if radius_km is not None and not 0 < radius_km < math.inf:
        raise BadInput("radius_km must be a number above 0.")


class PlaceFilters(Struct, kw_only=True, forbid_unknown_fields=True):
    """The filters that lists and searches share."""

    open_at: OpenAt | None = None
    unknown_hours: Annotated[bool, Meta(description="With open_at, also take places whose hours are unknown.")] = False
    max_price: Annotated[Price, Meta(description="The highest price level, from 1 ($) to 4 ($$$$).")] | None = None
    min_stars: Annotated[Stars, Meta(description="The fewest stars.")] | None = None
    attribute: Annotated[
        Sequence[str], Meta(description="Only places with all of these, such as OutdoorSeating or WiFi=free.")
    ] = ()
    not_category: Annotated[Sequence[str], Meta(description="Leave out places of these categories.")] = ()

    def __post_init__(self) -> None:
        if self.open_at is not None:
            local_time(self.open_at)
        elif self.unknown_hours:
            raise BadInput("unknown_hours needs open_at.")
        check_range("price", self.max_price)
        check_range("stars", self.min_stars)
        if isinstance(self.attribute, str) or isinstance(self.not_category, str):
            raise BadInput("attribute and not_category each take a list, not one string.")

    @property
    def needs_details(self) -> bool:
        """Whether they go by hours or attributes."""
        return self.open_at is not None or bool(self.attribute)

    @property
    def filters_places(self) -> bool:
        return self.needs_details or bool(self.not_category) or (self.max_price, self.min_stars) != (None, None)


class FilterKeywords(TypedDict, total=False):
    """The fields of PlaceFilters."""

    open_at: dt.datetime | str | None
    unknown_hours: bool
    max_price: int | None
    min_stars: float | None
    attribute: Sequence[str]
    not_category: Sequence[str]


class ListOptions(PlaceFilters, kw_only=True):
    want: Want | None = None
    n: Length = DEFAULT_LENGTH
    offset: Offset = 0
    explain: Annotated[Explain, Meta(description="How to group the list.")] = "core"
    per_group: PerGroup | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    radius_km: Annotated[float, Meta(gt=0, description="Around lat and lon, or else around the user.")] | None = None
    city: City | None = None
    categories: Annotated[Sequence[str], Meta(description="Only places of any of these categories.")] = field(
        default=(), name="category"
    )
    aspect: Annotated[str, Meta(description="Only places that stand out for this aspect.")] | None = None
    among: Annotated[Sequence[str], Meta(description="Choose from these place ids.")] | None = None
    exclude: Annotated[Sequence[str], Meta(description="Leave these place ids out.")] = ()
    revisit: Annotated[bool, Meta(description="Let places return that were visited and liked.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_page(self.n, self.offset)
        check_length("want", self.want, LONGEST_WISH)
        if self.want is not None and not self.want.strip():  # An empty search box asks for nothing.
            self.want = None
        if self.explain not in get_args(Explain):
            raise BadInput(f"explain must be one of {', '.join(get_args(Explain))}.")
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
        filters = (self.want, self.lat, self.radius_km, self.city, self.aspect, self.among)
        unfiltered = all(value is None for value in filters) and not self.categories and not self.exclude
        return unfiltered and not self.filters_places and not self.revisit and self.window.stop <= DEFAULT_LENGTH


class ListKeywords(FilterKeywords, total=False):
    """The fields of ListOptions, in the form from which an editor completes a call."""

    want: str | None
    n: int
    offset: int
    explain: Explain
    per_group: int | None
    lat: float | None
    lon: float | None
    radius_km: float | None
    city: str | None
    categories: Sequence[str]
    aspect: str | None
    among: Sequence[str] | None
    exclude: Sequence[str]
    revisit: bool


class SearchOptions(PlaceFilters, kw_only=True):
    name: Annotated[str, Meta(description="Some of the name. Case, accents and small slips do not matter.")] | None = (
        None
    )
    aspect: Annotated[str, Meta(description="Only places praised for this aspect, best first.")] | None = None
    category: Annotated[str, Meta(description="Only places of this category.")] | None = None
    city: City | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    radius_km: Annotated[float, Meta(gt=0, description="Around lat and lon.")] | None = None
    closed: Annotated[bool, Meta(description="Include closed places.")] = False
    n: Length = DEFAULT_FOUND
    offset: Offset = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_length("name", self.name, LONGEST_NAME)
        check_page(self.n, self.offset)
        check_point(self.lat, self.lon, self.radius_km)
        if self.radius_km is not None and self.lat is None:
            raise BadInput("radius_km needs lat and lon.")


class SearchKeywords(FilterKeywords, total=False):
    """The fields of SearchOptions after `name`, in the form from which an editor completes a call."""

    aspect: str | None
    category: str | None
    city: str | None
    lat: float | None
    lon: float | None
    radius_km: float | None
    closed: bool
    n: int
    offset: int
