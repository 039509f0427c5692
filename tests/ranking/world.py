"""A made-up corpus of three cities. People favour one cuisine, what is near home, and what has just opened."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from pers_graph.events import EventKind
from pers_graph.progress import Progress
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.history import Events, History
from pers_graph.ranking.text_embedding import fit_embedder
from pers_graph.ranking.training import train_ranker

CITIES = {"Alden": (40.0, -80.0, 420), "Brill": (44.0, -70.0, 120), "Corra": (-17.0, 180.0, 60)}
CUISINES = ["Pizza", "Sushi", "Tacos", "Curry", "Noodles", "Grill"]
CHATTER = [first + second for first in "bdfgklmn" for second in ("a", "e", "i", "o", "u", "ay", "oy")]
ASPECTS = ["food", "service", "price"]
TODAY = 16_000
RUDE = 7  # a much visited place whose service everyone faults
CHAIN = [10, 11, 12, 13, 14]
CLOSED = [20, 21, 22]
QUICK = RankingConfig().overridden(
    {"fm": {"examples": {"cutoffs": [1.0, 2.0]}, "optimizer": {"epochs": 2, "fewest_steps": 1}}}
)


def make_corpus(users=900, seed=0):
    rng = np.random.default_rng(seed)
    city = np.repeat(np.arange(len(CITIES)), [size for _, _, size in CITIES.values()])
    count = len(city)
    spot = rng.normal(0, 0.04, (count, 2))
    lat, lon = (np.array([centre[:2] for centre in CITIES.values()])[city] + spot).T
    cuisine, quality = rng.integers(len(CUISINES), size=count), rng.normal(0, 0.7, count)
    opened = np.where(rng.random(count) < 0.3, TODAY - rng.integers(1100, size=count), 0)
    quality[[RUDE, *CHAIN, *CLOSED]], opened[[RUDE, *CHAIN, *CLOSED]] = 1.8, 0
    rows, favourites = [], []
    for user in range(users):
        home, favourite = rng.integers(count), rng.integers(len(CUISINES))
        favourites.append(favourite)
        appeal = quality + 2 * (cuisine == favourite) - 30 * np.linalg.norm(spot - spot[home], axis=1)
        appeal[city != city[home]] = -np.inf
        for day in np.sort(TODAY - rng.integers(1100, size=rng.integers(1, 22))):
            novelty = np.where(opened <= day, 2.0 * (day - opened < 200), -np.inf)
            place = np.argmax(appeal + novelty + rng.gumbel(size=count))
            appeal[place] = -np.inf
            rows.append((user, place, day, np.clip(np.round(rng.normal(3.8 + quality[place] / 2)), 1, 5)))
    visits = pl.DataFrame(np.array(rows), ["user", "place", "day", "stars"], orient="row")
    visits = visits.cast(dict.fromkeys(["user", "place", "day"], pl.Int64))
    polarity = np.repeat((visits["stars"].to_numpy()[:, None] - 2.5) / 2.5, len(ASPECTS), axis=1).astype(np.float32)
    polarity[visits["place"].to_numpy() == RUDE, ASPECTS.index("service")] = -0.9
    polarity[rng.random(polarity.shape) > [0.7, 0.4, 0.2]] = np.nan
    places = pl.DataFrame(
        {
            "id": [f"p{place:04}" for place in range(count)],
            "name": ["Big Bite" if place in CHAIN else f"Spot {place}" for place in range(count)],
            "source": "made up",
            "city": np.array(list(CITIES))[city],
            "state": None,
            "lat": lat,
            "lon": (lon + 180) % 360 - 180,
            "open": ~np.isin(np.arange(count), CLOSED),
            "checkins": rng.integers(50, size=count),
            "price": rng.integers(1, 5, size=count),
            "categories": [["Restaurants", CUISINES[kind]] for kind in cuisine],
        }
    )
    faulted = np.zeros((len(ASPECTS), count), bool)
    faulted[ASPECTS.index("service"), RUDE] = True
    friendships = rng.integers(users, size=(users, 2))
    # A review names the place's cuisine and its author's favourite, among words that mean nothing.
    texts = [
        f"{CUISINES[cuisine[place]]}! I am a {CUISINES[favourites[user]]}fan. {' '.join(rng.choice(CHATTER, 2))}"
        for user, place, _, _ in rows
    ]
    embedder = fit_embedder(texts, visits["place"].to_numpy(), FeaturesConfig())
    return Corpus(places, visits, ASPECTS, polarity, faulted, friendships, embedder, embedder.embed(texts))


def with_reviews(corpus, **columns):
    """With further reviews that have no text."""
    more = pl.DataFrame(columns, corpus.visits.schema)
    return replace(
        corpus,
        visits=pl.concat([corpus.visits, more]),
        polarity=np.pad(corpus.polarity, [(0, len(more)), (0, 0)], constant_values=np.nan),
        text_vectors=np.pad(corpus.text_vectors, [(0, len(more)), (0, 0)]),
    )


def with_events(history, kind, places, day=TODAY):
    more = Events(np.array(places), np.full(len(places), EventKind[kind]), np.full(len(places), float(day)))
    return replace(history, events=Events(*map(np.concatenate, zip(history.events, more, strict=True))))


def train(corpus, config=None, seed=0, last=None):
    return train_ranker(corpus, config or RankingConfig(), seed=seed, progress=Progress(), last=last)


def visited(places, day=TODAY, stars=5.0, mentioning=None, **more):
    """Someone who reviewed the places, each time praising the aspect `mentioning`."""
    polarity = np.tile([1.0 if aspect == mentioning else np.nan for aspect in ASPECTS], (len(places), 1))
    return History(np.array(places), np.zeros(len(places)) + stars, np.zeros(len(places)) + day, polarity, **more)


def in_city(corpus, city):
    return np.flatnonzero(corpus.places["city"] == city)


def write_manuals_scorer(folder):
    """Saves the manual's example as close_by.py, and its settings as close_by.toml."""
    manual = (Path(__file__).parents[2] / "docs" / "ranking.md").read_text()
    for language, suffix in (("python", "py"), ("toml", "toml")):
        (code,) = re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
        (folder / f"close_by.{suffix}").write_text(code)
