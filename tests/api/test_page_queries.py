"""What the pages make of an address."""

import html
import re

import pytest
from msgspec.structs import fields

from pers_graph.api.access import Access
from pers_graph.api.app import create_app
from pers_graph.api.page.wording import PARTS_OF_A_SCORE
from pers_graph.api.settings import HttpSettings
from pers_graph.recommend.options import ListOptions


@pytest.fixture(scope="module")
def client(pers):
    return create_app(pers, Access(pers.settings, HttpSettings()), access_log=False).test_client()


@pytest.fixture(scope="module")
def get(client):
    return lambda path="/", **query: client.get(path, query_string=query, follow_redirects=True)


def listed(reply):
    return re.findall(r'<article class="card" data-place="(\w+)"', reply.text)


def words(reply):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", reply.text)).split())


def ids(answer):
    return [item.place_id for item in answer.items]


def test_the_form_has_every_option_of_a_list(get):
    page = get(among=["p2", "p3"], exclude="p4").text
    through_buttons_and_near = {"offset", "explain", "lat", "lon"}
    names = {field.encode_name for field in fields(ListOptions)} - through_buttons_and_near
    assert names <= set(re.findall(r'<(?:input|select)[^>]* name="(\w+)"', page))


def test_the_apis_options_hold_in_the_address(pers, get):
    options = {"lat": 41, "lon": -101, "radius_km": 6, "min_stars": 3.5, "attribute": ["OutdoorSeating"], "n": 4}
    assert listed(get(user="u1", **options)) == ids(pers.recommend("u1", **options)) != ids(pers.recommend("u1", n=4))


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        ({"name": "qqqqq"}, 200, "No place is called “qqqqq”"),
        ({"find": "qqqqq"}, 200, "No reviewer has the name or id “qqqqq”"),
        ({"find_liked": "qqqqq"}, 200, "No place is called “qqqqq”"),
        ({"near": "qqqqq"}, 200, "No place or area called “qqqqq”"),
        ({"want": "qqqqq"}, 200, "Here is the list without the wish"),
        ({"offset": 900}, 200, "There are no more places"),
        ({"category": "Thai", "not_category": "Thai"}, 200, "No place passes these filters"),
        ({"category": "Mexcian"}, 422, "The nearest are: Mexican"),
        ({"max_prise": 2}, 422, "max_prise"),
        ({"lat": 41}, 422, "both lat and lon"),
        ({"n": 101}, 422, "at most 100 places"),
    ],
)
def test_no_match_or_a_refusal_keeps_the_list_and_says_so(pers, get, query, status, said):
    reply = get(user="u1", **query)
    assert (reply.status_code, listed(reply)) == (status, ids(pers.recommend("u1"))) and said in words(reply)


@pytest.mark.parametrize("wish", ["pizza but not near Zephyr Grill", "pizza near Zephyr", "pizza near qqqqq"])
def test_a_wish_keeps_words_that_are_no_sure_position(client, wish):
    assert client.get("/", query_string={"want": wish}).status_code == 200


def test_a_stranger_to_a_city_is_told_where_distances_start(get):
    assert "km from the middle of Larchhaven" in words(get(city="larchhaven"))
    assert "usually goes" in words(get(city="larchhaven", user="u1"))


def test_a_users_events_are_counted(pers, get):
    query = "MATCH (u:User)-[e:INTERACTED {kind: 'view'}]->() RETURN u.id AS id, sum(size(e.times)) AS views"
    user = max(pers.query(query), key=lambda row: row["views"])
    assert pers.user(user["id"]).events["view"] == user["views"]
    assert f"{user['views']} views" in words(get(user=user["id"]))


def test_each_part_of_a_score_has_words(pers):
    assert set(pers.explain("u1", "p2").contributions) <= set(PARTS_OF_A_SCORE)


def test_a_count_opens_the_reviews_behind_it(pers, client, get):
    place = pers.place(next(item.place_id for item in pers.recommend("u1").items if item.highlight))
    thing = place.highlights[0]
    link = re.search(
        rf'href="([^"]*thing=[^"]*)">{thing.positive} compliments', get("/place", place=place.place_id).text
    )
    reply = client.get(html.unescape(link[1]))
    assert f"{thing.positive} reviews praising the {thing.text}" in words(reply) and "<mark>" in reply.text
    assert get("/reviews", place=place.place_id, review="none").status_code == 404


@pytest.mark.parametrize(
    ("path", "accept", "kind"),
    [
        ("/nothing", "*/*", "text/html"),
        ("/v1/nothing", "text/html,*/*;q=0.8", "text/html"),
        ("/nothing", "application/json", "application/json"),
        ("/v1/nothing", "*/*", "application/json"),
    ],
)
def test_an_unknown_address_gives_people_a_page_and_programs_json(client, path, accept, kind):
    reply = client.get(path, headers={"Accept": accept})
    assert (reply.status_code, reply.mimetype) == (404, kind)
    assert ("Content-Security-Policy" in reply.headers) == (kind == "text/html")
