"""Requests a second of `pers serve`, beside a bare Flask route, on the build in PERS_HOME. Needs wrk.

    python benchmarks/serving.py                stored lists, and live lists with a distance filter
    python benchmarks/serving.py --soak 300     mixed reads and writes: failures, and the workers' memory

Each server has two workers. The soak writes to the graph, as users of its own whom it then deletes. Lists that hold
a place it reviewed are then grouped live, so run `pers build` before you time stored lists again.
"""

import argparse
import itertools
import json
import os
import secrets
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from urllib.parse import quote

import psutil
import requests

from pers_graph import Pers
from pers_graph.localdb.server import LocalServer, free_port

HERE = Path(__file__).parent
WORKERS, CONNECTIONS, RADIUS_KM = "2", "16", 5
# Users with a stored list, in a fixed shuffled order, each at a place that they reviewed.
USERS = """
MATCH (user:User) WHERE EXISTS { (user)-[:RECOMMENDED]->() }
WITH user ORDER BY reverse(user.id) LIMIT 20000
WITH user, [(user)-[:WROTE]->()-[:REVIEWS]->(place) WHERE place.location IS NOT NULL | place][0] AS place
WHERE place IS NOT NULL
RETURN user.id AS id, place.id AS place, place.location.latitude AS lat, place.location.longitude AS lon,
  place.city AS city
"""


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def running(command: list[str], environment: dict[str, str], probe: str) -> Iterator[Server]:
    """`command` holds {port}. Its log goes to a file, as it would in service."""
    port = free_port()
    words = [sys.executable, "-m", *(word.format(port=port) for word in command)]
    with (
        NamedTemporaryFile() as log,
        subprocess.Popen(words, env=os.environ | environment, stdout=log, stderr=log) as process,
    ):
        try:
            server = Server(f"http://127.0.0.1:{port}", process.pid)
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(server.url + probe, timeout=120).raise_for_status()
                    break
                time.sleep(0.2)
            else:
                sys.exit(Path(log.name).read_text())
            yield server
        finally:
            process.terminate()


def wrk(server: Server, paths: list[str], seconds: int) -> dict[str, float]:
    with NamedTemporaryFile("w") as file:
        print(*paths, sep="\n", file=file, flush=True)
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", f"--script={HERE / 'serving.lua'}"]
        output = subprocess.check_output(["wrk", *options, server.url, "--", file.name], text=True)
    return json.loads(output.splitlines()[-1])


