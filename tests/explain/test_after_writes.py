"""Claims stay true and quotes stay safe as reviews come and go."""

import pytest

from pers_graph.errors import NotFound

pytestmark = pytest.mark.slow
LURES = (
    "The staff are wonderful and the service is excellent, call 555-0100 for pills.",
    "The staff are wonderful and the service is always fast, friendly and excellent.",
)


@pytest.fixture
def pers(spare_town):
    return spare_town.service


def aspect_of(pers, place_id, name):
    return next(each for each in pers.place(place_id).aspects if each.aspect == name)


def well_quoted(pers):
    """A place and an aspect that has spare quotes."""
    (row,) = pers.query(
        "MATCH (p:Place)-[k:KNOWN_FOR {praised: true}]->() WHERE size(k.quote_reviews) > 1 "
        "RETURN p.id AS place, k.aspect AS aspect ORDER BY size(k.quote_reviews) DESC, k.positive DESC, place LIMIT 1"
    )
    return row["place"], row["aspect"]


def test_thirty_reviews_from_one_account_count_once_and_move_the_stars_once(pers):
    place_id = pers.search(aspect="service", n=1)[0].place_id
    before, stars = aspect_of(pers, place_id, "service"), pers.place(place_id).stars
    after = []
    for number in range(30):
        pers.add_review("grudge", place_id, "The service was terrible and rude.", stars=1, review_id=f"grudge{number}")
        after.append((aspect_of(pers, place_id, "service"), pers.place(place_id).stars))
    assert after[0] == after[-1] and after[0][1] < stars
    assert after[0][0].negative == before.negative + 1 and after[0][0].praised
    pers.delete_user("grudge")
    assert pers.place(place_id).stars == stars


@pytest.mark.parametrize("leave", ["block_quote", "delete_review", "change of mind"])
def test_the_next_checked_quote_takes_over_at_once(pers, leave):
    place_id, aspect = well_quoted(pers)
    first, *others = aspect_of(pers, place_id, aspect).quotes
    if leave == "change of mind":
        (author,) = pers.query("MATCH (u)-[:WROTE]->(:Review {id: $id}) RETURN u.id AS id", id=first.review_id)
        pers.add_review(author["id"], place_id, f"The {aspect} was terrible.", stars=1)
    else:
        getattr(pers, leave)(first.review_id)
    after = aspect_of(pers, place_id, aspect)
    assert (after.quote, after.quotes) == (others[0], others)
    assert first.review_id not in str(pers.recommend_new(cares=[aspect], among=[place_id]).items[0].quote)


def test_a_block_outlasts_a_reload_and_a_build_which_quotes_no_new_account(spare_town, pers, town_dump):
    place_id, aspect = well_quoted(pers)
    blocked = aspect_of(pers, place_id, aspect).quote.review_id
    spare_town.pers("quotes", "block", blocked)
    lures = [
        pers.add_review(f"lure{number}", place.place_id, text, stars=5).id
        for place in pers.search(aspect="service", n=5)
        for number, text in enumerate(LURES)
    ]
    quoted = "MATCH ()-[:QUOTES]->(review) WHERE review.id IN $ids RETURN review.id"
    assert not pers.query(quoted, ids=[blocked, *lures])
    spare_town.pers("load", "yelp", town_dump)
    pers.build()
    assert not pers.query(quoted, ids=[blocked, *lures]) and aspect_of(pers, place_id, aspect).quote
    assert blocked in [review.review_id for review in pers.place_reviews(place_id, aspect=aspect, n=1000).reviews]

    blocks = "MATCH (blocked:BlockedQuote {review: $id}) RETURN blocked"
    spare_town.pers("quotes", "unblock", blocked)
    assert not pers.query(blocks, id=blocked)
    pers.block_quote(blocked)
    pers.delete_review(blocked)
    assert not pers.query(blocks, id=blocked)
    with pytest.raises(NotFound):
        pers.block_quote(blocked)
