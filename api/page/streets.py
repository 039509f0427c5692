"""Streets for a map that has no tiles: a line through the places whose addresses name the same one.

Lengths are in units of the drawing.
"""

import cmath
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import mean, median

MOST_STREETS, MOST_LABELS, FEWEST_PLACES = 30, 9, 4
STRETCH = 45  # A line has a corner for each stretch of this length that holds a place.
SHORTEST_LINE, WIDEST_LINE, WIDEST_HUDDLE = 40, 4.5, 16
LENGTH_TO_WIDTH = 20  # A longer line may be wider than WIDEST_LINE, since large buildings stand far back.
SHARPEST_BEND = math.radians(35)
STEEPEST = math.radians(-105)  # of writing
LETTER_WIDTH, CLEARANCE, EDGE = 6.0, 17, 9
SPOTS_ON_A_STRETCH = (0.5, 0.2, 0.8)
SHIFTS_OFF_A_HUDDLE = (0, 20j, -20j)

UNIT = re.compile(r"(#|\b(ste|suite|unit|apt|bldg)\b).*", re.IGNORECASE)
NUMBER_OR_COMPASS = re.compile(r"\b(\d+[a-z]?|[nsew]|[ns][ew])\b\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Street:
    """One whose places only huddle together has a single corner."""

    name: str
    corners: list[complex]


@dataclass(frozen=True)
class Label:
    text: str
    middle: complex
    degrees: float


def street_name(address: str | None) -> str:
    """ "The Venetian, 3355 Las Vegas Blvd S, Ste 4" gives "Las Vegas Blvd"."""
    parts = (UNIT.sub("", part) for part in (address or "").split(","))
    numbered = next((part for part in parts if re.search(r"\d", part)), "")
    return " ".join(NUMBER_OR_COMPASS.sub(" ", numbered).split()).strip(" .-")


def find_streets(places: Iterable[tuple[str | None, complex]]) -> list[Street]:
    """From each place's address and position. The busiest street comes first."""
    named = [(name, at) for address, at in places if (name := street_name(address))]
    streets = []
    for street, count in Counter(name for name, _ in named).most_common(MOST_STREETS):
        if count >= FEWEST_PLACES and (corners := _corners([at for name, at in named if name == street])):
            streets.append(Street(street, corners))
    return streets


def _corners(points: Sequence[complex]) -> list[complex]:
    """Empty if the points neither line up nor huddle."""
    middle = _median(points)
    # Squaring doubles each angle, so that opposite directions add up and give the principal axis.
    axis = cmath.rect(1, cmath.phase(sum((at - middle) ** 2 for at in points)) / 2)
    turned = sorted(((at - middle) / axis for at in points), key=lambda at: at.real)
    stretches = [list(stretch) for _, stretch in groupby(turned, lambda at: at.real // STRETCH)]
    corners = [_median(stretch) for stretch in stretches]
    width = mean(abs((at - corner).imag) for each, corner in zip(stretches, corners, strict=True) for at in each)
    steps = [after - before for before, after in pairwise(corners)]
    is_straight = all(abs(cmath.phase(step)) < SHARPEST_BEND for step in steps)
    has_no_gaps = len(corners) > 2 or all(abs(step) < 2 * STRETCH for step in steps)
    length = abs(corners[-1] - corners[0])
    if length >= SHORTEST_LINE and width <= max(WIDEST_LINE, length / LENGTH_TO_WIDTH) and is_straight and has_no_gaps:
        return [middle + corner * axis for corner in corners]
    return [middle] if mean(abs(at - middle) for at in points) <= WIDEST_HUDDLE else []


def _median(points: Sequence[complex]) -> complex:
    return complex(median(at.real for at in points), median(at.imag for at in points))


def label_streets(streets: Sequence[Street], taken: Sequence[complex], size: complex) -> list[Label]:
    """Each name goes where it covers nothing that is `taken`, and lies wholly within a drawing of this `size`."""
    labels, covered = [], list(taken)
    for street in streets:
        for middle, direction in _spots(street):
            half = len(street.name) / 2
            letters = [middle + direction * LETTER_WIDTH * (index - half) for index in range(len(street.name) + 1)]
            fits = all(EDGE < at.real < size.real - EDGE and EDGE < at.imag < size.imag - EDGE for at in letters)
            if fits and all(abs(at - other) > CLEARANCE for at in letters[::2] + letters[-1:] for other in covered):
                labels.append(Label(street.name, middle, math.degrees(cmath.phase(direction))))
                covered += letters[::2]
                break
        if len(labels) == MOST_LABELS:
            break
    return labels


def _spots(street: Street) -> list[tuple[complex, complex]]:
    """Places for its name, each with the direction of the writing."""
    if len(street.corners) == 1:
        return [(street.corners[0] + shift, 1) for shift in SHIFTS_OFF_A_HUDDLE]
    along = street.corners[-1] - street.corners[0]
    # The name sits best on the stretches that run as the whole street does.
    stretches = sorted(pairwise(street.corners), key=lambda ends: abs(cmath.phase((ends[1] - ends[0]) / along)))
    return [
        (start + (end - start) * share, _readable(end - start))
        for start, end in stretches
        for share in SPOTS_ON_A_STRETCH
    ]


def _readable(step: complex) -> complex:
    """Left to right, or upward if it is about upright."""
    return cmath.rect(1, (cmath.phase(step) - STEEPEST) % math.pi + STEEPEST)
