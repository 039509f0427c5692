"""The town's places and people, with the hidden qualities and tastes that their reviews follow from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .wording import ASPECTS, CATEGORIES, DRAWS, KINDS, WORDING

Array = NDArray[Any]

FIRST_DAY = np.datetime64("2019-01-01")
DAYS = 5 * 365
NEIGHBOURHOODS = 6
NO_DRAW = -1
QUALITY_OF_A_DRAW = 1.5  # the least, in the draw's aspect
TALK = np.array([[kind["talk"][aspect] for aspect in ASPECTS] for kind in KINDS])  # (categories, aspects)


@dataclass(frozen=True)
class Skew:
    """How unevenly reviews fall on places and people: the spreads of two log-normal distributions."""

    popularity: float
    activity: float
    most_activity: float  # times the median


EVEN = Skew(0.7, 1, 7)  # A small town needs every place and person to be well known.
LONG_TAILED = Skew(1.45, 1.9, 8000)


@dataclass(frozen=True)
class Places:
    """One row a place, in order of city."""

    city: Array
    category: Array
    position: Array  # (places, 2), km from the city's centre
    quality: Array  # (places, aspects), the log odds that a visitor is pleased
    popularity: Array
    opened: Array  # days from FIRST_DAY
    closed: Array  # DAYS while it is still open
    in_chain: Array
    draw: Array  # its number in DRAWS, or NO_DRAW


@dataclass(frozen=True)
class People:
    """One row a person, in order of city and neighbourhood."""

    city: Array
    home: Array  # (people, 2)
    taste: Array  # (people, aspects), how much more than usual each aspect matters
    favourites: Array  # (people, 2) categories
    activity: Array


def invent_world(
    seed: int, places: int, users: int, cities: int, largest_share: float | None, skew: Skew = EVEN
) -> tuple[Places, People]:
    shares = 1 / np.arange(1, cities + 1) ** 0.5
    if largest_share is not None and cities > 1:
        shares = np.r_[largest_share, np.full(cities - 1, (1 - largest_share) / (cities - 1))]
    centres = np.random.default_rng([seed, 0]).normal(0, 2.5, (cities, NEIGHBOURHOODS, 2))
    return (
        _places(np.random.default_rng([seed, 1]), _apportion(places, shares), centres, skew),
        _people(np.random.default_rng([seed, 2]), _apportion(users, shares), centres, skew),
    )


def _apportion(count: int, shares: Array) -> Array:
    """(count,) sorted group numbers in proportion to `shares`, with every group present if there is room."""
    spare = count - len(shares) if count >= len(shares) else count
    groups = np.searchsorted(np.cumsum(shares) / shares.sum(), (np.arange(spare) + 0.5) / max(spare, 1))
    return np.sort(np.r_[groups, np.arange(count - spare)])


def _category_shares() -> Array:
    shares = np.array([category["share"] for category in WORDING["categories"].values()])
    return np.asarray(shares / shares.sum())


def _places(rng: np.random.Generator, city: Array, centres: Array, skew: Skew) -> Places:
    count = len(city)
    rows = np.arange(count)
    category = rng.permutation(_apportion(count, _category_shares()))
    relevant = TALK[category] > 0
    quality = rng.normal(0.6, 0.5, (count, 1)) + rng.normal(0, 0.45, relevant.shape)
    by_chance = np.argsort(-rng.random(relevant.shape) * relevant, axis=1)
    quality[rows, by_chance[:, 0]] += 2.6
    quality[rows, by_chance[:, 1]] += 1.8 * (rng.random(count) < 0.4)
    quality[rows, by_chance[:, 2]] -= 2.6 * (rng.random(count) < 0.7)
    quality *= relevant

    age = rng.permutation(count) / count
    opened = np.select(
        [age < 0.06, age < 0.3], [DAYS - rng.integers(40, 200, count), rng.integers(0, DAYS - 400, count)]
    )
    closed = np.where(age > 0.92, rng.integers(DAYS // 3, DAYS - 100, count), DAYS)
    burgers = category == CATEGORIES.index("Burgers")
    return Places(
        city=city,
        category=category,
        position=centres[city, rng.integers(NEIGHBOURHOODS, size=count)] + rng.normal(0, 0.4, (count, 2)),
        quality=quality,
        popularity=rng.lognormal(0, skew.popularity, count) * ((closed - opened) / DAYS) ** 0.6,
        opened=opened,
        closed=closed,
        in_chain=burgers & (np.cumsum(burgers) % 3 == 1),
        draw=_draws(rng, category, quality),
    )


def _draws(rng: np.random.Generator, category: Array, quality: Array) -> Array:
    """For each place, one of the draws that suit its kind and its strengths."""
    suits = np.array(
        [[each["kind"] in draw["kinds"].split() for draw in DRAWS] for each in WORDING["categories"].values()]
    )
    possible = suits[category] & (quality[:, [ASPECTS.index(draw["aspect"]) for draw in DRAWS]] > QUALITY_OF_A_DRAW)
    return np.where(possible.any(axis=1), (rng.random(possible.shape) * possible).argmax(axis=1), NO_DRAW)


def _people(rng: np.random.Generator, city: Array, centres: Array, skew: Skew) -> People:
    count = len(city)
    neighbourhood = np.sort(city * NEIGHBOURHOODS + rng.integers(NEIGHBOURHOODS, size=count)) % NEIGHBOURHOODS
    taste = rng.lognormal(-0.2, 0.3, (count, len(ASPECTS)))
    taste[np.arange(count), rng.integers(len(ASPECTS), size=count)] *= 6
    return People(
        city=city,
        home=centres[city, neighbourhood] + rng.normal(0, 0.6, (count, 2)),
        taste=taste,
        favourites=rng.choice(len(CATEGORIES), (count, 2), p=_category_shares()),
        activity=np.sort(rng.lognormal(0, skew.activity, count).clip(max=skew.most_activity))[::-1][
            _busy_first(rng, count)
        ],
    )


def _busy_first(rng: np.random.Generator, count: int) -> Array:
    """A shuffle of activity ranks in which the first person, whom examples name, is a regular."""
    ranks = rng.permutation(count)
    ranks[ranks == count // 10], ranks[0] = ranks[0], count // 10
    return ranks
