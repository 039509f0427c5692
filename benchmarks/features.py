"""Times each feature through Python, HTTP and the command line, on the build in PERS_HOME.

    python benchmarks/features.py

A figure is the median over different users and places, after a warm-up. The writes are undone at the end.
"""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from urllib.parse import quote

import requests
from serving import USERS, running

from pers_graph import Pers

TEXT = "The food was good, but the wait was long."
AUTHOR = "benchmark-author"
Sample = dict[str, str]
# A feature's Python call, its path under /v1, and its command. Each takes a user at a place that they reviewed.
FEATURES: dict[str, tuple[Callable[[Pers, Sample], object], str | None, str | None]] = {
    "stored list": (lambda pers, s: pers.recommend(s["id"]), "users/{id}/recommendations", "recommend -- {id}"),
    **{
        f"live list, {method}": (
            lambda pers, s, method=method: pers.recommend(s["id"], explain=method, exclude=[s["place"]]),
            f"users/{{id}}/recommendations?exclude={{place}}&explain={method}",
            f"recommend --exclude={{place}} --explain={method} -- {{id}}" if method == "core" else None,
        )
        for method in ("none", "core", "rank", "dense")
    },
    "list within 5 km": (
        lambda pers, s: pers.recommend(s["id"], lat=s["lat"], lon=s["lon"], radius_km=5),
        "users/{id}/recommendations?lat={lat}&lon={lon}&radius_km=5",
        None,
    ),
    "list of 100": (lambda pers, s: pers.recommend(s["id"], n=100), "users/{id}/recommendations?n=100", None),
    "someone new": (lambda pers, s: pers.recommend_new([s["place"]]), "recommendations?likes={place}", None),
    "why this place": (
        lambda pers, s: pers.explain(s["id"], s["place"]),
        "users/{id}/recommendations/{place}",
        "explain -- {id} {place}",
    ),
    "similar places": (lambda pers, s: pers.similar(s["place"]), "places/{place}/similar", "similar -- {place}"),
    "a place": (lambda pers, s: pers.place(s["place"]), "places/{place}", None),
    "search by name": (lambda pers, s: pers.search("grill"), "places?name=grill", None),
    "search within 2 km": (
        lambda pers, s: pers.search(lat=s["lat"], lon=s["lon"], radius_km=2),
        "places?lat={lat}&lon={lon}&radius_km=2",
        None,
    ),
    "classify a text": (lambda pers, s: pers.classify([TEXT]), None, None),
    "add a review": (lambda pers, s: pers.add_review(AUTHOR, s["place"], f"{TEXT} {time.time()}"), None, None),
}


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


def main() -> None:
    with (
        Pers.open(progress=False) as pers,
        running(["pers_graph", "serve", "--port", "{port}", "--workers", "1"], {}, "/readyz") as server,
        requests.Session() as http,
    ):
        samples = pers.query(USERS)
        http.trust_env = False

        def fetch(path: str, sample: Sample) -> None:
            encoded = {name: quote(str(value), safe="") for name, value in sample.items()}
            http.get(f"{server.url}/v1/{path.format(**encoded)}", timeout=60).raise_for_status()

        def run(command: str, sample: Sample) -> None:
            words = [word.format(**sample) for word in command.split()]
            subprocess.run([sys.executable, "-m", "pers_graph", *words], check=True, capture_output=True)

        print(f"{'ms':<22}{'Python':>10}{'HTTP':>10}{'command':>10}")
        for name, (call, path, command) in FEATURES.items():
            python = median_ms(lambda sample, call=call: call(pers, sample), samples, 3)
            over_http = path and median_ms(lambda sample, path=path: fetch(path, sample), samples, 1.5)
            by_command = command and median_ms(lambda sample, command=command: run(command, sample), samples, 1)
            print(f"{name:<22}{python:>10}{over_http or '':>10}{by_command or '':>10}", flush=True)
        pers.delete_user(AUTHOR)
        for method in ("none", "core"):
            start = time.perf_counter()
            count = sum(1 for _ in pers.recommend_many((sample["id"] for sample in samples[:5000]), explain=method))
            print(f"batch, {method}: {count / (time.perf_counter() - start):,.0f} users a second")


if __name__ == "__main__":
    main()
