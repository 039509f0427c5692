"""Turns the table of places into a Catalog."""

import numpy as np
import polars as pl

from pers_graph.ranking.catalog import Catalog, to_xyz
from pers_graph.ranking.data import Corpus, Floats, Ints
from pers_graph.ranking.regions import find_regions
from pers_graph.ranking.timeline import last_days

TAGS = 4
WORDS = 3
COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["id", "name", "source", "city", "state"], pl.String()),
        **dict.fromkeys(["lat", "lon", "checkins", "price"], pl.Float64()),
        "open": pl.Boolean(),
        "categories": pl.List(pl.String),
    }
)


def make_catalog(corpus: Corpus) -> Catalog:
    places = corpus.places.cast(COLUMNS)
    xyz = to_xyz(places["lat"].to_numpy(), places["lon"].to_numpy())
    xyz[np.isnan(xyz).any(axis=1)] = np.nan
    regions = find_regions(places, xyz)
    cities = [(city or "").strip().casefold() for city in places["city"]]
    city_numbers = {city: number for number, city in enumerate(sorted(set(cities) - {""}))}
    members = _members(places["categories"].to_list())
    tags, tag_weights = _tags(members, len(places), TAGS)
    chains = _chains(places)
    named = _members(places["name"].str.replace_all("'", "").str.extract_all(r"\w\w+").to_list())
    named = {word: rows for word, rows in named.items() if np.ptp(chains[rows])}
    words, word_weights = _tags(named, len(places), WORDS, doubt=3)
    price = pl.col("price").rank()
    return Catalog(
        ids=places["id"].to_list(),
        aspects=list(corpus.aspects),
        city_names=list(city_numbers),
        category_names=list(members),
        cities=np.array([city_numbers.get(city, -1) for city in cities], np.int32),
        regions=regions,
        chains=chains,
        open=places["open"].fill_null(True).to_numpy(),
        price=np.nan_to_num(places.select(((price - price.mean()) / price.std()).over("source")).to_series()),
        checkins=places["checkins"].fill_null(0).clip(0).to_numpy(),
        xyz=xyz,
        last_days=last_days(corpus, regions),
        category_starts=np.cumsum([0, *map(len, members.values())]),
        category_places=np.array([place for rows in members.values() for place in rows], np.int32),
        tags=tags,
        tag_weights=tag_weights,
        words=words,
        word_weights=word_weights,
        vocabulary=len(named),
    )


def _chains(places: pl.DataFrame) -> Ints:
    """Each chain takes the number of its first place. A place with no name stands alone."""
    name = pl.col("name").str.to_lowercase().str.replace_all(r"^the\s|[^\w]", "").replace("", None)
    table = places.select("source", name).with_row_index()
    first = pl.when(pl.col("name").is_null()).then("index").otherwise(pl.col("index").min().over("source", "name"))
    return table.select(first).to_series().to_numpy().astype(np.int32)


def _members(labels: list[list[str | None] | None]) -> dict[str, list[int]]:
    """The places that bear each label, commonest label first."""
    members: dict[str, list[int]] = {}
    for place, names in enumerate(labels):
        for name in {name.strip().casefold() for name in names or () if name}:
            members.setdefault(name, []).append(place)
    return dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0])))


def _tags(members: dict[str, list[int]], count: int, width: int, doubt: float = 1e-6) -> tuple[Ints, Floats]:
    """Each place's rarest labels, weighted by their rarity."""
    tags = np.full((count, width), len(members), np.int64)
    weights = np.zeros((count, width), np.float32)
    filled = np.zeros(count, np.int64)
    for label, places in reversed(list(enumerate(members.values()))):
        rows = np.array(places)
        rows = rows[filled[rows] < width]
        tags[rows, filled[rows]] = label
        weights[rows, filled[rows]] = np.log1p(count / len(places))
        filled[rows] += 1
    return tags, weights / (np.linalg.norm(weights, axis=1, keepdims=True) + doubt)
