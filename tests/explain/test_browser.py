"""Each query of cypher/browser/ shows what the API answers, or says why it cannot."""

import json
import re
import shlex
from collections import Counter

import pytest

from pers_graph.errors import BadInput
from pers_graph.graph import browser

GROUPS = {f"{method}_groups": method for method in ("core", "rank", "dense")}
ABOUT_A_LIST = ["list_with_quotes", "explained_list", "why_this_place", "hits_in_gds", *GROUPS]
ABOUT_PLACES = ["best_nearby", "highlights", "most_faulted", "where_to_find", "check_a_comparison"]
OTHERS = ["people_with_my_taste", "clusters", "aspect_terms"]


def column(rows, name):
    return [row[name] for row in rows]


def check_list_with_quotes(pers, user, answer):
    shown = ("user", "rank", "place", "highlight", "reason", "quote", "because_you_liked")
    given = ("user_id", "rank", "name", "highlight", "reason", "quote", "because")
    rows = pers.saved_query("list_with_quotes", user=user)
    assert [[row[name] for name in shown] for row in rows] == [[row[name] for name in given] for row in answer.rows()]


def check_explained_list(pers, user, answer):
    rows = pers.saved_query("explained_list", user=user)
    cared_for = {taste.aspect for taste in pers.user(user).tastes if taste.lift >= 1}
    for row, item in zip(rows, answer.items, strict=True):
        assert (row["person"]["id"], row["place"]["id"], row["reason"]) == (user, item.place_id, item.reason)
        assert (row["highlight"] and row["highlight"]["text"]) == (item.highlight and item.highlight.text)
        aspect = row["aspect"] and row["aspect"]["name"]
        if item.aspect or not item.quote:
            assert aspect == item.aspect
        else:  # An all-rounder is drawn with the strength that its quote proves.
            assert aspect.replace("_", " ") in item.reason
        assert bool(row["cares"]) == (aspect in cared_for)


def check_why_this_place(pers, user, answer):
    assert pers.saved_query("why_this_place", user=user)[0]["place"]["id"] == answer.items[0].place_id
    for item in answer.items:
        (row,) = pers.saved_query("why_this_place", user=user, place=item.place_id)
        assert (row["reason"], row["quote"]) == (item.reason, item.quote and item.quote.text)
        assert (row["proof"] and row["proof"][0]["id"]) == (item.quote and item.quote.review_id)
        assert {path[-1]["id"] for path in row["liked"]} == ({item.because.place_id} if item.because else set())


def check_groups_and_hits(pers, user, answer):
    names = {item.place_id: item.name for item in answer.items}
    for query, method in GROUPS.items():
        groups = pers.recommend(user, explain=method).groups
        expected = [("+".join(each.aspects) or each.label, [names[id] for id in each.place_ids]) for each in groups]
        assert [(row["aspects"], row["places"]) for row in pers.saved_query(query, user=user)] == expected
    cores, rows = [group for group in answer.groups if group.aspects], pers.saved_query("hits_in_gds", user=user)
    if not cores:
        assert "No place" in rows[0]["note"]
        return
    linked = {place for core in cores for place in core.place_ids}
    nodes = [*(core.aspects[0] for core in cores), *(names[place] for place in linked)]
    assert rows[0]["name"] == cores[0].aspects[0] and Counter(column(rows, "name")) == Counter(nodes)


def check_lists(pers, user):
    answer = next(pers.recommend_many([user]))  # which never reads a stored list
    for check in (check_list_with_quotes, check_explained_list, check_why_this_place, check_groups_and_hits):
        check(pers, user, answer)


def follow_the_note(pers, user):
    """Each query shows no list, and gives a command that makes it show the API's."""
    for name in ABOUT_A_LIST:
        (row,) = pers.saved_query(name, user=user)
        assert {name for name, value in row.items() if value} <= {"user", "user_name", "note"}
        assert row["user"] == user and shlex.split(row["note"].partition("run: ")[2]) == ["pers", "store", "--", user]
    pers.store_lists([user])
    check_lists(pers, user)


