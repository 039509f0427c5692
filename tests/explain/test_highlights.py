"""Which of a place's highlights and complaints a person is told."""

from msgspec.structs import replace

from pers_graph.explain.because import linked
from pers_graph.explain.evidence import HighlightEvidence
from pers_graph.explain.presenting import Entry, present
from pers_graph.explain.reasons import stated_tastes
from pers_graph.results import Highlight
from tests.explain.test_reasons import EXPLAINER, claim, place


def thing(text, strength=1.0, aspect="food", praised=True, share=0.2, quote="Fine."):
    counts = (9, 0) if praised else (0, 9)
    return HighlightEvidence(text, praised, *counts, share, strength, aspect, quote=quote, quote_review="r")


def known_for(*things, claims=(), name="p"):
    evidence = place(*claims, name=name)
    evidence.highlights = list(things)
    return evidence


def items(*places, praised=(), cares=(), lead=None):
    entries = [Entry(each, rank, 0, None, None) for rank, each in enumerate(places, 1)]
    return present(entries, [], stated_tastes(cares), EXPLAINER, lead, praised)[0]


def texts(*places, **person):
    return [item.highlight and item.highlight.text for item in items(*places, **person)]


def test_the_highlight_follows_what_the_person_has_praised_or_asked_for():
    diner = known_for(thing("brisket", 1.2), thing("fish tacos"), thing("patio", 0.3, "ambience"))
    assert texts(diner) == ["brisket"]
    assert texts(diner, praised=[["shrimp taco"], ["tacos", "salsa"]]) == ["fish tacos"]
    assert texts(diner, cares=["ambience"]) == texts(diner, lead="ambience") == ["patio"]


def test_one_with_a_quote_comes_first_and_a_complaint_never_leads():
    assert texts(known_for(thing("brisket", 5, quote=None), thing("beans"))) == ["beans"]
    assert texts(known_for(thing("wait", praised=False))) == [None]


def test_a_list_does_not_repeat_itself():
    same = known_for(thing("tacos", 3), thing("salsa"))
    assert texts(same, known_for(thing("taco")), same, same) == ["tacos", None, "salsa", None]
    slow = known_for(thing("wait", aspect="service", praised=False))
    assert [item.caveat is not None for item in items(*[slow] * 4)] == [True, True, False, False]


def test_the_caveat_names_the_thing_that_is_faulted():
    rare = thing("wait", aspect="service", praised=False, share=0.02)
    slow = known_for(rare, claims=[claim("service", 0, praised=False)])
    (item,) = items(slow, cares=["service"])
    assert (item.caveat.aspect, item.caveat.reason) == ("service", "9 people complain of the wait")
    assert items(slow)[0].caveat is None
    assert items(known_for(claims=[claim("price", 0, praised=False)]), cares=["price"])[0].caveat.aspect == "price"


def test_a_few_voices_and_no_quote_are_no_highlight():
    assert texts(known_for(replace(thing("large trees", quote=None), positive=4))) == [None]


def test_an_incidental_aspect_is_a_reason_only_by_the_name_of_its_thing():
    amenities = replace(claim("amenities", 9), incidental=True, peer_scope="10 km", percentile=99)
    brisket, patio = thing("brisket", 2), thing("patio", aspect="amenities", quote="The patio is lovely.")
    (item,) = items(known_for(brisket, patio, claims=[amenities]))
    assert (item.aspect, item.reason) == ("amenities", "Liked for its patio: 9 people said so")
    assert (item.quote.text, item.comparison) == ("The patio is lovely.", None)
    for things in ([brisket], [brisket, replace(patio, share=0.02)], [patio]):  # The patio would be told twice.
        assert items(known_for(*things, claims=[amenities, claim("price", 1)]))[0].aspect == "price"
    assert items(known_for(brisket, claims=[amenities]), lead="amenities")[0].reason == "amenities"


def test_middling_food_is_not_praised_again_after_a_dish():
    food = replace(claim("food", -9), peer_scope="10 km", percentile=40)
    assert items(known_for(thing("brisket"), claims=[food]))[0].reason is None
    assert items(known_for(claims=[food]))[0].reason == "food"
    assert items(known_for(thing("brisket"), claims=[replace(food, percentile=90)]))[0].reason == "food"


def test_a_caveat_starts_with_but_only_after_praise():
    wait = thing("wait", aspect="service", praised=False)
    assert items(known_for(wait))[0].warning == "9 people complain of the wait"
    assert items(known_for(wait, thing("brisket")))[0].warning == "But 9 people complain of the wait"


def test_a_shared_highlight_links_a_liked_place():
    liked = [known_for(thing("brisket"), name="a"), known_for(thing("brisket", praised=False), name="b")]
    (because,) = linked(known_for(thing("brisket", share=0.1)), liked, EXPLAINER)
    assert not linked(known_for(thing("soup", share=0.3)), [known_for(thing("soup"), name="a")], EXPLAINER)
    assert (because.place_id, because.link) == ("a", "also known for its brisket")


def test_the_sentence_agrees_with_the_things_number():
    sentences = [Highlight(text, "food", 1412, 0, None).praise for text in ("tacos", "hummus")]
    assert sentences == [
        "Known for its tacos: 1,412 people praise them",
        "Known for its hummus: 1,412 people praise it",
    ]
