"""Times each feature through Python, HTTP and the command line, on the build in PERS_HOME.

    python benchmarks/features.py

A figure is the median over different users and places, after a warm-up. "Busiest" rows take the user and the place
with the most reviews. The reviews that it adds are deleted at the end.
"""

import itertools
import resource
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import psutil
import requests
from serving import USERS, running

from pers_graph import Pers

TEXT = "The food was good, but the wait was long."
AUTHOR = "benchmark-author"
BUSIEST = """
CALL () { MATCH (user:User) RETURN user ORDER BY COUNT { (user)-[:WROTE]->() } DESC, user.id LIMIT 1 }
CALL () { MATCH (place:Place) RETURN place ORDER BY COUNT { (place)<-[:REVIEWS]-() } DESC, place.id LIMIT 1 }
RETURN user.id AS id, place.id AS place, COUNT { (user)-[:WROTE]->() } AS wrote,
  COUNT { (place)<-[:REVIEWS]-() } AS reviews
"""
Sample = dict[str, Any]  # a user, a place that they reviewed with its position, and a group


class Feature(NamedTuple):
    call: Callable[[Pers, Sample], object]
    path: str  # under /v1
    command: str | None = None
    body: Callable[[Sample], object] | None = None  # makes it a POST


def live_list(method: str) -> Feature:
    return Feature(
        lambda pers, s: pers.recommend(s["id"], explain=method, exclude=[s["place"]]),
        f"users/{{id}}/recommendations?exclude={{place}}&explain={method}",
        f"recommend --exclude={{place}} --explain={method} -- {{id}}" if method == "core" else None,
    )


def new_review(sample: Sample) -> dict[str, str]:
    return {"user_id": AUTHOR, "place_id": sample["place"], "text": f"{TEXT} {time.time()}"}


READS = {
    "stored list": Feature(lambda pers, s: pers.recommend(s["id"]), "users/{id}/recommendations", "recommend -- {id}"),
    **{f"live list, {method}": live_list(method) for method in ("none", "core", "rank", "dense")},
    "list within 5 km": Feature(
        lambda pers, s: pers.recommend(s["id"], lat=s["lat"], lon=s["lon"], radius_km=5),
        "users/{id}/recommendations?lat={lat}&lon={lon}&radius_km=5",
    ),
    "list for an aspect": Feature(
        lambda pers, s: pers.recommend(s["id"], aspect="service"), "users/{id}/recommendations?aspect=service"
    ),
    "list with filters": Feature(
        lambda pers, s: pers.recommend(s["id"], open_at="2027-01-08T19:30", max_price=2, min_stars=3.5),
        "users/{id}/recommendations?open_at=2027-01-08T19:30&max_price=2&min_stars=3.5",
    ),
    "list of 100": Feature(lambda pers, s: pers.recommend(s["id"], n=100), "users/{id}/recommendations?n=100"),
    "someone new": Feature(lambda pers, s: pers.recommend_new([s["place"]]), "recommendations?likes={place}"),
    "group of 5": Feature(
        lambda pers, s: pers.recommend_group(s["group"]),
        "recommendations/group",
        body=lambda s: {"user_ids": s["group"]},
    ),
    "why this place": Feature(
        lambda pers, s: pers.explain(s["id"], s["place"]),
        "users/{id}/recommendations/{place}",
        "explain -- {id} {place}",
    ),
    "similar places": Feature(lambda pers, s: pers.similar(s["place"]), "places/{place}/similar", "similar -- {place}"),
    "a place": Feature(lambda pers, s: pers.place(s["place"]), "places/{place}"),
    "a user": Feature(lambda pers, s: pers.user(s["id"]), "users/{id}"),
    "search by name": Feature(lambda pers, s: pers.search("grill"), "places?name=grill"),
    "search by aspect": Feature(lambda pers, s: pers.search(aspect="service"), "places?aspect=service"),
    "search by city": Feature(lambda pers, s: pers.search(city=s["city"]), "places?city={city}"),
    "search within 2 km": Feature(
        lambda pers, s: pers.search(lat=s["lat"], lon=s["lon"], radius_km=2), "places?lat={lat}&lon={lon}&radius_km=2"
    ),
    "search for a user": Feature(lambda pers, s: pers.users(s["id"]), "users?text={id}"),
    "the aspects": Feature(lambda pers, s: pers.aspects(), "aspects", "aspects"),
    "the clusters": Feature(lambda pers, s: pers.clusters(), "clusters", "clusters"),
    "classify a text": Feature(lambda pers, s: pers.classify([TEXT]), "classify", body=lambda s: {"texts": [TEXT]}),
}
ADD_REVIEW = Feature(lambda pers, s: pers.add_review(**new_review(s)), "reviews", body=new_review)