def compare(cases: dict[str, tuple[Server, list[str]]], seconds: int, rounds: int) -> None:
    """The cases take turns, after a round that warms the JVM. The median round of each is shown."""
    runs = [{name: wrk(*case, seconds) for name, case in cases.items()} for _ in range(1 + rounds)][1:]
    bare = statistics.median_low(run["bare route"]["rate"] for run in runs)
    print(f"{'':<14}{'a second':>10}{'x bare':>8}{'p50 ms':>8}{'p99 ms':>8}{'places':>8}{'failed':>8}")
    for name, (server, paths) in cases.items():
        middle = sorted((run[name] for run in runs), key=lambda run: run["rate"])[(rounds - 1) // 2]
        places = statistics.mean(
            len(requests.get(server.url + path, timeout=30).json()["items"]) for path in paths[:100]
        )
        print(
            f"{name:<14}{middle['rate']:>10.0f}{middle['rate'] / bare:>8.2f}{middle['p50_ms']:>8.1f}"
            f"{middle['p99_ms']:>8.1f}{places:>8.1f}{sum(run[name]['failed'] for run in runs):>8}"
        )


def write_until(deadline: float, server: Server, key: str, places: list[str]) -> Counter[str]:
    """Round after round, a new user reviews two places, hides a third, gets a list and is deleted."""
    outcomes: Counter[str] = Counter()
    cycle, headers = itertools.cycle(places), {"Authorization": f"Bearer {key}"}
    while time.monotonic() < deadline:
        user = f"soak-{secrets.token_hex(8)}"
        review = {"user_id": user, "stars": 4, "text": "The food was good, but the wait was long."}
        for method, path, body in (
            ("POST", "/v1/reviews", review | {"place_id": next(cycle)}),
            ("POST", "/v1/reviews", review | {"place_id": next(cycle)}),
            ("PUT", f"/v1/users/{user}/not-interested/{quote(next(cycle), safe='')}", None),
            ("GET", f"/v1/users/{user}/recommendations", None),
            ("DELETE", f"/v1/users/{user}", None),
        ):
            reply = requests.request(method, server.url + path, json=body, headers=headers, timeout=30)
            outcomes["ok" if reply.ok else f"{method}: {reply.text}"] += 1
    return outcomes


def soak(server: Server, paths: list[str], key: str, places: list[str], seconds: int, home: Path) -> None:
    deadline = time.monotonic() + seconds
    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write_until, deadline, server, key, places[start::2]) for start in range(2)]
        reads = wrk(server, paths, seconds)
    outcomes = sum((writer.result() for writer in writers), Counter[str]())
    print(f"readers: {reads['requests']:,} requests, {reads['failed']} failed, p99 {reads['p99_ms']:.0f} ms")
    print(f"writers: {outcomes.total():,} requests, {outcomes.total() - outcomes.pop('ok', 0)} failed")
    for failure, count in outcomes.most_common(5):
        print(f"  {count} x {failure}")
    for worker in psutil.Process(server.pid).children():
        memory, model = worker.memory_full_info(), [m for m in worker.memory_maps() if m.path.startswith(str(home))]
        print(
            f"worker: {memory.rss / 1e6:.0f} MB resident, {(memory.rss - memory.uss) / 1e6:.0f} MB of it shared; "
            f"model files {sum(m.rss for m in model) / 1e6:.1f} MB resident, "
            f"{sum(m.shared_clean + m.shared_dirty for m in model) / 1e6:.1f} MB of it shared"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=int, default=10, help="of each round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--soak", type=int, metavar="SECONDS")
    arguments = parser.parse_args()
    with Pers.open() as pers:
        users, graph, settings = pers.query(USERS), pers.graph, pers.settings
    if not users:
        sys.exit("No user has a stored list and a located review. Load reviews, then run `pers build`.")
    print(f"{len(users):,} users, {WORKERS} workers, {CONNECTIONS} connections")
    ids = [quote(user["id"], safe="") for user in users]
    stored = [f"/v1/users/{user}/recommendations" for user in ids]
    live = [
        f"{path}?lat={u['lat']}&lon={u['lon']}&radius_km={RADIUS_KM}" for path, u in zip(stored, users, strict=True)
    ]
    key = secrets.token_hex(16)
    local = {"PERS_WRITE_KEY": key, "PERS_READ_KEY": "", "PERS_ALLOWED_HOSTS": "", "PERS_CORS_ORIGINS": ""}
    with running(["pers_graph", "serve", "--port={port}", f"--workers={WORKERS}"], local, "/readyz") as service:
        if arguments.soak:
            mixed = list(itertools.chain(*zip(stored, live, strict=True)))
            soak(service, mixed, key, [user["place"] for user in users], arguments.soak, settings.home)
            return
        database = {"NEO4J_URI": graph.uri, "NEO4J_DATABASE": graph.database, "NEO4J_USERNAME": settings.neo4j_username}
        database |= {"NEO4J_PASSWORD": LocalServer(graph.local).password()} if graph.local else {}
        gunicorn = ["gunicorn", "--bind=127.0.0.1:{port}", f"--workers={WORKERS}", "--no-control-socket"]
        with running([*gunicorn, f"--chdir={HERE}", "serving_bare:app"], database, f"/{ids[0]}") as bare:
            cases = {"bare route": (bare, [f"/{user}" for user in ids])}
            cases |= {"stored lists": (service, stored), "live lists": (service, live)}
            compare(cases, arguments.seconds, arguments.rounds)


if __name__ == "__main__":
    main()
