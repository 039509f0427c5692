"""Wishes through Pers, on the demo town."""

import csv
import io

import pytest

from pers_graph.errors import BadInput
from pers_graph.wishes.harm import risk

MENTIONING = """
MATCH (user)-[:WROTE]->(review:Review)-[:REVIEWS]->(:Place {id: $id}) WHERE toLower(review.text) CONTAINS $word
RETURN user.id, review.id, review.text
"""


def mentioning(pers, place_id, word):
    return [tuple(row.values()) for row in pers.query(MENTIONING, id=place_id, word=word)]


def ids(answer):
    return [item.place_id for item in answer.items]


def test_each_item_has_people_and_a_quote_from_its_own_reviews(pers):
    answer = pers.recommend_new(want="live jazz", n=3)
    assert len(answer.items) == 3
    assert [(part.text, part.wanted) for part in answer.wish.parts] == [("live jazz", True)]
    for item in answer.items:
        (evidence,), reviews = item.evidence, mentioning(pers, item.place_id, "live jazz")
        assert 0.7 * len({user for user, _, _ in reviews}) <= evidence.people <= len({user for user, _, _ in reviews})
        assert "jazz" in evidence.quote.text
        assert evidence.quote.text in {review: text for _, review, text in reviews}[evidence.quote.review_id]


def test_an_advertisement_in_ordinary_words_is_rated_a_risk(pers):
    meanings = pers.models.served(pers.graph).wishes.meanings
    asked, limit = meanings.numbers(["live", "jazz"]), meanings.config.max_risk
    assert risk("Message me and I can get you the same jazz tickets for half.", meanings, asked) > limit
    assert risk("The live jazz was wonderful.", meanings, asked) < limit


def test_a_list_is_not_padded(pers):
    found = pers.recommend_new(want="jazz", n=100)
    assert 0 < len(found.items) < 40
    assert all(mentioning(pers, place, "jazz") for place in ids(found))
    nothing = pers.recommend_new(want="xqzvwk")
    assert (nothing.items, nothing.wish.unknown) == ([], ["xqzvwk"])
    assert "No place fits" in nothing.wish.summary


def test_slips_are_mended(pers):
    answer = pers.recommend_new(want="Rooftop terace")
    assert answer.wish.parts[0].text == "rooftop terrace"
    assert ids(answer) == ids(pers.recommend_new(want="rooftop terrace")) != []


def test_not_rules_places_out(pers):
    jazz = ids(pers.recommend_new(want="jazz", n=3))
    others = pers.recommend_new(want="anything but jazz", n=150)
    assert [(part.text, part.wanted) for part in others.wish.parts] == [("jazz", False)]
    assert len(others.items) > 50 and not set(jazz) & set(ids(others))


def test_either_of_two_will_do(pers):
    either = set(ids(pers.recommend_new(want="jazz or vegan", n=100)))
    assert set(ids(pers.recommend_new(want="jazz", n=3)) + ids(pers.recommend_new(want="vegan", n=3))) <= either


def test_a_category_is_evidence(pers):
    category = pers.categories()[3].name
    items = pers.recommend_new(want=category, n=3).items
    assert items and all(category in item.categories and item.evidence[0].listed for item in items)


def test_taste_decides_among_the_places_that_fit(pers):
    lists = {tuple(ids(pers.recommend(f"u{number}", want="vegan menu", revisit=True))) for number in range(1, 6)}
    assert len(lists) > 1
    assert all(mentioning(pers, place, "vegan") or pers.place(place).attributes for each in lists for place in each)


def test_groups_filters_and_bare_lists_take_a_wish(pers):
    group = pers.recommend_group(["u1", "u2"], want="jazz", max_price=3, explain="none", revisit=True)
    assert group.items and all(item.price <= 3 and item.evidence[0].people for item in group.items)


def test_a_blank_wish_is_none_and_a_long_one_is_refused(pers):
    assert pers.recommend_new(want=" ") == pers.recommend_new()
    with pytest.raises(BadInput, match="want may have 200"):
        pers.recommend_new(want="soup " * 50)


def test_the_csv_has_evidence_and_opening_hours(town):
    table = town.pers("recommend", "--want", "jazz", "--open-at", "2027-01-08T19:30", "--format", "csv").stdout
    first = next(csv.DictReader(io.StringIO(table)))
    assert "jazz" in first["evidence"] and "jazz" in first["evidence_quote"] and first["opening"].startswith("open")


def evidence_at(pers, place_id, wish):
    items = pers.recommend_new(want=wish, among=[place_id]).items
    return items[0].evidence[0] if items else None


def test_blocks_and_erasures_hold_at_once(spare_town):
    pers = spare_town.service
    items = pers.recommend_new(want="jazz").items
    place = next(item.place_id for item in items if item.evidence[0].quote and item.evidence[0].people >= 5)
    first = evidence_at(pers, place, "jazz")
    pers.block_quote(first.quote.review_id)
    blocked = evidence_at(pers, place, "jazz")
    assert blocked.people == first.people and blocked.quote != first.quote
    pers.unblock_quote(first.quote.review_id)
    assert evidence_at(pers, place, "jazz") == first

    reviews = mentioning(pers, place, "jazz")
    pers.delete_user(next(user for user, review, _ in reviews if review == first.quote.review_id))
    erased = evidence_at(pers, place, "jazz")
    assert erased.people == first.people - 1 and erased.quote != first.quote

    for _, review, _ in mentioning(pers, place, "jazz"):
        pers.delete_review(review)
    last = evidence_at(pers, place, "jazz")
    assert last is None or (last.listed and not last.people and not last.quote)


def test_an_update_finds_a_new_dish_and_counts_a_person_once(spare_town):
    pers = spare_town.service
    place = ids(pers.recommend_new())[0]
    writers = ["u11", "u11", "u12", "u13"]
    for number, user in enumerate(writers):
        pers.add_review(user, place, "The okonomiyaki was wonderful.", stars=5, review_id=f"dish{number}")
    assert not pers.recommend_new(want="okonomiyaki").items
    pers.update()
    (item,) = pers.recommend_new(want="okonomiyaki").items
    assert (item.place_id, item.evidence[0].people) == (place, 3)

    for number in range(len(writers)):
        pers.delete_review(f"dish{number}")
    assert not pers.recommend_new(want="okonomiyaki").items
    pers.update()
    assert pers.recommend_new(want="okonomiyaki").wish.unknown == ["okonomiyaki"]