def check_places(pers, places):
    """`places` are the details of all that are open."""
    rows = pers.saved_query("best_nearby")
    for asked in ({name: rows[0][name] for name in ("aspect", "lat", "lon")}, {"aspect": "price"}):
        asked = {"lat": places[0].lat, "lon": places[0].lon} | asked
        found = [(each.name, each.distance_km, each.reason) for each in pers.search(**asked, radius_km=5, n=10)]
        rows = pers.saved_query("best_nearby", **asked)
        assert found and [(row["place"], row["km"], row["reason"]) for row in rows] == found

    drawn = {}
    for place, kind, term in column(pers.saved_query("highlights"), "path"):
        drawn.setdefault(place["id"], set()).add((kind, term["text"]))
    by_id = {place.place_id: place for place in places}
    assert len(drawn) == 10
    for place_id, things in drawn.items():
        kinds = {"PRAISED_FOR": by_id[place_id].highlights, "FAULTED_FOR": by_id[place_id].complaints}
        assert len(things) == sum(map(len, kinds.values()))
        assert Counter(kind for kind, _ in things) == +Counter({kind: len(own) for kind, own in kinds.items()})

    faults = sorted(
        (each.score, place.place_id, each.reason, each.quote and each.quote.text)
        for place in places
        for each in place.aspects
        if each.faulted
    )
    rows = pers.saved_query("most_faulted")
    assert faults and [(row["id"], row["complaint"], row["quote"]) for row in rows] == [f[1:] for f in faults[:20]]

    rows = pers.saved_query("where_to_find")
    assert len(rows) == 25
    for row in rows:
        praise = {(each.positive, each.quote and each.quote.text) for each in by_id[row["id"]].highlights}
        assert (row["people"], row["quote"]) in praise

    rows = pers.saved_query("check_a_comparison")
    assert len(rows) == 10
    for row in rows:
        (claim,) = (each for each in by_id[row["id"]].aspects if each.reason == row["reason"])
        assert (claim.comparison.peers, claim.comparison.beaten) == (row["peers_claimed"], row["beaten_claimed"])


def open_places(pers):
    return [pers.place(found.place_id) for found in pers.search(n=1000)]


def test_no_query_is_left_untested():
    assert sorted([*ABOUT_A_LIST, *ABOUT_PLACES, *OTHERS]) == browser.query_names()


def test_the_queries_about_a_list_find_it_in_the_same_way():
    """A file that is to be pasted cannot include another."""
    shared = re.compile(r"^MATCH \(marker:PERS\).*// End of the shared part", re.DOTALL | re.MULTILINE)
    assert len({shared.search(browser.saved_query(name))[0] for name in ABOUT_A_LIST}) == 1


def test_browser_is_given_each_parameter_and_the_style():
    parameters, _, style = browser.post_connect_commands().split("; ")
    used = {name for query in browser.query_names() for name in re.findall(r"\$(\w+)", browser.saved_query(query))}
    assert set(re.findall(r"(\w+): null", parameters)) == used
    rules, grass = json.loads(style.removeprefix("style ")), (browser.FOLDER / "style.grass").read_text()
    assert sum(map(len, rules.values())) == grass.count(";") and rules["node.Place"]["caption"] == "{name}"


@pytest.mark.slow
def test_the_lists_that_a_build_stores_are_shown_as_the_api_gives_them(pers):
    stored = column(pers.query("MATCH (u:User)-[:RECOMMENDED {rank: 1}]->() RETURN u.id AS id ORDER BY id"), "id")
    answers = list(pers.recommend_many(stored))
    cases = {
        "an all-rounder": lambda answer: any(item.quote and not item.aspect for item in answer.items),
        "a liked place": lambda answer: any(item.because for item in answer.items),
    }
    for case, holds in cases.items():
        users = [answer.user_id for answer in answers if holds(answer)]
        assert users, f"No list of the town has {case}."
        check_lists(pers, users[0])
    for answer in answers[:50]:
        check_list_with_quotes(pers, answer.user_id, answer)


@pytest.mark.slow
def test_each_query_names_its_user_and_says_when_there_is_none(pers):
    for name in [*ABOUT_A_LIST, "people_with_my_taste"]:
        rows = pers.query(browser.saved_query(name))  # as it stands, with no parameter
        ((user, user_name, note),) = {(row["user"], row["user_name"], row["note"]) for row in rows}
        assert (user_name, note) == (pers.user(user).name, None) and rows == pers.saved_query(name, user=user)
        (row,) = pers.saved_query(name, user="nobody")
        assert (row["user"], row["note"]) == ("nobody", "There is no such user.")
    assert "pers explain" in pers.saved_query("why_this_place", place="nowhere")[0]["note"]
    assert pers.query("CALL gds.graph.list()") == []
    with pytest.raises(BadInput, match="list_with_quotes"):
        pers.saved_query("../serve/user")


