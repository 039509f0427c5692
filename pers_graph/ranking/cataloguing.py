"""Turns the table of places into a Catalog."""

import numpy as np
import polars as pl

from pers_graph.geo import to_xyz
from pers_graph.names import match_key
from pers_graph.ranking.arrays import Ints
from pers_graph.ranking.calendar import last_days
from pers_graph.ranking.catalog import Catalog, Labels, RegionsConfig
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.regions import find_regions

CATEGORIES_A_PLACE = 4
WORDS_A_NAME = 3
NAME_SHRINKAGE = 3  # so that a name of one common word counts for little
COLUMNS = pl.Schema(
    {
        **dict.fromkeys(["id", "name", "source", "city", "state"], pl.String()),
        **dict.fromkeys(["lat", "lon", "checkins", "price"], pl.Float64()),
        "open": pl.Boolean(),
        "categories": pl.List(pl.String),
    }
)
Members = dict[str, list[int]]  # the places that bear each label, commonest label first


def make_catalog(corpus: Corpus, config: RegionsConfig) -> Catalog:
    places = corpus.places.cast(COLUMNS)
    xyz = to_xyz(places["lat"].to_numpy(), places["lon"].to_numpy())
    xyz[np.isnan(xyz).any(axis=1)] = np.nan
    cities = [match_key(city or "") or None for city in places["city"]]
    city_numbers = {city: number for number, city in enumerate(sorted(set(filter(None, cities))))}
    regions = find_regions(places.with_columns(city=pl.Series(cities, dtype=pl.String)), xyz, config)
    by_category = _members(places["categories"])
    chains = _chains(places)
    by_word = _members(places["name"].str.replace_all("'", "").str.extract_all(r"\w\w+"))
    shared_words = {word: rows for word, rows in by_word.items() if np.ptp(chains[rows])}  # not of one chain alone
    price = pl.col("price").rank()
    return Catalog(
        ids=places["id"].to_list(),
        aspects=list(corpus.aspects),
        city_keys=list(city_numbers),
        category_keys=list(by_category),
        cities=np.array([city_numbers[city] if city else -1 for city in cities], np.int32),
        regions=regions,
        chains=chains,
        open=places["open"].fill_null(True).to_numpy(),
        price=np.nan_to_num(places.select(((price - price.mean()) / price.std()).over("source")).to_series()),
        checkins=places["checkins"].fill_null(0).clip(0).to_numpy(),
        xyz=xyz,
        last_days=last_days(corpus, regions),
        category_starts=np.cumsum([0, *map(len, by_category.values())]),
        category_places=np.array([place for rows in by_category.values() for place in rows], np.int32),
        categories=_rarest_labels(by_category, len(places), CATEGORIES_A_PLACE),
        name_words=_rarest_labels(shared_words, len(places), WORDS_A_NAME, NAME_SHRINKAGE),
    )


def _chains(places: pl.DataFrame) -> Ints:
    """Each chain takes the number of its first place. A place with no name stands alone."""
    name = pl.col("name").str.to_lowercase().str.replace_all(r"^the\s|[^\w]", "").replace("", None)
    table = places.select("source", name).with_row_index()
    first = pl.when(pl.col("name").is_null()).then("index").otherwise(pl.col("index").min().over("source", "name"))
    return table.select(first).to_series().to_numpy().astype(np.int32)


def _members(labels: pl.Series) -> Members:
    members: Members = {}
    for place, names in enumerate(labels.to_list()):
        for key in {match_key(name or "") for name in names or ()} - {""}:
            members.setdefault(key, []).append(place)
    return dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0])))


def _rarest_labels(members: Members, place_count: int, width: int, shrinkage: float = 1e-6) -> Labels:
    """Labels are weighted by inverse document frequency, and each row is scaled toward unit length."""
    numbers = np.full((place_count, width), len(members), np.int64)
    weights = np.zeros((place_count, width), np.float32)
    filled = np.zeros(place_count, np.int64)
    for label, places in reversed(list(enumerate(members.values()))):
        rows = np.array(places)
        rows = rows[filled[rows] < width]
        numbers[rows, filled[rows]] = label
        weights[rows, filled[rows]] = np.log1p(place_count / len(places))
        filled[rows] += 1
    return Labels(numbers, weights / (np.linalg.norm(weights, axis=1, keepdims=True) + shrinkage), len(members))
