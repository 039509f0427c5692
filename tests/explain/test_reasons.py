"""Which of a place's claims a person is told, and in what words."""

import numpy as np
import pytest
from msgspec.structs import replace

from pers_graph.explain import wording
from pers_graph.explain.because import BecauseChooser, linked
from pers_graph.explain.config import ExplainConfig
from pers_graph.explain.evidence import AspectEvidence, PlaceEvidence
from pers_graph.explain.presenting import Entry, present
from pers_graph.explain.reasons import Explainer, ReasonChooser, stated_tastes
from pers_graph.results import Place, Taste
from tests.aspects.talk import ASPECTS, profile, said, street, usual_talk


def explainer_of(profiler):
    return Explainer(ExplainConfig(), profiler.priors, profiler.forecast, frozenset({"Restaurants"}))


EXPLAINER = explainer_of(profile(street(3), usual_talk(range(3)) + said(0, "ambience", 12))[0])


def claim(aspect, logit, praised=True, quote="Fine."):
    counts = (9, 1) if praised else (2, 9)
    return AspectEvidence(
        aspect, *counts, 0, 1, logit, praised, praised, not praised, aspect, quote=quote, quote_review="r"
    )


def place(*claims, name="p", categories=()):
    facts = Place(name, name, None, None, None, None, list(categories), None, None, next(iter(categories), None))
    return PlaceEvidence(facts, True, list(claims))


def items(*places):
    return present([Entry(each, rank, 0, None, None) for rank, each in enumerate(places, 1)], [], {}, EXPLAINER)[0]


def test_the_reason_and_the_caveat_follow_the_persons_tastes():
    evidence = place(claim("ambience", -1), claim("price", -1), claim("service", 0, praised=False))

    def chooser(aspect):
        return ReasonChooser(stated_tastes([aspect]), EXPLAINER)

    for aspect in ("ambience", "price"):
        assert chooser(aspect).reasons(evidence)[0].aspect == aspect
    assert "service" not in [each.aspect for each in chooser("service").reasons(evidence)]
    assert chooser("service").caveat(evidence).aspect == "service" and chooser("price").caveat(evidence) is None


def test_a_place_with_nothing_distinctive_is_called_an_all_rounder():
    def shown(**logits):
        (item,) = items(place(*(claim(aspect, logit) for aspect, logit in logits.items())))
        return item.aspect, item.reason

    assert shown(food=-9, service=-9) == (None, "An all-rounder, praised for food and service")
    assert shown(food=-5, service=5) == ("service", "service")
    assert shown(food=-5) == ("food", "food") and shown() == (None, None)


def test_a_reason_with_a_quote_comes_before_a_stronger_one_without():
    assert items(place(claim("service", 9, quote=None), claim("price", 1)))[0].aspect == "price"


def test_two_voices_and_no_quote_are_no_reason():
    assert items(place(replace(claim("food", 9, quote=None), positive=2)))[0].reason is None


def test_a_place_does_not_lead_with_what_most_of_its_peers_do_better():
    lagging = replace(claim("service", 9), peer_scope="10 km", percentile=30)
    assert items(place(lagging, claim("price", 1)))[0].aspect == "price"


def test_a_list_does_not_repeat_one_reason():
    alike = place(claim("service", 9), claim("price", 1), claim("ambience", 1))
    aspects = [item.aspect for item in items(*[alike] * 30)]
    assert aspects[0] == "service" and None not in aspects
    assert all(aspects[start : start + 10].count(name) <= 5 for start in range(21) for name in set(aspects))
    assert {item.aspect for item in items(*[place(claim("service", 9))] * 10)} == {"service"}


def test_the_forecast_learns_that_people_praise_what_they_and_others_did():
    dice, rows, pair = np.random.default_rng(0), [], ("ambience", "price")
    for number, visit in enumerate(dice.permutation(40 * 200)[:4000].tolist()):
        where, user = divmod(visit, 200)
        leaning = pair[(where if dice.random() < 0.5 else user) % 2]
        rows += [row for aspect in ("food", leaning) for row in said(where, aspect, 1, user=user, row=number)]
    profiler, profiles = profile(street(40), rows)

    def lead(where, tastes):
        evidence = place(*(claim(*row) for row in profiles.claims.filter(place=where)["aspect", "pull"].rows()))
        return ReasonChooser(tastes, explainer_of(profiler)).reasons(evidence)[0].aspect

    assert [lead(where, {}) for where in (0, 1)] == list(pair)
    assert lead(0, {aspect: Taste(aspect, 200, 200, 0.5, 2) for aspect in ("food", "price")}) == "price"


def test_a_liked_place_is_named_only_with_what_the_two_share():
    tacos = place(name="Rook", categories=["Mexican", "Restaurants"])
    liked = [
        place(name="Anvil", categories=["Steakhouses", "Restaurants"]),
        place(name="Diner", categories=["Restaurants"]),
        place(name="Kiln", categories=["Bakeries", "Mexican"]),
        place(name="Marigold", categories=["Mexican", "Restaurants"]),
    ]
    assert [(each.name, each.link) for each in linked(tacos, liked, EXPLAINER)] == [
        ("Marigold", "another Mexican place")
    ]


def test_a_list_names_one_liked_place_at_most_twice_in_ten():
    tacos, first, second = (place(name=name, categories=["Mexican"]) for name in ("Rook", "Marigold", "Plover"))
    chooser = BecauseChooser(EXPLAINER)
    named = [because and because.name for because in (chooser.choose(tacos, [first, second]) for _ in range(10))]
    assert named == ["Marigold", "Plover"] * 2 + [None] * 6


@pytest.mark.parametrize(
    ("category", "many", "one"),
    [
        ("Sandwiches", "Sandwich places", "Sandwich place"),
        ("Sushi Bars", "Sushi Bars", "Sushi Bar"),
        ("Bakeries", "bakeries", "Bakery"),
        ("American (New)", "New American places", "New American place"),
        ("Beauty & Spas", "Beauty & Spas places", "Beauty & Spas place"),
        ("Entire rental unit", "Entire rental units", "Entire rental unit"),
        ("Private room in home", "Private rooms in home", "Private room in home"),
        ("Art gallery", "Art galleries", "Art gallery"),
        ("Fitness", "Fitness places", "Fitness place"),
    ],
)
def test_categories_read_as_english(category, many, one):
    claim = {
        "positive": 9,
        "negative": 1,
        "praised": True,
        "faulted": False,
        "peer_scope": "10 km",
        "peers_mixed": False,
    }
    claim |= {"peer_category": category, "peers": 50, "beaten": 40, "percentile": 80}
    assert wording.reason(ASPECTS[0], claim).endswith(f"better than 80% of {many} nearby")
    assert wording.reason(ASPECTS[0], claim | {"peers_mixed": True}).endswith("of similar places nearby")
    assert wording.one_of(category) == one
