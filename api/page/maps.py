"""Where things go on the map. A point of a drawing is a complex number: x + y * 1j, with y running down."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from pers_graph.client import Pers
from pers_graph.geo import EARTH_RADIUS_KM, Point
from pers_graph.results import Item, Place

from .origin import point_of
from .streets import Label, Street, find_streets, label_streets

WIDTH, HEIGHT, MARGIN = 400, 340, 42
CENTRE = complex(WIDTH, HEIGHT) / 2
PIN_GAP, SPREADING_ROUNDS = 25, 30
NARROWEST_KM = 1.0
KM_A_DEGREE = math.radians(EARTH_RADIUS_KM)
BACKDROP_PLACES, BACKDROP_CITIES = 600, 3
CLOSE_UP_KM = 4  # A map of a smaller radius shows the places nearest its middle, not only the city's busiest.
OUTLYING_SHARE = 0.05  # of a city's places, which a map of the whole city may leave out
# The scale and the compass, which no label may cover.
FURNITURE = (*(complex(x, HEIGHT - 16) for x in range(12, 120, 12)), complex(WIDTH - 20, 16))


@dataclass(frozen=True)
class Frame:
    """A flat view of the ground around `middle`, at `zoom` units of the drawing to a kilometre."""

    middle: Point
    zoom: float = 1

    @classmethod
    def around(cls, points: Sequence[Point]) -> Self:
        first = cls(points[0])
        km = [first.project(point) for point in points]
        xs, ys = [at.real for at in km], [at.imag for at in km]
        sides = ((WIDTH, xs), (HEIGHT, ys))
        zoom = min((side - 2 * MARGIN) / max(max(values) - min(values), NARROWEST_KM) for side, values in sides)
        lat, lon = first.locate(complex(min(xs) + max(xs), min(ys) + max(ys)) / 2)
        frame = cls((lat, lon), zoom)
        # A degree of longitude is wider at the new middle if that is nearer the equator.
        return cls((lat, lon), zoom * min(1, first._squeeze / frame._squeeze))

    @property
    def _squeeze(self) -> float:
        return math.cos(math.radians(self.middle[0]))

    @property
    def degrees_a_unit(self) -> Point:
        """South and east."""
        return 1 / (KM_A_DEGREE * self.zoom), 1 / (KM_A_DEGREE * self.zoom * self._squeeze)

    @property
    def radius_km(self) -> float:
        return abs(CENTRE) / self.zoom

    def project(self, point: Point) -> complex:
        south, east = self.degrees_a_unit
        return CENTRE + complex(_wrapped(point[1] - self.middle[1]) / east, (self.middle[0] - point[0]) / south)

    def locate(self, at: complex) -> Point:
        south, east = self.degrees_a_unit
        return self.middle[0] - (at - CENTRE).imag * south, _wrapped(self.middle[1] + (at - CENTRE).real * east)


@dataclass(frozen=True)
class Pin:
    """`head` is moved off `spot` where pins would overlap."""

    item: Item
    spot: complex
    head: complex


@dataclass(frozen=True)
class Map:
    frame: Frame
    pins: list[Pin]
    origin: complex | None
    dots: list[complex]
    streets: list[Street]
    labels: list[Label]
    width: int = WIDTH
    height: int = HEIGHT

    @property
    def scale_km(self) -> float:
        """1, 2 or 5 times a power of ten, and at most a quarter of the width."""
        most = WIDTH / 4 / self.frame.zoom
        power = 10.0 ** math.floor(math.log10(most))
        return power * next((step for step in (5, 2) if step * power <= most), 1)


def map_of(pers: Pers, items: Sequence[Item], origin: Point | None, *, wide: bool = False) -> Map | None:
    """Fits the items and the origin, or with `wide` their whole city. Other places make the backdrop."""
    if not (points := _points(items) + ([origin] if origin else [])):
        return None
    cities = list(dict.fromkeys(item.city for item in items if item.city))[:BACKDROP_CITIES]
    others = [place for city in cities for place in pers.search(city=city, n=BACKDROP_PLACES // len(cities))]
    frame = Frame.around(points)
    if wide:
        inner = sorted(_points(others), key=lambda point: abs(frame.project(point) - CENTRE))
        frame = Frame.around(points + inner[: round(len(inner) * (1 - OUTLYING_SHARE))])
    if frame.radius_km < CLOSE_UP_KM or not cities:
        others += pers.search(lat=frame.middle[0], lon=frame.middle[1], radius_km=frame.radius_km, n=BACKDROP_PLACES)
    return draw_map(frame, items, origin, others)


def draw_map(frame: Frame, items: Sequence[Item], origin: Point | None, others: Sequence[Place]) -> Map:
    located = [item for item in items if point_of(item)]
    spots = [frame.project(point) for point in _points(located)]
    mark = frame.project(origin) if origin else None
    heads = _spread(spots, mark)
    backdrop = {place.place_id: (place, frame.project(point)) for place in others if (point := point_of(place))}
    in_view = [(place.address, at) for place, at in backdrop.values() if at == _inside(at, 0)]
    streets = find_streets(in_view)
    labels = label_streets(streets, [*heads, *FURNITURE, *([mark] if mark else [])], complex(WIDTH, HEIGHT))
    return Map(frame, list(map(Pin, located, spots, heads)), mark, [at for _, at in in_view], streets, labels)


def _points(places: Iterable[Place]) -> list[Point]:
    return [point for place in places if (point := point_of(place))]


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _inside(at: complex, margin: float) -> complex:
    return complex(min(max(at.real, margin), WIDTH - margin), min(max(at.imag, margin), HEIGHT - margin))


def _spread(spots: Sequence[complex], fixed: complex | None) -> list[complex]:
    """Pushes pins apart, and off the `fixed` mark, without letting any leave the map."""
    heads = [spot + 0.01 * 1j ** (index / 2) for index, spot in enumerate(spots)]  # parts those at one address
    for _ in range(SPREADING_ROUNDS):
        for first, second in combinations(range(len(heads)), 2):
            push = _overlap(heads[second] - heads[first]) / 2
            heads[first] -= push
            heads[second] += push
        heads = [_inside(head + (_overlap(head - fixed) if fixed else 0), PIN_GAP / 2) for head in heads]
    return heads


def _overlap(apart: complex) -> complex:
    return apart * (PIN_GAP / abs(apart) - 1) if 0 < abs(apart) < PIN_GAP else 0
