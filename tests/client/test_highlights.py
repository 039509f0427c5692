"""Highlights in the graph, in lists, and through writes."""

import pytest

from pers_graph.recommend.reads import read_stored

USERS = [f"u{number}" for number in range(1, 40)]
EDGES = """
    MATCH (place:Place)-[edge:PRAISED_FOR|FAULTED_FOR]->(term:Term) WHERE $place IN [place.id, 'any']
    RETURN place.id AS place, place.name AS name, type(edge) AS kind, term.text AS term, properties(edge) AS facts
    ORDER BY place, term
"""


def texts(highlights):
    return [each.text for each in highlights]


def test_items_lead_with_a_dish_and_a_quote_that_holds_it(pers):
    answers = list(pers.recommend_many(USERS))
    highlights = [item.highlight for answer in answers for item in answer.items if item.highlight]
    quoted = [each for each in highlights if each.quote]
    assert len(quoted) > 0.7 * sum(len(answer.items) for answer in answers) and len(set(texts(highlights))) > 25
    assert all(each.text.lower().removesuffix("s") in each.quote.text.lower() for each in quoted)
    assert sum(each.aspect == "food" for each in highlights) > len(highlights) / 2
    for answer in answers:
        shown = [row["highlight"] for row in answer.rows() if row["highlight"]]
        assert len(shown) == len(set(shown))


def test_stored_and_live_lists_agree(pers):
    assert read_stored(pers.graph, "u1", "core")
    assert pers.recommend("u1") == next(pers.recommend_many(["u1"]))


def test_edges_name_things_and_their_counts_are_those_of_the_reviews(pers):
    edges = pers.query(EDGES, place="any")
    terms = {edge["term"] for edge in edges}
    assert {"fish tacos", "green curry", "wait"} <= terms and not terms & {"food", "staff", "waiter", "place", "pizza"}
    for edge in edges[::25]:
        for side in ("positive", "negative"):
            assert pers.place_reviews(edge["place"], highlight=edge["term"], side=side).total == edge["facts"][side]


@pytest.mark.slow
def test_writes_and_erasures_keep_highlights_current(spare_town):
    pers = spare_town.service
    place = pers.add_place("The Tin Kettle", categories=["Cafes"]).id
    text = "The fish tacos were delicious. The wait was terrible. The zorblax pudding was delicious."
    for number in range(4):
        pers.add_review("kettle-0", place, f"{text} Visit {number}.", stars=4)
    assert pers.place(place).highlights == []

    for number in (1, 2):
        pers.add_review(f"kettle-{number}", place, text, stars=4)
    detail = pers.place(place)
    # A phrase that no build has met waits until a quote of it has been checked.
    assert (texts(detail.highlights), texts(detail.complaints)) == (["fish tacos"], ["wait"])
    assert (detail.highlights[0].aspect, detail.highlights[0].positive) == ("food", 3)

    pers.delete_user("kettle-1")
    assert pers.query(EDGES, place=place) == []


@pytest.mark.slow
def test_a_write_leaves_what_the_build_made_and_an_erased_quote_goes(spare_town):
    pers = spare_town.service
    place = next(edge["place"] for edge in pers.query(EDGES, place="any") if "quote" in edge["facts"])
    built = pers.query(EDGES, place=place)
    pers.delete_review(pers.add_review("passer-by", place, "The soup was fine.").id)
    assert pers.query(EDGES, place=place) == built

    review = next(edge["facts"]["quote_review"] for edge in built if "quote" in edge["facts"])
    pers.delete_review(review)
    assert all(edge["facts"].get("quote_review") != review for edge in pers.query(EDGES, place=place))
