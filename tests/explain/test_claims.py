"""What may be said of a place, on small tables with known answers."""

import numpy as np
import polars as pl
import pytest

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.profiles import Profiler
from pers_graph.explain import wording
from pers_graph.explain.config import ExplainConfig
from pers_graph.explain.evidence import AspectEvidence, PlaceEvidence
from pers_graph.explain.presenting import Entry, present
from pers_graph.explain.quotes import choose_quotes
from pers_graph.explain.reasons import Explainer, ReasonChooser, stated_tastes
from pers_graph.graph.corpus import PLACE_COLUMNS
from pers_graph.results import Place, Taste
from pers_graph.text.aspects import load_aspects

ASPECTS = load_aspects()


def said(place, aspect, praise, faults=0, user=None):
    polarities = [0.9] * praise + [-0.9] * faults
    return [(place, i if user is None else user, aspect, polarity) for i, polarity in enumerate(polarities)]


def table(rows):
    mentions = pl.DataFrame(rows, ["place", "user", "aspect", "polarity"], orient="row")
    return mentions.with_columns(
        review=pl.format("r{}-{}", "place", pl.int_range(pl.len()).over("place", "aspect")),
        aspect=pl.col("aspect").cast(pl.Categorical),
        is_tip=False,
        stars=4.0,
        day=100,
        mentions=1,
        start=0,
        end=9,
        quotable=0.5,
    ).with_columns(row=pl.col("review").rank("dense"))


def catalog(*places):
    rows = [{"id": f"p{i}", "source": "s", "city": "Town", "lat": 40.0, "lon": 10.0} | p for i, p in enumerate(places)]
    return pl.DataFrame(rows, PLACE_COLUMNS)


def street(count, *categories, **facts):
    return [{"categories": list(categories), **facts}] * count


def usual_talk(places):
    return [row for p in places for row in said(p, "food", 12, 2) + said(p, "service", 8, 2) + said(p, "price", 4, 3)]


def claims_of(places, rows):
    mentions = table(rows)
    profiler, profiles = Profiler.fit(catalog(*places), mentions, ASPECTS, AspectsConfig())
    claims = wording.with_reasons(profiles.claims, profiler.priors.aspects)
    return profiler, {(row["place"], row["aspect"]): row for row in claims.iter_rows(named=True)}


def explainer_of(profiler):
    return Explainer(ExplainConfig(), profiler.priors, profiler.forecast)


def place_with(aspects):
    return PlaceEvidence(Place("p", *[None] * 5, [], None, None), True, aspects)


def test_the_comparison_uses_the_most_specific_category_with_twenty_others_nearby():
    places = street(21, "Mexican", "Restaurants") + street(20, "Thai", "Restaurants")
    places += street(30, "Thai", "Restaurants", lat=41.0)
    rows = usual_talk(range(71)) + said(0, "price", 20) + said(1, "price", 30) + said(21, "price", 40)
    _, claims = claims_of(places, rows)
    assert claims[0, "price"]["reason"] == "Popular for its prices: better than 95% of Mexican places nearby"
    assert claims[1, "price"]["reason"] == "Popular for its prices: the best of 21 Mexican places nearby"
    thai = claims[21, "price"]
    assert (thai["peer_category"], thai["peers"], thai["beaten"]) == ("Restaurants", 40, 40)


@pytest.mark.parametrize(("city", "where"), [("Town", "in town"), (None, "listed")])
def test_places_without_coordinates_are_compared_within_their_city(city, where):
    places = street(25, lat=None, lon=None, city=city) + street(25, lat=None, lon=None, city="Elsewhere")
    claim = claims_of(places, usual_talk(range(50)) + said(0, "price", 20))[1][0, "price"]
    assert claim["reason"] == f"Popular for its prices: the best of 25 places {where}"


@pytest.mark.parametrize("thin", [said(30, "price", 1), said(30, "price", 40, user=7)], ids=["mention", "reviewer"])
def test_one_mention_or_one_reviewer_claims_nothing(thin):
    claim = claims_of(street(31, "Cafes"), usual_talk(range(30)) + thin)[1][30, "price"]
    assert (claim["reason"], claim["percentile"], claim["stands_out"]) == (None, None, False)


def test_a_few_voices_are_counted_but_not_compared():
    claim = claims_of(street(31, "Cafes"), usual_talk(range(30)) + said(30, "price", 3))[1][30, "price"]
    assert claim["praised"] and claim["percentile"] is None and "3" in claim["reason"]


def test_a_dentist_is_not_praised_for_food():
    dentists = [row for place in range(30, 34) for row in said(place, "service", 20)] + said(30, "food", 3)
    claims = claims_of(street(30, "Cafes") + street(4, "Dentists"), usual_talk(range(30)) + dentists)[1]
    assert claims[30, "service"]["praised"] and not claims[30, "food"]["praised"]


def test_an_aspect_that_the_data_hardly_mentions_is_never_a_reason():
    claims = claims_of(street(60, "Cafes"), usual_talk(range(60)) + said(0, "pet", 5))[1]
    assert claims[0, "pet"]["positive"] == 5 and claims[0, "pet"]["reason"] is None


