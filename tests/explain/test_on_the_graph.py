"""Every claim can be recomputed from the graph."""

import pytest

from pers_graph.aspects.mentions import NEUTRAL_BAND
from pers_graph.errors import BadInput, NotFound
from pers_graph.graph.connection import cypher
from pers_graph.loaders.town import planted_qualities

USERS = [f"u{number}" for number in range(1, 60)]


def test_counts_are_those_of_each_persons_latest_review(pers):
    rows = pers.query(
        """
        MATCH (place)-[known:KNOWN_FOR]->(aspect)
        WITH known, COLLECT {
          MATCH (place)<-[:REVIEWS]-(review)<-[:WROTE]-(user) UNWIND range(0, size(review.aspects) - 1) AS i
          WITH user, review, i WHERE review.aspects[i] = aspect.name
          WITH user, review, i ORDER BY review.date, review.id
          WITH user, collect(review.polarities[i]) AS own RETURN own[-1]
        } AS views
        RETURN [known.positive, known.negative] AS claimed,
          [size([v IN views WHERE v > $clear]), size([v IN views WHERE v < -$clear])] AS counted
        """,
        clear=NEUTRAL_BAND,
    )
    assert len(rows) > 500 and all(row["claimed"] == row["counted"] for row in rows)


def test_a_places_page_has_the_reviews_quotes_and_years_behind_each_claim(pers):
    place = pers.place(pers.search(n=1)[0].place_id)
    assert pers.place_reviews(place.place_id).total == place.reviews
    assert any(len(each.quotes) > 1 for each in place.aspects)
    for each in place.aspects:
        behind = {
            side: pers.place_reviews(place.place_id, aspect=each.aspect, side=side, n=1000).reviews
            for side in ("positive", "negative")
        }
        assert (len(behind["positive"]), len(behind["negative"])) == (each.positive, each.negative)
        for year in each.years:
            assert year.positive == sum(review.date.year == year.year for review in behind["positive"])
            assert (year.peers_positive is None) == (each.comparison is None)
        agreeing = {review.review_id: review for review in behind["positive" if each.praised else "negative"]}
        assert each.quotes[:1] == ([each.quote] if each.quote else [])
        for quote in each.quotes:
            review = agreeing[quote.review_id]
            assert quote.text in review.text and (quote.date, quote.stars) == (review.date, review.stars)


def test_a_places_reviews_come_in_pages_and_bad_options_are_refused(pers):
    place_id = pers.search(n=1)[0].place_id
    whole = pers.place_reviews(place_id, n=12).reviews
    assert [review.date for review in whole] == sorted((review.date for review in whole), reverse=True)
    assert pers.place_reviews(place_id, n=4, offset=8).reviews == whole[8:]
    assert pers.place_reviews(place_id, offset=10**30).reviews == []
    for options in ({"aspect": "valet"}, {"side": "positive"}, {"aspect": "food", "side": "up"}, {"offset": -1}):
        with pytest.raises(BadInput):
            pers.place_reviews(place_id, **options)
    with pytest.raises(NotFound):
        pers.place_reviews("nowhere")


def test_comparisons_are_those_of_the_other_places(pers):
    every = cypher("browser/check_a_comparison").replace(" LIMIT 10", "")
    rows = pers.query(every)
    assert len(rows) > 200
    for row in rows:
        assert (row["peers_claimed"], row["beaten_claimed"]) == (row["peers"], row["beaten"]) and row["peers"] >= 20
        assert "better than" not in row["reason"] or f" {100 * row['beaten'] // row['peers']}% " in row["reason"]
        assert "100%" not in row["reason"]


def test_quotes_are_word_for_word_and_because_is_a_liked_place(pers):
    items = [(answer.user_id, item) for answer in pers.recommend_many(USERS) for item in answer.items]
    reviews = pers.query(
        "MATCH (u)-[:WROTE]->(r)-[:REVIEWS]->(p) "
        "RETURN r.id AS id, u.id AS user, p.id AS place, r.text AS text, r.stars AS stars"
    )
    by_id = {review["id"]: review for review in reviews}
    liked = {(review["user"], review["place"]) for review in reviews if review["stars"] >= 4}
    quoted = [
        (item, claim.quote)
        for _, item in items
        for claim in (item, item.caveat, *item.other_reasons)
        if claim and claim.quote
    ]
    assert sum(item.quote is not None for _, item in items) > 0.9 * len(items)
    for item, quote in quoted:
        assert by_id[quote.review_id]["place"] == item.place_id and quote.text in by_id[quote.review_id]["text"]
    because = [(user, item.because.place_id) for user, item in items if item.because]
    assert len(because) > len(items) / 10 and set(because) <= liked


def test_reasons_vary_and_name_real_strengths(pers):
    items = [item for answer in pers.recommend_many(USERS) for item in answer.items if item.aspect]
    aspects = [item.aspect for item in items]
    assert len(set(aspects)) >= 6 and max(map(aspects.count, set(aspects))) < len(items) / 2
    planted = planted_qualities().rows_by_key("place_id", named=True, unique=True)
    assert sum(planted[item.place_id][item.aspect] > 0 for item in items) > 0.9 * len(items)
