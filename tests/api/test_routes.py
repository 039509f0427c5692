"""Each route, through gunicorn with two workers."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from pers_graph.api.shapes import LARGEST_BODY

LIST = "/v1/users/u1/recommendations"


def test_a_list_is_what_the_command_prints(service, own_town):
    body = service.get(LIST, n=5, explain="rank")
    assert body == json.loads(own_town.pers("recommend", "u1", "-n", 5, "--explain", "rank", "--format", "json").stdout)
    assert len(body["items"]) == 5 and body["groups"]


def test_every_filter_reaches_the_list(service):
    everything = service.get(LIST, n=30)["items"]
    ids, first = [item["place_id"] for item in everything], everything[0]
    assert service.places("u1", n=3, offset=2) == ids[2:5]
    assert service.places("u1", n="", lat="", lon="") == ids[:10]
    assert not set(ids[:2]) & set(service.places("u1", exclude=ids[:2]))
    assert set(service.places("u1", among=ids[20:23])) == set(ids[20:23])
    assert service.places("u1", among="") == []
    near = service.get(LIST, lat=first["lat"], lon=first["lon"], radius_km=0.7)["items"]
    assert near and max(item["distance_km"] for item in near) <= 0.7
    kinds = service.get(LIST, category=["Pizza", "Mexican"], n=30)["items"]
    assert {"Pizza", "Mexican"} == {name for item in kinds for name in item["categories"]} & {"Pizza", "Mexican"}
    assert all({"Pizza", "Mexican"} & set(item["categories"]) for item in kinds)
    assert {item["aspect"] for item in service.get(LIST, aspect="price")["items"]} == {"price"}
    assert max(len(group["place_ids"]) for group in service.get(LIST, per_group=2)["groups"] if group["aspects"]) == 2
    assert service.get(LIST, explain="none")["groups"] == []


def test_lists_for_a_newcomer_a_group_a_cluster_and_many(service):
    newcomer = service.get("/v1/recommendations", likes=["p1", "p2"], cares="pet")
    assert newcomer["user_id"] is None and newcomer["items"] != service.get("/v1/recommendations")["items"]
    group = service.send("POST", "/v1/recommendations/group", json={"user_ids": ["u1", "u2"], "n": 4}).json()
    assert len(group["items"]) == 4
    cluster = service.get("/v1/clusters")[0]["cluster_id"]
    assert len(service.get(f"/v1/clusters/{quote(cluster, safe='')}/recommendations", n=3)["items"]) == 3
    many = service.send("POST", "/v1/recommendations/batch", json={"user_ids": ["u2", "u1"], "n": 12}).json()
    assert [[item["place_id"] for item in each["items"]] for each in many] == [
        service.places(user, n=12) for user in ("u2", "u1")
    ]


def test_a_place_is_corrected_filtered_and_removed(service):
    place = service.places("u3", n=40)[-1]
    path, late = f"/v1/places/{place}", {"open_at": "2027-01-08T04:30", "attribute": "Hammocks", "max_price": 1}
    changes = {"hours": {"Thursday": "22:00-05:00"}, "attributes": {"Hammocks": True}, "price": 1, "address": None}
    assert service.write("PATCH", path, **changes).status_code == 204
    assert changes.items() <= service.get(path).items()
    for _ in range(6):  # Either worker may answer.
        (item,) = service.get("/v1/users/u3/recommendations", **late)["items"]
        assert (item["place_id"], item["open_until"]) == (place, "2027-01-08T05:00:00")
    assert [found["opening"] for found in service.get("/v1/places", **late)] == ["open until 5:00"]
    new = service.write("POST", "/v1/places", name="Dovecote", categories=["Falconry"], price=2).json()["id"]
    assert {"name": "Falconry", "places": 1} in service.get("/v1/categories")
    assert service.write("DELETE", f"/v1/places/{new}").status_code == 204
    assert service.send("GET", "/v1/places", params={"category": "Falconry"}).status_code == 422


def test_why_and_why_not(service):
    ids = service.places("u1", n=20)
    why, why_not = service.get(f"{LIST}/{ids[0]}"), service.get(f"{LIST}/{ids[-1]}")
    assert (why["recommended"], why["rank"], why_not["recommended"], why_not["rank"]) == (True, 1, False, 20)


def test_a_quote_leads_to_its_review_and_can_be_blocked(service):
    path = f"/v1/places/{service.places('u2')[0]}"
    claim = next(each for each in service.get(path)["aspects"] if each["praised"] and each["quote"])
    review_id = claim["quote"]["review_id"]
    blocked = f"/v1/blocked-quotes/{review_id}"
    assert service.send("PUT", blocked).status_code == 401
    assert service.write("PUT", blocked).status_code == 204
    assert all(each["review_id"] != review_id for aspect in service.get(path)["aspects"] for each in aspect["quotes"])
    behind = service.get(f"{path}/reviews", aspect=claim["aspect"], side="positive", n=1000)
    assert behind["total"] == claim["positive"] and review_id in [each["review_id"] for each in behind["reviews"]]
    assert service.write("DELETE", blocked).status_code == 204
    assert service.write("PUT", "/v1/blocked-quotes/nothing").status_code == 404


def test_look_ups(service):
    place = service.get(f"/v1/places/{service.places('u1')[0]}")
    assert any(each["quote"] for each in place["aspects"])
    assert place["place_id"] in [each["place_id"] for each in service.get("/v1/places", name=place["name"].upper())]
    assert service.get("/v1/places", lat=place["lat"], lon=place["lon"], radius_km=1)[0]["distance_km"] == 0
    assert len(service.get(f"/v1/places/{place['place_id']}/similar", n=3)["items"]) == 3
    user = service.get("/v1/users/u1")
    assert user["tastes"] and service.get("/v1/users", text="u1") == [user]
    assert next(each for each in service.get("/v1/aspects") if each["name"] == "food")["terms"]
    texts = ["The food was delicious.", "Our waiter was rude."]
    kind, unkind = service.send("POST", "/v1/classify", json={"texts": texts}).json()
    assert kind["aspects"]["food"] > 0 > unkind["aspects"]["service"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "/v1/users/nobody/recommendations", None, 404, "no user with the id 'nobody'"),
        ("GET", "/v1/recommendations?likes=nowhere", None, 404, "no place"),
        ("GET", "/v1/nothing", None, 404, "/docs"),
        ("GET", "//no%20host/v1/aspects", None, 404, "/docs"),
        ("GET", f"{LIST}?n=0", None, 422, "$.n"),
        ("GET", f"{LIST}?n=1&n=2", None, 422, "once"),
        ("GET", f"{LIST}?radius=2", None, 422, "unknown field `radius`"),
        ("GET", f"{LIST}?lat=nan&lon=0", None, 422, "$.lat"),
        ("GET", f"{LIST}?lat=1", None, 422, "both lat and lon"),
        ("GET", f"{LIST}?aspect=speed", None, 422, "The aspects are"),
        ("PUT", LIST, None, 405, "Allow"),
        ("POST", "/v1/classify", b"{", 400, "JSON"),
        ("POST", "/v1/classify", b'{"texts": ["\xff"]}', 400, "UTF-8"),
        ("POST", "/v1/classify", b'{"texts": "one"}', 422, "$.texts"),
        ("POST", "/v1/recommendations/batch", json.dumps({"user_ids": ["u1"] * 21, "n": 1000}), 422, "fewer users"),
    ],
)
def test_an_error_is_json_with_the_cure(service, method, path, body, status, words):
    reply = service.send(method, path, data=body)
    assert reply.status_code == reply.json()["status"] == status
    assert words in reply.json()["message"]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_be_as_large_as_stated_and_no_larger(service, chunked):
    for size, status in ((LARGEST_BODY, 200), (LARGEST_BODY + 1, 413), (LARGEST_BODY + 999, 413)):
        body = b'{"texts": []}'.ljust(size)
        assert service.send("POST", "/v1/classify", data=iter([body]) if chunked else body).status_code == status


@pytest.mark.parametrize("odd", ["-dash", "a/recommendations", "/two//words here", "café 東京", "100%25+?#"])
def test_any_id_fits_in_a_path(service, odd):
    escaped = quote(odd, safe="")
    assert service.write("POST", "/v1/places", name="Odd", place_id=odd).status_code == 201
    assert service.write("POST", "/v1/reviews", user_id=odd, place_id=odd, review_id=odd, stars=5).status_code == 201
    assert service.get(f"/v1/users/{escaped}")["user_id"] == odd
    assert service.get(f"/v1/users/{escaped}/recommendations/{escaped}")["place"]["place_id"] == odd
    assert service.write("DELETE", f"/v1/reviews/{escaped}").status_code == 204


def test_a_review_is_stored_once_seen_at_once_and_goes_with_its_author(service):
    def praise():
        aspects = service.get(f"/v1/places/{place}")["aspects"]
        return sum(each["positive"] for each in aspects if each["aspect"] == "food")

    place = service.places("u3")[0]
    before = praise()
    review = {"user_id": "u3", "place_id": place, "text": "The food was delicious.", "stars": 5}
    first, again = (service.write("POST", "/v1/reviews", **review) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json()["aspects"]["food"] > 0 and praise() == before + 1
    clash = service.write("POST", "/v1/reviews", **review | {"stars": 1, "review_id": first.json()["id"]})
    assert clash.status_code == 409
    with ThreadPoolExecutor(8) as pool:
        assert all(place not in places for places in pool.map(service.places, ["u3"] * 16))
    assert service.write("DELETE", "/v1/users/u3").status_code == 204
    assert praise() == before and service.send("GET", "/v1/users/u3").status_code == 404


def test_a_closed_or_unwanted_place_leaves_a_list_that_stays_full(service):
    before = service.places("u4")
    hidden, closed = f"/v1/users/u4/not-interested/{before[0]}", f"/v1/places/{before[1]}"
    assert service.write("PUT", hidden).status_code == service.write("PATCH", closed, open=False).status_code == 204
    after = service.places("u4")
    assert len(after) == 10 and not set(before[:2]) & set(after)
    assert service.write("DELETE", hidden).status_code == service.write("PATCH", closed, open=True).status_code == 204
    assert set(before[:2]) <= set(service.places("u4"))


def test_metrics_add_up_across_workers_and_logs_hold_no_id_or_key(start_service):
    route = "/v1/users/{user_id}"
    with start_service() as service:

        def logged():
            return [line for line in map(json.loads, service.log.read_text().splitlines()) if line["route"] == route]

        def both_workers_answered():
            with ThreadPoolExecutor(8) as pool:
                sent.extend(pool.map(lambda _: service.get("/v1/users/u1234"), range(8)))
            return len({line["pid"] for line in logged()}) == 2

        sent = []
        service.write("POST", "/v1/reviews", user_id="u1234", place_id="p1", stars=3)
        service.wait_until(both_workers_answered)
        families = text_string_to_metric_families(service.send("GET", "/metrics").text)
        counts = {
            each.name: each.value for family in families for each in family.samples if route in each.labels.values()
        }
        assert counts["pers_http_requests_total"] == counts["pers_http_request_seconds_count"] == len(sent)
        assert len(logged()) == len(sent)
        assert service.write_key not in service.log.read_text() and "u1234" not in service.log.read_text()


def test_a_taken_port_names_the_cure(service, own_town):
    done = own_town.pers("serve", "--port", service.url.rpartition(":")[2], check=False)
    assert done.returncode == 1 and "Choose another --port" in done.stderr


def test_a_review_takes_a_timestamp_with_an_offset_and_no_date_far_ahead(service):
    review = {"user_id": "dated", "place_id": "p2", "stars": 4}
    first = service.write("POST", "/v1/reviews", **review, date="2024-05-31T23:30:00-07:00")
    again = service.write("POST", "/v1/reviews", **review, date="2024-05-31")
    assert (first.status_code, again.status_code, again.json()["id"]) == (201, 200, first.json()["id"])
    refused = service.write("POST", "/v1/reviews", **review, date="9999-01-01")
    assert refused.status_code == 422 and "date must be from 1900" in refused.json()["message"]