def median_ms(call: Callable[[Sample], object], samples: list[Sample], seconds: float) -> str:
    """The first half of the time warms up."""
    times, deadline = [], time.perf_counter() + seconds
    for sample in itertools.cycle(samples):
        start = time.perf_counter()
        call(sample)
        times.append(time.perf_counter() - start)
        if start > deadline and len(times) > 3:
            break
    return f"{1000 * statistics.median(times[len(times) // 2 :]):,.1f}"


def run_command(command: str, sample: Sample) -> None:
    words = [word.format(**sample) for word in command.split()]
    subprocess.run([sys.executable, "-m", "pers_graph", *words], check=True, capture_output=True)


def main() -> None:
    key = secrets.token_hex(24)
    serve = ["pers_graph", "serve", "--port", "{port}", "--workers", "1"]
    with (
        Pers.open(progress=False) as pers,
        running(serve, {"PERS_WRITE_KEY": key}, "/readyz") as server,
        requests.Session() as http,
    ):
        users, busiest = pers.query(USERS), pers.query(BUSIEST)
        samples = [user | {"group": [each["id"] for each in users[at : at + 5]]} for at, user in enumerate(users)]
        http.trust_env, http.headers["Authorization"] = False, f"Bearer {key}"

        def fetch(feature: Feature, sample: Sample) -> None:
            path = feature.path.format(**{name: quote(str(value), safe="") for name, value in sample.items()})
            method, body = ("POST", feature.body(sample)) if feature.body else ("GET", None)
            http.request(method, f"{server.url}/v1/{path}", json=body, timeout=120).raise_for_status()

        def show(name: str, feature: Feature, samples: list[Sample]) -> None:
            python = median_ms(partial(feature.call, pers), samples, 3)
            over_http = median_ms(partial(fetch, feature), samples, 1)
            by_command = median_ms(partial(run_command, feature.command), samples, 1) if feature.command else ""
            print(f"{name:<26}{python:>10}{over_http:>10}{by_command:>10}", flush=True)

        print(f"{'ms':<26}{'Python':>10}{'HTTP':>10}{'command':>10}")
        for name, feature in READS.items():
            show(name, feature, samples)
        show("live list, busiest user", live_list("core"), busiest)
        for method in ("none", "core"):
            start = time.perf_counter()
            count = sum(1 for _ in pers.recommend_many((sample["id"] for sample in samples[:5000]), explain=method))
            print(f"batch, {method}: {count / (time.perf_counter() - start):,.0f} users a second")
        show("add a review", ADD_REVIEW, samples[:20])
        show("add one, busiest place", ADD_REVIEW, busiest)
        pers.delete_user(AUTHOR)
        print("The busiest user wrote {wrote:,} texts, and the busiest place has {reviews:,}.".format(**busiest[0]))
        worker = max(child.memory_info().rss for child in psutil.Process(server.pid).children()) >> 20
        own, command = (
            resource.getrusage(who).ru_maxrss >> 10 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        print(f"MiB: Python at most {own:,}, the HTTP worker {worker:,}, a command at most {command:,}")


if __name__ == "__main__":
    main()
