"""Events, stated tastes and guests, from the request to the next list."""

import json
import re
from pathlib import Path

import pytest

from pers_graph import Pers
from pers_graph.build import stored_lists
from pers_graph.build.workers import workers_at
from pers_graph.evaluation.on_graph import read_reviews
from pers_graph.events import Event, EventKind
from pers_graph.localdb.reach import connect
from pers_graph.progress import Progress
from pers_graph.recommend import storing
from pers_graph.recommend.reads import read_stored

PAGE = Path(__file__).parents[2] / "docs" / "events.md"


@pytest.fixture(scope="module")
def pers(own_town):
    with Pers(own_town.settings, connect(own_town.settings)) as pers:
        yield pers


@pytest.fixture
def user(pers):
    """One with a stored list, whom no other test names."""
    return pers.query("MATCH (u:User)-[:RECOMMENDED {rank: 1}]->() RETURN max(u.id) AS id")[0]["id"]


@pytest.fixture
def send(service):
    return lambda body: service.send(
        "POST", "/v1/events", json=body, headers={"Authorization": f"Bearer {service.write_key}"}
    )


def event(user, place, kind):
    return {"user_id": user, "place_id": place, "event": kind}


def group(service, **body):
    return service.send("POST", "/v1/recommendations/group", json=body)


def test_one_event_or_a_batch(service, send):
    one = event("sender", "p1", "view")
    assert [send(one).status_code for _ in range(2)] == [201, 200]
    reply = send([one, event("sender", "nowhere", "view"), event("sender", "p2", "click")]).json()
    assert (reply["stored"], reply["repeated"], [each["index"] for each in reply["rejected"]]) == (1, 1, [1])
    refused = [event("sender", "nowhere", "view"), event("sender", "p1", "sneeze"), one | {"stars": 5}, [[one]]]
    assert [send(body).status_code for body in refused] == [404, 422, 422, 422]
    assert service.send("POST", "/v1/events", json=one).status_code == 401


def test_saves_shape_the_next_list_and_keep_their_places(service, send):
    pizza, mexican = (
        [each["place_id"] for each in service.get("/v1/places", category=name, n=4)] for name in ("Pizza", "Mexican")
    )
    send([event(name, place, "save") for name, places in (("tony", pizza), ("rosa", mexican)) for place in places])
    tony, rosa = (service.get(f"/v1/users/{name}/recommendations")["items"] for name in ("tony", "rosa"))
    for name, fan, other in (("Pizza", tony, rosa), ("Mexican", rosa, tony)):
        assert sum(name in item["categories"] for item in fan) > sum(name in item["categories"] for item in other)
    assert service.places("tony", among=pizza[0]) == pizza[:1]


def test_a_visited_place_returns_only_when_asked(service, send, own_town, user):
    first = service.places(user)[0]
    send(event(user, first, "visit"))
    assert (
        first not in service.places(user)
        and "been there" in service.get(f"/v1/users/{user}/recommendations/{first}")["summary"]
    )
    assert service.places(user, among=first, revisit="true") == [first]
    assert first in own_town.pers("recommend", user, "--among", first, "--revisit", "--format", "csv").stdout


def test_an_evaluation_reads_the_events(pers):
    def read():
        return read_reviews(pers.graph, pers.config().ranking, Progress()).corpus

    before = read()
    pers.add_events([Event("zz", "p1", "booking", "2020-01-01")])
    after = read()
    user, place, kind, day = after.events.row(-1)
    assert after.events.height == before.events.height + 1 and user > after.visits["user"].max()
    assert (after.places["id"][place], kind, day) == ("p1", EventKind.booking, 18_262)


def test_a_dismissal_removes_a_place_until_it_is_undone(service, send, pers, user):
    first = service.places(user)[0]
    send(event(user, first, "dismissal"))
    assert not pers.query("MATCH (:User {id: $id})-[e:RECOMMENDED]->() RETURN e.rank", id=user)
    assert first not in service.places(user, n=50)
    assert "not interested" in service.get(f"/v1/users/{user}/recommendations/{first}")["summary"]
    service.write("DELETE", f"/v1/users/{user}/not-interested/{first}")
    assert service.places(user)[0] == first


def test_a_list_that_a_build_made_before_an_event_is_not_served(pers, user, monkeypatch):
    def read_and_then_act(*arguments):
        people = read_people(*arguments)
        pers.add_events([Event(user, "p1", "view")])
        return people

    read_people, model = storing.read_people, pers.models.served(pers.graph)
    with workers_at(None) as workers:
        with monkeypatch.context() as patched:
            patched.setattr(storing, "read_people", read_and_then_act)
            stored_lists.store_lists(pers.graph, model, [user], workers, lambda _: None)
        assert read_stored(pers.graph, user, "core") is None
        stored_lists.store_lists(pers.graph, model, [user], workers, lambda _: None)
    assert read_stored(pers.graph, user, "core")
    pers.add_events([Event(user, "p2", "view")])
    assert read_stored(pers.graph, user, "core") is None


def test_a_newcomer_who_states_tastes_gets_the_list_of_a_stranger_with_them(service):
    for stated in ({"likes": ["p1", "p2"], "cares": ["price"]}, {"likes": ["p3"], "cares": []}):
        assert service.write("PUT", "/v1/users/newcomer", **stated).status_code == 204
        assert stated.items() <= service.get("/v1/users/newcomer").items()
        own = service.get("/v1/users/newcomer/recommendations")["items"]
        assert (
            own == service.get("/v1/recommendations", **stated)["items"] != service.get("/v1/recommendations")["items"]
        )
    assert "already like" in service.get("/v1/users/newcomer/recommendations/p3")["summary"]
    assert service.write("PUT", "/v1/users/newcomer", likes=["nowhere"]).status_code == 404
    assert service.write("PUT", "/v1/users/newcomer", cares=["nothing"]).status_code == 422
    assert service.get("/v1/users/newcomer")["likes"] == ["p3"]


def test_a_guest_counts_as_a_member(service, own_town):
    stated = {"likes": ["p1", "p2"], "cares": ["price"]}
    service.write("PUT", "/v1/users/twin", **stated)
    with_guest = group(service, user_ids=["u1"], guests=[stated]).json()
    assert with_guest == group(service, user_ids=["u1", "twin"]).json() != group(service, user_ids=["u1"]).json()
    options = ["--guest", "--likes", "p1", "--likes", "p2", "--cares", "price", "--format", "json"]
    assert json.loads(own_town.pers("recommend", "u1", *options).stdout) == with_guest
    assert len(group(service, guests=[stated, {}]).json()["items"]) == 10
    assert [group(service).status_code, group(service, guests=[{"likes": ["nowhere"]}]).status_code] == [422, 404]


def test_the_manuals_bodies(service, send):
    events, stated, party = map(json.loads, re.findall(r"^```json\n(.*?)^```", PAGE.read_text(), re.S | re.M))
    assert send(events).json() == {"stored": 2, "repeated": 0, "rejected": []}
    assert service.write("PUT", "/v1/users/ann", **stated).ok and group(service, **party).ok