@pytest.mark.slow
def test_people_clusters_and_terms_are_the_apis(pers):
    rows = pers.saved_query("people_with_my_taste")
    user = pers.user(rows[0]["user"])
    fans = {}
    for found in pers.search(closed=True, n=1000):
        reviews = pers.place_reviews(found.place_id, n=1000).reviews
        fans[found.place_id] = (found.name, {review.user_id for review in reviews if review.stars >= 4})
    for row in rows:
        assert pers.user(row["id"]).cluster == user.cluster == "+".join(row["both_care_about"])
        both = [name for name, users in fans.values() if {user.user_id, row["id"]} <= users]
        assert both and sorted(row["both_liked"]) == sorted(both)

    shown = {row["cluster"]["id"]: row["cluster"]["aspects"] for row in pers.saved_query("clusters")}
    assert shown == {cluster.cluster_id: cluster.aspects for cluster in pers.clusters()}

    terms = {}
    for term, _, aspect in column(pers.saved_query("aspect_terms"), "path"):
        terms.setdefault(aspect["name"], []).append(term["text"])
    assert terms == {aspect.name: aspect.terms[:10] for aspect in pers.aspects() if aspect.terms}


def test_a_list_that_is_missing_or_outdated_is_not_shown_until_it_is_stored(spare_town):
    pers = spare_town.service
    awkward = "-it's $(new)"
    pers.set_preferences(awkward, likes=["p1"], cares=["price"])
    follow_the_note(pers, awkward)

    user = pers.saved_query("list_with_quotes")[0]["user"]
    changes = (
        lambda item: pers.edit_place(item.place_id, open=False),
        lambda item: pers.block_quote(item.quote.review_id),
        lambda item: pers.add_review("a stranger", item.place_id, "Awful food, rude staff, and too dear.", stars=1),
        lambda item: pers.add_review(user, item.place_id, stars=5),
        lambda _: pers.update(),
    )
    for change in changes:
        change(next(item for item in pers.recommend(user).items if item.quote))
        follow_the_note(pers, user)


def test_a_reason_that_names_a_thing_has_that_things_quote(spare_town):
    pers = spare_town.service
    pers.query(
        "MATCH (p:Place)-[known:KNOWN_FOR]->() WHERE p.id IN $ids SET known.incidental = true "
        "WITH DISTINCT p MATCH (p)-[summary:SUMMARISED_IN]->() DELETE summary",
        ids=[item.place_id for item in pers.recommend("u6").items],
    )
    pers.store_lists(["u6"])
    assert pers.query("MATCH (:User {id: 'u6'})-[item:RECOMMENDED]->() WHERE item.quoted_term IS NOT NULL RETURN 1")
    check_lists(pers, "u6")


def test_places_that_nothing_can_be_said_of_go_to_others(spare_town):
    pers = spare_town.service
    listed = [item.place_id for item in pers.recommend("u5").items]
    for silent in (listed[1:4], listed):
        pers.query("MATCH (p:Place)-[claims:KNOWN_FOR|SUMMARISED_IN]->() WHERE p.id IN $ids DELETE claims", ids=silent)
        pers.store_lists(["u5"])
        assert set(silent) <= set(pers.recommend("u5").groups[-1].place_ids)
        check_lists(pers, "u5")


def test_the_queries_about_places_agree_with_the_api_and_leave_out_closed_ones(spare_town):
    pers = spare_town.service
    leaders = {
        pers.saved_query("highlights")[0]["path"][0]["id"],
        *(pers.saved_query(name)[0]["id"] for name in ABOUT_PLACES if name != "highlights"),
    }
    for place in leaders:
        pers.edit_place(place, open=False)
    check_places(pers, open_places(pers))


@pytest.mark.slow
def test_a_saved_query_runs_from_the_command_line(town, pers):
    done = town.pers("query", "--saved", "list_with_quotes", "--param", "user=u1", "--format", "json")
    assert column(json.loads(done.stdout), "place") == [item.name for item in pers.recommend("u1").items]
    done = town.pers(
        "query", "RETURN $id AS id, $n + 1 AS n", "--param", "id=007", "--param", "n:=2", "--format", "json"
    )
    assert json.loads(done.stdout) == [{"id": "007", "n": 3}]
