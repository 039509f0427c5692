"""The town written out in the layout of Yelp's dump."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.hours import DAYS as WEEKDAYS

from .visits import CHUNK, browsing, moments, visits
from .wording import ASPECTS, CATEGORIES, DRAWS, KINDS, WORDING, words
from .world import DAYS, EVEN, LONG_TAILED, Array, People, Places, invent_world


def write_town(
    folder: Path,
    *,
    seed: int = 0,
    reviews: int = 6000,
    places: int = 150,
    users: int = 500,
    cities: int = 1,
    sentences: int = 4,
    largest_share: float | None = None,
    friends: int = 6,
    long_tails: bool = False,
) -> None:
    """Write business, user, review, tip and checkin files; the same arguments give the same bytes.

    `sentences` is the mean length of a review (13 gives about Yelp's), `largest_share` the first city's share
    of places and people, and `friends` the mean length of a person's list of friends. With `long_tails`, as on a
    real site, most people write once and most places get a few reviews, while some have thousands.
    """
    if min(places, users) < cities or min(reviews, cities, sentences) < 1:
        raise BadInput("A town needs a city, a review and a sentence, and a place and a user for each city.")
    sites, people = invent_world(seed, places, users, cities, largest_share, LONG_TAILED if long_tails else EVEN)
    least = int(long_tails and reviews >= users)
    rng = np.random.default_rng([seed, 3])
    folder.mkdir(parents=True, exist_ok=True)
    star_counts = np.zeros((places, 5), dtype=int)

    def review_records() -> Iterator[pl.DataFrame]:
        for number, chunk in enumerate(visits(rng, sites, people, reviews, sentences, least)):
            np.add.at(star_counts, (chunk["place"].to_numpy(), chunk["stars"].cast(int).to_numpy() - 1), 1)
            review_id = _id("r", pl.int_range(pl.len()) + number * CHUNK)
            yield chunk.select(review_id.alias("review_id"), *_WHO_AND_WHERE, "stars", "text", "date")

    tips = (chunk.select(*_WHO_AND_WHERE, "text", "date") for chunk in visits(rng, sites, people, reviews // 10, 1))
    _write(folder, "review", review_records())
    _write(folder, "tip", tips)
    _write(folder, "business", [_businesses(rng, sites, star_counts)])
    _write(folder, "checkin", [_checkins(rng, sites, star_counts.sum(axis=1))])
    _write(folder, "user", _users(rng, people, friends))


def write_events(file: Path, *, seed: int = 0, places: int = 150, users: int = 500) -> None:
    """Write the views, clicks and saves of a town of one city, as the CSV that `pers load events` takes."""
    events = browsing(np.random.default_rng([seed, 4]), *invent_world(seed, places, users, 1, None))
    events.with_columns(user=_id("u", pl.col("user")), place=_id("p", pl.col("place"))).write_csv(file)


def planted_qualities(*, seed: int = 0, places: int = 150) -> pl.DataFrame:
    """place_id and a column an aspect: the log odds of pleasing a visitor. Over 2 is a strength, under -1 a fault."""
    quality = invent_world(seed, places, 1, 1, None)[0].quality
    return pl.DataFrame(quality, schema=ASPECTS).select(_id("p", pl.int_range(places)).alias("place_id"), pl.all())


def _id(letter: str, row: pl.Expr) -> pl.Expr:
    return letter + (row + 1).cast(pl.String)


_WHO_AND_WHERE = (_id("u", pl.col("user")).alias("user_id"), _id("p", pl.col("place")).alias("business_id"))


def _write(folder: Path, kind: str, chunks: Iterable[pl.DataFrame]) -> None:
    with (folder / f"{kind}.json").open("wb") as file:
        for chunk in chunks:
            chunk.write_ndjson(file)


def _businesses(rng: np.random.Generator, places: Places, star_counts: Array) -> pl.DataFrame:
    towns = [start + end for end in words("city_ends") for start in words("city_starts")]
    streets = [f"{word} {kind}" for word in words("street_words") for kind in words("street_kinds")]
    names = [_names(rng, category) for category in CATEGORIES]
    counts = star_counts.sum(axis=1)
    stars = np.rint(2 * (star_counts @ np.arange(1, 6)) / counts.clip(min=1)) / 2
    quality = dict(zip(ASPECTS, places.quality.T.tolist(), strict=True))
    records = []
    for row, (city, category) in enumerate(zip(places.city.tolist(), places.category.tolist(), strict=True)):
        north, east = places.position[row].tolist()
        latitude = 41.0 + 0.7 * (city % 8) + north / 111.2
        records.append(
            {
                "business_id": f"p{row + 1}",
                "name": words("chain")[0] if places.in_chain[row] else next(names[category]),
                "address": f"{rng.integers(1, 400)} {streets[hash((city, round(north), round(east))) % len(streets)]}",
                "city": towns[city % len(towns)] + (f" {city // len(towns) + 1}" if city >= len(towns) else ""),
                "state": "ZZ",
                "latitude": round(latitude, 6),
                "longitude": round(-101.0 + city // 8 % 100 + east / (111.2 * float(np.cos(np.radians(latitude)))), 6),
                "stars": float(stars[row]) if counts[row] else None,
                "review_count": int(counts[row]),
                "is_open": int(places.closed[row] == DAYS),
                "attributes": {
                    "RestaurantsPriceRange2": str(min(4, max(1, round(2.5 - quality["price"][row] / 2)))),
                    "DogsAllowed": str(quality["pet"][row] > 0),
                    "WiFi": "u'free'" if quality["amenities"][row] > 0 else "u'no'",
                    **{draw["attribute"]: str(number == places.draw[row]) for number, draw in enumerate(DRAWS)},
                },
                "categories": ", ".join([CATEGORIES[category], *KINDS[category]["broad"]]),
                "hours": _hours(KINDS[category]["weeks"], row),
            }
        )
    return pl.DataFrame(records, infer_schema_length=None)


def _hours(weeks: list[dict[str, str]], row: int) -> dict[str, str | None]:
    week = weeks[row % len(weeks)]
    return {day: week.get(day, week["usual"]) or None for day in WEEKDAYS}


def _names(rng: np.random.Generator, category: str) -> Iterator[str]:
    """Each word is used once before any is used again."""
    patterns = WORDING["categories"][category]["names"]
    while True:
        for word in rng.permutation(words("name_words")):
            yield patterns[rng.integers(len(patterns))].format(word)


def _checkins(rng: np.random.Generator, places: Places, reviews: Array) -> pl.DataFrame:
    place = np.repeat(np.arange(len(reviews)), rng.poisson(reviews / 2))
    checkins = pl.DataFrame({"place": place, "date": moments(rng, places, place)})
    return checkins.group_by(_WHO_AND_WHERE[1], maintain_order=True).agg(pl.col("date").sort().str.join(", "))


def _users(rng: np.random.Generator, people: People, friends: int) -> Iterator[pl.DataFrame]:
    """Friends are near in number, and so neighbours. Each lists the other, as on Yelp."""
    count = len(people.city)
    names = pl.Series(words("first_names")).gather(rng.integers(len(words("first_names")), size=count))
    sociable = rng.random(count)
    steps = np.r_[-2 * friends : 0, 1 : 2 * friends + 1]
    for start in range(0, count, CHUNK // 10):
        user = np.arange(start, min(start + CHUNK // 10, count))
        other = user[:, None] + steps
        known = (other >= 0) & (other < count) & (sociable[user, None] + sociable[other % count] > 1.29)
        pairs = pl.DataFrame({"user": user.repeat(known.sum(axis=1)), "other": other[known]})
        lists = pairs.group_by("user").agg(friends=_id("u", pl.col("other")).str.join(", "))
        chunk = pl.DataFrame({"user": user, "name": names[user]}).join(lists, "user", "left", maintain_order="left")
        yield chunk.select(_WHO_AND_WHERE[0], "name", pl.col("friends").fill_null("None"))
