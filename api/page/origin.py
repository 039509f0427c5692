"""Turns what someone types under "Near" into a point: coordinates, a place, or an area that reviews speak of."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pers_graph.client import Pers
from pers_graph.errors import BadInput, NotFound
from pers_graph.geo import Point, squared_km, to_xyz
from pers_graph.limits import check_coordinates
from pers_graph.names import name_words
from pers_graph.recommend.options import LONGEST_WISH
from pers_graph.results import Found, Place

from .view import View

PLACES_OFFERED = 6
# An area is where most of the places lie whose reviews speak of it most.
PLACES_OF_AN_AREA, FEWEST_IN_AN_AREA, SHARE_IN_AN_AREA, AREA_RADIUS_KM = 30, 3, 0.5, 2.0

COORDINATES = re.compile(r"\s*([-+]?\d+(?:\.\d+)?)\s*,\s*([-+]?\d+(?:\.\d+)?)\s*")
NEAR_SOMEWHERE = re.compile(r"(?:(.*)\s)?(?:near|close to|next to)\s+([^,;]+?)[.?!]?", re.IGNORECASE)
DENIAL = re.compile(r"\b(not|never|nowhere|nothing)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Origin:
    """Where distances are measured from. `others` are places that might have been meant."""

    point: Point
    label: str
    place: Place | None = None
    is_area: bool = False
    others: list[Found] = field(default_factory=list)


def point_of(place: Place) -> Point | None:
    return None if place.lat is None or place.lon is None else (place.lat, place.lon)


def with_position(pers: Pers, view: View) -> View:
    """Moves a position into `near`, from `lat` and `lon` or the end of a wish, where it can be seen and changed."""
    if view.one("lat") and view.one("lon"):
        return view.changed(near=f"{view.one('lat')}, {view.one('lon')}", near_id=None, lat=None, lon=None)
    wish = view.one("want").strip()
    parts = NEAR_SOMEWHERE.fullmatch(wish) if len(wish) <= LONGEST_WISH else None
    if parts and not DENIAL.search(parts[1] or ""):
        moved = view.changed(want=(parts[1] or "").rstrip(" ,"), near=parts[2], near_id=None)
        try:
            origin = find_origin(pers, moved)
        except BadInput:
            return view
        # "Near the water" must not become the Water Grill.
        if origin and (origin.is_area or origin.place is None or _is_called(origin.place, parts[2])):
            return moved
    return view


def find_origin(pers: Pers, view: View) -> Origin | None:
    """None if no position is asked for. One that cannot be found is refused."""
    if not (text := view.one("near").strip()):
        return None
    if numbers := COORDINATES.fullmatch(text):
        lat, lon = float(numbers[1]), float(numbers[2])
        check_coordinates(lat, lon)
        return Origin((lat, lon), "the chosen point")
    found = [place for place in pers.search(text, closed=True, n=PLACES_OFFERED) if point_of(place)]
    # `near_id` tells branches apart. It lapses when another name is typed, or the place is removed.
    chosen: list[Place] = []
    if view.one("near_id"):
        with suppress(NotFound):
            chosen.append(pers.place(view.one("near_id")))
    named = [place for place in (*chosen, *found) if _is_called(place, text) and point_of(place)]
    middle = None if named else _middle_of_area(pers, text, view.one("city") or None)
    if middle and (point := point_of(middle)):
        return Origin(point, text, middle, is_area=True, others=found)
    for place in (*named, *found):
        if point := point_of(place):
            others = [other for other in found if other.place_id != place.place_id]
            return Origin(point, place.name or text, place, others=others)
    raise BadInput(f"No place or area called “{text}” was found. Try another name, or click the map.")


def _is_called(place: Place, text: str) -> bool:
    own, asked = ([word for word in name_words(name) if word != "the"] for name in (place.name or "", text))
    return own == asked


def _middle_of_area(pers: Pers, text: str, city: str | None) -> Place | None:
    answer = pers.recommend_new(want=text, city=city, n=PLACES_OF_AN_AREA, explain="none")
    if answer.wish is None or answer.wish.unknown or not answer.wish.parts:
        return None
    places = [(point, item) for item in answer.items if (point := point_of(item))]
    spot = densest_spot([point for point, _ in places])
    return next((item for point, item in places if point == spot), None)


def densest_spot(points: list[Point]) -> Point | None:
    """The middle one of the largest huddle of points, unless they are few or scattered."""
    if len(points) < FEWEST_IN_AN_AREA:
        return None
    xyz = to_xyz(*np.array(points).T)
    apart = np.sqrt([squared_km(xyz, each) for each in xyz])
    close = apart <= AREA_RADIUS_KM
    huddle = np.flatnonzero(close[close.sum(axis=1).argmax()])
    if len(huddle) < max(FEWEST_IN_AN_AREA, SHARE_IN_AN_AREA * len(points)):
        return None
    return points[int(huddle[apart[np.ix_(huddle, huddle)].sum(axis=1).argmin()])]