def test_one_place_alone_is_profiled_as_within_the_whole():
    dice = np.random.default_rng(0)
    places = [{"categories": ["Cafes"], "lat": 40 + dice.uniform(0, 0.2)} for _ in range(80)]
    rows = [row for p in range(80) for a in ("food", "price") for row in said(p, a, *dice.integers(1, 15, 2))]
    profiler, claims = claims_of(places, rows)
    for place in (0, 17, 79):
        own = table(rows).filter(place=place)
        alone = wording.with_reasons(profiler.profile(own, own).claims, profiler.priors.aspects)
        assert alone.to_dicts() == [claims[place, "food"], claims[place, "price"]]


def test_a_quote_agrees_with_its_claim_and_never_comes_from_a_tip():
    mentions = table(said(0, "food", 3, 1) + said(0, "price", 1, 2)).with_columns(
        quotable=pl.Series([0.5, 0.7, 0.9, 1, 1, 0.3, 0.6]), is_tip=pl.Series([i == 2 for i in range(7)])
    )
    claims = pl.DataFrame({"place": 0, "aspect": ["food", "price"], "praised": [True, False], "faulted": [False, True]})
    quotes = choose_quotes(mentions, claims.cast({"aspect": pl.Categorical})).join(mentions, ["row", "aspect"])
    assert quotes.sort("aspect")["review"].to_list() == ["r0-1", "r0-2"]


def test_the_reason_and_the_caveat_follow_the_persons_tastes():
    explainer = explainer_of(claims_of(street(3), usual_talk(range(3)) + said(0, "ambience", 12))[0])
    evidence = [AspectEvidence(aspect, 9, 1, 0.5, 1.2, -1.0, True, True, False) for aspect in ("ambience", "price")]
    evidence.append(AspectEvidence("service", 2, 9, -0.5, 0.4, 0.0, False, False, True))
    card = place_with(evidence)
    for aspect in ("ambience", "price"):
        assert ReasonChooser(stated_tastes([aspect]), explainer).reasons(card)[0].aspect == aspect
    assert "service" not in [each.aspect for each in ReasonChooser(stated_tastes(["service"]), explainer).reasons(card)]
    assert ReasonChooser(stated_tastes(["service"]), explainer).caveat(card).aspect == "service"
    assert ReasonChooser(stated_tastes(["price"]), explainer).caveat(card) is None


def test_a_place_with_nothing_distinctive_is_called_an_all_rounder():
    explainer = explainer_of(claims_of(street(3), usual_talk(range(3)))[0])

    def item(**pulls):
        evidence = [
            AspectEvidence(aspect, 9, 1, 0, 1, pull, True, False, False, aspect) for aspect, pull in pulls.items()
        ]
        card = place_with(evidence)
        (shown,), _ = present([Entry(card, 1, 0, None, None)], [], {}, explainer)
        return shown.aspect, shown.reason

    assert item(food=-5, service=-5) == (None, "An all-rounder, praised for food and service")
    assert item(food=-5, service=5) == ("service", "service")
    assert item(food=-5) == ("food", "food") and item() == (None, None)


def test_the_forecast_learns_that_people_praise_what_they_and_others_did():
    dice, rows = np.random.default_rng(0), []
    pair = ("ambience", "price")
    for number in range(4000):
        place, user = int(dice.integers(40)), int(dice.integers(100))
        leaning = pair[(place if dice.random() < 0.5 else user) % 2]
        rows += [(number, place, user, aspect) for aspect in ("food", leaning)]
    mentions = table([(*row[1:], 0.9) for row in rows]).with_columns(row=pl.Series([row[0] for row in rows]))
    profiler, profiles = Profiler.fit(catalog(*street(40)), mentions, ASPECTS, AspectsConfig())
    explainer, claims = explainer_of(profiler), profiles.claims

    def lead(place, tastes):
        pulls = claims.filter(place=place)["aspect", "pull"].rows()
        evidence = [AspectEvidence(aspect, 9, 0, 0, 1, pull, True, True, False) for aspect, pull in pulls]
        return ReasonChooser(tastes, explainer).reasons(place_with(evidence))[0].aspect

    assert [lead(place, {}) for place in (0, 1)] == list(pair)
    devoted = {aspect: Taste(aspect, 200, 200, 0.5, 2) for aspect in ("food", "price")}
    assert lead(0, devoted) == "price"


@pytest.mark.parametrize(
    ("category", "spoken"),
    [
        ("Sandwiches", "Sandwich places"),
        ("Sushi Bars", "Sushi Bars"),
        ("American (New)", "New American places"),
        ("Fitness", "Fitness places"),
    ],
)
def test_categories_read_as_english(category, spoken):
    claim = {"positive": 9, "negative": 1, "praised": True, "faulted": False, "peer_scope": "10 km"}
    claim |= {"peer_category": category, "peers": 50, "beaten": 40, "percentile": 80}
    assert wording.reason(ASPECTS[0], claim).endswith(f"better than 80% of {spoken} nearby")
