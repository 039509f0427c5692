import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest

from pers_graph.errors import BadInput, Conflict, NotFound
from pers_graph.recommend.reads import read_stored

MIXED = "The tacos were absolutely delicious. Sadly the waiter was rude and ignored us."


@pytest.fixture
def pers(spare_town):
    return spare_town.service


@pytest.fixture
def user(pers):
    """One whose stored list is served, whatever earlier tests have written."""
    pers.store_lists(["u10"])
    return "u10"


def ids(answer):
    return [item.place_id for item in answer.items]


def counts(pers, place):
    return {each.aspect: (each.positive, each.negative) for each in pers.place(place).aspects}


def copies_of(pers, text):
    """How many properties, of any node or edge, hold the text."""
    found = "RETURN count(*) AS count"
    holds = "WHERE any(key IN keys(x) WHERE toStringOrNull(x[key]) CONTAINS $text)"
    rows = pers.query(f"MATCH (x) {holds} {found} UNION ALL MATCH ()-[x]->() {holds} {found}", text=text)
    return sum(row["count"] for row in rows)


def test_a_review_changes_the_place_and_the_list_at_once_and_deleting_it_undoes_that(pers, user):
    before = pers.recommend(user)
    place = before.items[0].place_id
    detail, tally = pers.place(place), counts(pers, place)
    stored = pers.add_review(user, place, MIXED, stars=3)
    assert stored.created and stored.aspects["food"] > 0 > stored.aspects["service"]
    assert counts(pers, place)["service"] == (tally["service"][0], tally["service"][1] + 1)
    assert read_stored(pers.graph, user, "core") is None and place not in ids(pers.recommend(user))
    pers.delete_review(stored.id)
    assert pers.recommend(user) == before and pers.place(place) == detail


@pytest.mark.parametrize("method", ["core", "rank", "dense"])
def test_other_users_stored_lists_show_the_new_evidence(pers, user, method):
    place = pers.recommend(user).items[0].place_id
    for number in range(4):
        pers.add_review(f"dog-{method}-{number}", place, "Very dog friendly, they brought our puppy a bowl.", stars=5)
    assert read_stored(pers.graph, user, method)
    assert pers.recommend(user, explain=method) == next(pers.recommend_many([user], explain=method))


def test_a_review_sent_twice_is_stored_once(pers):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: pers.add_review("twice", "p3", MIXED, stars=3), range(4)))
    assert sum(result.created for result in results) == pers.user("twice").reviews == 1
    with pytest.raises(Conflict):
        pers.add_review("twice", "p3", "Other words.", review_id=results[0].id)
    assert len(pers.recommend("twice").items) == 10


def test_deleting_a_user_removes_their_words_for_good(pers, town_dump):
    quoted = "MATCH (p)-[k:KNOWN_FOR]->(), (u)-[:WROTE]->(:Review {id: k.quote_review})"
    author = pers.query(f"{quoted} WHERE u.id > 'u3' RETURN u.id AS id ORDER BY id")[0]["id"]
    written = [row["id"] for row in pers.query("MATCH (:User {id: $id})-[:WROTE]->(r) RETURN r.id AS id", id=author)]
    pers.add_review(author, "p5", "The zabaglione here is wonderfully light and delicious.", stars=5)
    other = pers.query("MATCH (u)-[:WROTE]->(r:Review {source: 'yelp'}) WHERE u.id < 'u2' RETURN r.id AS id")[0]["id"]
    assert copies_of(pers, "zabaglione")
    pers.delete_user(author)
    pers.delete_review(other)
    pers.load("yelp", town_dump)
    gone = [author, other, *written]
    assert not copies_of(pers, "zabaglione")
    assert not pers.query("MATCH (n) WHERE n.id IN $ids RETURN n", ids=gone)
    assert not pers.query("MATCH ()-[k:KNOWN_FOR]->() WHERE k.quote_review IN $ids RETURN k", ids=gone)


def test_a_closed_place_leaves_every_list_and_the_lists_stay_full(pers, user):
    before = pers.recommend(user, n=11)
    place = before.items[0].place_id
    pers.set_open(place, False)
    assert ids(pers.recommend(user)) == ids(before)[1:] and "closed" in pers.explain(user, place).summary
    assert all(len(a.items) == 10 and place not in ids(a) for a in pers.recommend_many(["u1", "u2", "u3", user]))
    pers.set_open(place, True)
    assert ids(pers.recommend(user)) == ids(before)[:10]


def test_not_interested(pers, user):
    before = ids(pers.recommend(user, n=11))
    pers.set_interest(user, before[0], False)
    assert ids(pers.recommend(user)) == before[1:] and before[0] not in ids(pers.recommend_group([user, "u2"]))
    pers.set_interest(user, before[0], True)
    assert ids(pers.recommend(user)) == before[:10]


def test_a_new_place_is_found_and_reviewed_at_once(pers):
    facts = {"lat": 41.0, "lon": -101.0, "categories": ["Cafes"]}
    new = pers.add_place("Kettle & Crumb", **facts)
    assert new.created and not pers.add_place("Kettle & Crumb", **facts).created
    with pytest.raises(Conflict):
        pers.add_place("Another name", place_id=new.id)
    for author in ("early-1", "early-2"):
        pers.add_review(author, new.id, "The scones here are fresh and delicious.", date=dt.date(2020, 1, 1))
    assert [found.place_id for found in pers.search("kettle & crumb", aspect="food")] == [new.id]
    assert "after the last build" in pers.explain("u1", new.id).summary
    assert len(pers.recommend("early-1").items) == 10


def test_refused_writes_store_nothing(pers):
    pers.query("CREATE (:User {id: 'foreign', note: 'of another program'})")
    attempts = [
        (NotFound, lambda: pers.add_review("never", "nowhere", "Good.")),
        (BadInput, lambda: pers.add_review("never", "p1", "Good.", stars=6)),
        (BadInput, lambda: pers.add_review("never", "p1")),
        (Conflict, lambda: pers.add_review("foreign", "p1", "Good.")),
        (NotFound, lambda: pers.delete_user("foreign")),
        (NotFound, lambda: pers.delete_review("never")),
        (NotFound, lambda: pers.set_open("nowhere", False)),
    ]
    for error, attempt in attempts:
        with pytest.raises(error):
            attempt()
    found = pers.query("MATCH (u:User) WHERE u.id IN ['never', 'foreign'] RETURN u, COUNT { (u)--() } AS edges")
    assert found == [{"u": {"id": "foreign", "note": "of another program"}, "edges": 0}]
