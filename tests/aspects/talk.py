"""Small tables of places and mentions, with known answers."""

import polars as pl

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.profiles import Profiler
from pers_graph.explain import wording
from pers_graph.graph.corpus import PLACE_COLUMNS
from pers_graph.text.aspects import load_aspects

ASPECTS = load_aspects()
TODAY, YEAR = 19_000, 365  # in days; this one is in January 2022


def said(place, aspect, praise, faults=0, **facts):
    """Each by a person of their own, unless `user` is given."""
    return [{"place": place, "aspect": aspect, "polarity": sign} | facts for sign in [0.9] * praise + [-0.9] * faults]


def table(rows):
    usual = {"is_tip": False, "stars": 4.0, "day": TODAY, "mentions": 1, "start": 0, "end": 9, "quotable": 0.5}
    mentions = pl.DataFrame([usual | {"row": number, "user": 1000 + number} | row for number, row in enumerate(rows)])
    return mentions.cast({"aspect": pl.Categorical, "day": pl.Int32})


def catalog(places):
    rows = [{"id": f"p{i}", "source": "s", "city": "Town", "lat": 40.0, "lon": 10.0} | p for i, p in enumerate(places)]
    return pl.DataFrame(rows, PLACE_COLUMNS)


def street(count, *categories, **facts):
    return [{"categories": list(categories), **facts}] * count


def usual_talk(places):
    return [row for p in places for row in said(p, "food", 12, 2) + said(p, "service", 8, 2) + said(p, "price", 4, 3)]


def profile(places, rows):
    return Profiler.fit(catalog(places), table(rows), ASPECTS, AspectsConfig())


def claims_of(places, rows):
    """By place and aspect, each with its sentence."""
    profiler, profiles = profile(places, rows)
    return {
        (claim["place"], claim["aspect"]): claim
        | {"reason": wording.reason(profiler.priors.aspects[claim["aspect"]], claim)}
        for claim in profiles.claims.iter_rows(named=True)
    }
