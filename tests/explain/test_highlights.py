"""Which of a place's highlights and complaints a person is told."""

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


def test_a_shared_highlight_links_a_liked_place():
    liked = [known_for(thing("brisket"), name="a"), known_for(thing("brisket", praised=False), name="b")]
    (because,) = linked(known_for(thing("brisket")), liked, EXPLAINER)
    assert (because.place_id, because.link) == ("a", "also known for its brisket")


def test_the_sentence_agrees_with_the_things_number():
    sentences = [Highlight(text, "food", 1412, 0, None).praise for text in ("tacos", "hummus")]
    assert sentences == [
        "Known for its tacos: 1,412 people praise them",
        "Known for its hummus: 1,412 people praise it",
    ]
