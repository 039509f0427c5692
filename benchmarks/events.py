"""Events a second over HTTP, alone and beside reads, on the build in PERS_HOME. Needs wrk.

    python benchmarks/events.py [--batch 500] [--senders 2] [--seconds 15]

The events come from made-up users, at places as popular as they are in the reviews. Those users are removed at the
end, directly, so that no erasures pile up.
"""

import argparse
import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import msgspec
import requests
from serving import USERS, WORKERS, Server, running, wrk

from pers_graph import Pers
from pers_graph.events import Event

SHARES = {"view": 70, "click": 20, "save": 4, "visit": 2, "booking": 2, "dismissal": 2}
MADE_UP_USERS, MONTH_SECONDS = 20_000, 30 * 86_400
PLACES = "MATCH (place:Place) RETURN place.id AS id, COUNT { (place)<-[:REVIEWS]-() } AS reviews"
REMOVE = "MATCH (user:User) WHERE user.id STARTS WITH $prefix CALL (user) { DETACH DELETE user } IN TRANSACTIONS"


class Sender:
    def __init__(self, server: Server, key: str, prefix: str, places: list[str], batch: int) -> None:
        self._url, self._headers = f"{server.url}/v1/events", {"Authorization": f"Bearer {key}"}
        self._prefix, self._places, self._batch = prefix, places, batch

    def send_until(self, deadline: float) -> tuple[int, int]:
        """How many events were stored, and how many batches failed."""
        stored = failed = 0
        with requests.Session() as session:
            while time.monotonic() < deadline:
                reply = session.post(self._url, data=self._body(), headers=self._headers, timeout=60)
                stored += reply.json()["stored"] if reply.ok else 0
                failed += not reply.ok
        return stored, failed

    def _body(self) -> bytes:
        now = time.time()
        users = (f"{self._prefix}{random.randrange(MADE_UP_USERS)}" for _ in range(self._batch))
        places = random.choices(self._places, k=self._batch)
        kinds = random.choices(list(SHARES), list(SHARES.values()), k=self._batch)
        times = (now - random.uniform(0, MONTH_SECONDS) for _ in range(self._batch))
        return msgspec.json.encode(list(map(Event, users, places, kinds, times)))


def measure(name: str, sender: Sender, senders: int, server: Server, paths: list[str], seconds: int) -> None:
    start = time.monotonic()
    with ThreadPoolExecutor() as pool:
        sending = [pool.submit(sender.send_until, start + seconds) for _ in range(senders)]
        reads = wrk(server, paths, seconds) if paths else {"rate": 0, "p99_ms": 0, "failed": 0}
    outcomes = [each.result() for each in sending]
    rate = sum(stored for stored, _ in outcomes) / (time.monotonic() - start)
    failed = reads["failed"] + sum(failures for _, failures in outcomes)
    print(f"{name:<14}{rate:>10.0f}{reads['rate']:>10.0f}{reads['p99_ms']:>13.0f}{failed:>8}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--batch", type=int, default=500)
    parser.add_argument("--senders", type=int, default=2)
    parser.add_argument("--seconds", type=int, default=15, help="of each round")
    arguments = parser.parse_args()
    key, prefix = secrets.token_hex(16), f"benchmark-{secrets.token_hex(4)}-"
    local = {"PERS_WRITE_KEY": key, "PERS_READ_KEY": "", "PERS_ALLOWED_HOSTS": "", "PERS_CORS_ORIGINS": ""}
    command = ["pers_graph", "serve", "--port={port}", f"--workers={WORKERS}"]
    with Pers.open() as pers, running(command, local, "/readyz") as service:
        places = [place["id"] for place in pers.query(PLACES) for _ in range(place["reviews"])]
        paths = [f"/v1/users/{quote(user['id'], safe='')}/recommendations" for user in pers.query(USERS)]
        sender = Sender(service, key, prefix, places, arguments.batch)
        rounds = {
            "warming up": (arguments.senders, paths),
            "reads alone": (0, paths),
            "events alone": (arguments.senders, []),
            "both": (arguments.senders, paths),
        }
        print(f"{'':<14}{'events/s':>10}{'reads/s':>10}{'read p99 ms':>13}{'failed':>8}")
        try:
            for name, (senders, read) in rounds.items():
                measure(name, sender, senders, service, read, arguments.seconds)
        finally:
            pers.query(REMOVE, prefix=prefix)


if __name__ == "__main__":
    main()
