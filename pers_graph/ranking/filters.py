"""Which places a list may hold, and in which region it is ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.geo import Point, squared_km
from pers_graph.names import match_key
from pers_graph.ranking.arrays import Flags, Floats, Ints, no_places
from pers_graph.ranking.catalog import Catalog, locate
from pers_graph.ranking.history import History

ANYWHERE = -1
STAY_DAYS = 30  # the half-life of a review as a sign of where its author is
TRIP_KM = 50  # Someone farther than this from every place of a city is planning a trip there.
LONG_AGO = -1e6  # the day of an undated review, when dated ones tell where its author is


@dataclass(frozen=True)
class Filters:
    """What a list may hold. A place must pass every filter that is given."""

    near: Point | None = None
    radius_km: float | None = None  # around `near`, or else around where the user is
    city: str | None = None
    categories: Sequence[str] = ()  # any of these
    among: Ints | None = None
    exclude: Ints = field(default_factory=no_places)
    revisit: bool = False  # places that the person has been to may return, unless their review is no like
    wish_fit: Floats | None = None  # [places] the log of the chance that each fits a wish


@dataclass(frozen=True, slots=True)
class Scope:
    passing: Flags  # [places] open, and within the filters
    region: int  # where the list is ranked, or ANYWHERE
    bounded: bool  # the filters draw the area, so it may span regions
    narrowed: bool  # some filter is set, so the default rules yield before the list runs short

    def home(self, catalog: Catalog) -> Flags:
        """[places] where the list stays for as long as it can."""
        if self.bounded or self.region == ANYWHERE:
            return np.ones(len(catalog), bool)
        at_home: Flags = catalog.regions == self.region
        return at_home


def passing_places(catalog: Catalog, filters: Filters) -> Flags:
    """All filters but the radius, which may depend on the person."""
    passing = catalog.open.copy()
    passing[filters.exclude] = False
    if filters.city is not None:
        numbers = _numbers(catalog.city_keys, [filters.city])
        passing &= catalog.cities == numbers[0] if numbers else False
    if filters.categories:
        numbers = _numbers(catalog.category_keys, filters.categories)
        passing &= _marked(len(catalog), [catalog.in_category(number) for number in numbers])
    if filters.among is not None:
        passing &= _marked(len(catalog), [filters.among])
    return passing


def find_scope(catalog: Catalog, filters: Filters, passing: Flags, region: int, origin: Floats | None) -> Scope:
    """`region` is where the person is, and `origin` the point from which a radius is drawn."""
    bounded = filters.city is not None or filters.radius_km is not None
    narrowed = bounded or filters.near is not None or bool(filters.categories) or filters.among is not None
    if filters.radius_km is not None:
        if origin is None:
            raise BadInput("A radius needs a centre, and it is not known where this user is. Give a point as well.")
        passing = passing & catalog.within(filters.radius_km, origin)
    if narrowed and (bounded or region != ANYWHERE):
        counts = np.bincount(catalog.regions[passing], minlength=region + 2)
        if region == ANYWHERE or not counts[region]:
            region = int(counts.argmax())
    return Scope(passing, region, bounded, narrowed)


def trip_origin(catalog: Catalog, filters: Filters, origin: Floats | None) -> Floats | None:
    """The middle of the city that is asked for, if the person gave no point and is not near it. Otherwise `origin`."""
    numbers = [] if filters.city is None or filters.near else _numbers(catalog.city_keys, [filters.city])
    if not numbers:
        return origin
    xyz = catalog.xyz[(catalog.cities == numbers[0]) & ~np.isnan(catalog.xyz[:, 0])]
    if not len(xyz) or (origin is not None and squared_km(xyz, origin).min() <= TRIP_KM**2):
        return origin
    # Its most central place, since two cities of one name have their mean in neither.
    middle: Floats = xyz[squared_km(xyz, np.median(xyz, axis=0)).argmin()]
    return middle


def current_region(catalog: Catalog, history: History, near: Floats | None) -> int:
    """The region of the point if there is one, or else of the latest visits."""
    point = locate(history.position) if near is None else near
    if point is not None:
        squared = np.fmin(catalog.squared_km(point), np.inf)
        if np.isfinite(squared[nearest := squared.argmin()]):
            return int(catalog.regions[nearest])
    places, days = history.places, history.days
    if len(history.events.places):  # Browsing tells where someone is only if they have been nowhere.
        events = history.outings if len(history.been_to) else history.events
        places, days = np.concatenate([places, events.places]), np.concatenate([days, events.days])
    regions = catalog.regions[places]
    if not len(regions):
        return ANYWHERE
    if (regions == regions[0]).all():
        return int(regions[0])
    days = np.nan_to_num(days, nan=LONG_AGO)
    presence = np.bincount(regions, np.exp2((days - days.max()) / STAY_DAYS))
    return int(presence.round(9).argmax())  # Rounded, so that the order of the sum cannot break a tie.


def _numbers(keys: list[str], names: Sequence[str]) -> list[int]:
    return [keys.index(key) for key in set(map(match_key, names)) if key in keys]


def _marked(count: int, groups: Sequence[Ints]) -> Flags:
    marked = np.zeros(count, bool)
    for places in groups:
        marked[places] = True
    return marked
