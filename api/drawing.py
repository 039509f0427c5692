"""Where things go in the page's two drawings: the map, and the graph of aspects and places."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from pers_graph.results import Item, Place, PlaceDetail, Recommendations

WIDTH, MAP_HEIGHT, MARGIN = 400, 280, 32
PIN_GAP = 24
NARROWEST_KM = 0.5
KM_A_DEGREE = 111.2
ROW_HEIGHT = 27


@dataclass(frozen=True)
class Pin:
    """Points are complex numbers: x + y * 1j. `head` is moved off `spot` where pins would overlap."""

    item: Item
    spot: complex
    head: complex


@dataclass(frozen=True)
class Map:
    pins: list[Pin]
    dots: list[complex]
    scale_km: float
    scale_width: float


@dataclass(frozen=True)
class Link:
    """`grouped` if the method put the place in a group for this aspect."""

    aspect: str
    place_id: str
    grouped: bool


@dataclass(frozen=True)
class Diagram:
    height: int
    aspect_rows: dict[str, float]
    place_rows: dict[str, float]
    links: list[Link]


def draw_map(items: Sequence[Item], others: Sequence[Place]) -> Map | None:
    """Fits `items`, with those of `others` that fall in view as a backdrop."""
    degrees = {
        place.place_id: complex(place.lon, place.lat)
        for place in (*others, *items)
        if place.lat is not None and place.lon is not None
    }
    if not (located := [item for item in items if item.place_id in degrees]):
        return None
    origin = degrees[located[0].place_id]
    squeeze = math.cos(math.radians(origin.imag))
    km = {
        place: KM_A_DEGREE * complex(((at - origin).real + 180) % 360 - 180, origin.imag - at.imag)
        for place, at in degrees.items()
    }
    km = {place: complex(at.real * squeeze, at.imag) for place, at in km.items()}
    xs, ys = [km[item.place_id].real for item in located], [km[item.place_id].imag for item in located]
    middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
    sides = ((WIDTH, xs), (MAP_HEIGHT, ys))
    zoom = min((side - 2 * MARGIN) / max(max(values) - min(values), NARROWEST_KM) for side, values in sides)
    points = {place: (at - middle) * zoom + complex(WIDTH, MAP_HEIGHT) / 2 for place, at in km.items()}
    spots = [points.pop(item.place_id) for item in located]
    dots = [at for at in points.values() if 0 < at.real < WIDTH and 0 < at.imag < MAP_HEIGHT]
    scale_km = _round_down(WIDTH / 4 / zoom)
    return Map(list(map(Pin, located, spots, _spread(spots))), dots, scale_km, scale_km * zoom)


def _round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return power * next((step for step in (5, 2) if step * power <= value), 1)


def _spread(spots: Sequence[complex]) -> list[complex]:
    heads = [spot + 0.01 * 1j ** (index / 2) for index, spot in enumerate(spots)]  # parts those at one address
    for _ in range(30):
        for first, second in combinations(range(len(heads)), 2):
            apart = heads[second] - heads[first]
            if 0 < abs(apart) < PIN_GAP:
                push = apart * (PIN_GAP / abs(apart) - 1) / 2
                heads[first] -= push
                heads[second] += push
    return heads


def draw_graph(answer: Recommendations, details: Mapping[str, PlaceDetail]) -> Diagram | None:
    """Aspects on the left, each near the middle of its places, so that few links cross."""
    grouped = {(aspect, place) for group in answer.groups for aspect in group.aspects for place in group.place_ids}
    standing_out = {(each.aspect, place) for place in details for each in details[place].aspects if each.stands_out}
    if not (pairs := sorted(grouped | standing_out, key=lambda pair: (pair in grouped, pair))):
        return None
    places = list(dict.fromkeys(place for group in answer.groups for place in group.place_ids))
    middles = {aspect: mean(places.index(place) for each, place in pairs if each == aspect) for aspect, _ in pairs}
    height = ROW_HEIGHT * max(len(places), len(middles))

    def rows(names: Sequence[str]) -> dict[str, float]:
        return {name: round(height * (index + 0.5) / len(names), 1) for index, name in enumerate(names)}

    links = [Link(*pair, pair in grouped) for pair in pairs]
    return Diagram(height, rows(sorted(middles, key=middles.__getitem__)), rows(places), links)
