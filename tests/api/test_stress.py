"""The service under a new build, a killed Neo4j and generated requests."""

import itertools
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil

from pers_graph import Pers
from pers_graph.localdb.reach import reach


@contextmanager
def traffic(service, name):
    """Stored lists, live lists and new reviews, until the block ends. Yields the replies of each as they come."""
    sends = {
        "stored": lambda i: service.send("GET", f"/v1/users/u{10 + i % 20}/recommendations"),
        "live": lambda i: service.send("GET", f"/v1/users/u{10 + i % 20}/recommendations?n=11"),
        "review": lambda i: service.write(
            "POST", "/v1/reviews", review_id=f"{name}-{i}", user_id=name, place_id=f"p{1 + i % 50}", text="Good food."
        ),
    }
    replies, stop = {kind: [] for kind in sends}, threading.Event()

    def repeat(kind):
        for number in itertools.count():
            replies[kind].append(sends[kind](number))
            if stop.wait(0.1):
                return

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(repeat, kind) for kind in sends]
        try:
            yield replies
        finally:
            stop.set()
    for each in running:
        each.result()


def wait_for(service, replies, *statuses):
    """Until each kind of request has had one of these statuses three more times."""
    before = {kind: len(each) for kind, each in replies.items()}
    service.wait_until(
        lambda: all(sum(r.status_code in statuses for r in each[before[kind] :]) >= 3 for kind, each in replies.items())
    )


def assert_kept(home, replies):
    acknowledged = {reply.json()["id"] for reply in replies["review"] if reply.ok}
    with reach(home.settings) as graph:
        rows = graph.query(
            "MATCH (:User)-[:WROTE]->(r:Review) WHERE r.id IN $ids RETURN r.id AS id", ids=[*acknowledged]
        )
    assert acknowledged and {row["id"] for row in rows} == acknowledged


def test_a_new_build_is_served_with_no_restart_and_no_failed_request(own_town, start_service):
    """As in containers: the service and the build reach Neo4j by its address, with a password."""
    address = {"NEO4J_URI": own_town.server.start().uri, "NEO4J_PASSWORD": own_town.server.password()}
    with start_service(**address) as service, traffic(service, "during-build") as replies:
        wait_for(service, replies, 200, 201)
        old, workers = service.get("/readyz")["build"], service.workers()
        own_town.pers("build", **address)
        wait_for(service, replies, 200, 201)
        new = service.get("/readyz")["build"]
        assert service.workers() == workers
    assert [reply.text for each in replies.values() for reply in each if not reply.ok] == []
    for kind in ("stored", "live"):
        assert [build for build, _ in itertools.groupby(r.json()["build"] for r in replies[kind])] == [old, new]
    assert_kept(own_town, replies)


def test_a_killed_neo4j_gives_503_then_recovery_with_no_review_lost(own_town, service):
    with traffic(service, "during-crash") as replies:
        wait_for(service, replies, 200, 201)
        psutil.Process(own_town.server.running().pid).kill()
        wait_for(service, replies, 503)
    assert {reply.status_code for each in replies.values() for reply in each} == {200, 201, 503}

    workers = set(service.workers())
    for worker in workers:  # Their successors boot with no database.
        worker.terminate()
    service.wait_until(lambda: workers.isdisjoint(service.workers()))
    assert service.get("/healthz") == {"status": "ok"}
    for path in ("/readyz", "/v1/users/u1/recommendations", "/"):
        reply = service.send("GET", path)
        assert reply.status_code == 503 and reply.headers["Retry-After"] and "pers db start" in reply.text
    assert not own_town.server.running()

    own_town.server.start()
    with Pers(own_town.settings) as pers:  # On a busy machine, planning the queries can outlast a request's deadline.
        pers.add_review("first-after-crash", "p1", "Good food.")
        pers.recommend("u10", n=11)
    with traffic(service, "after-crash") as later:
        wait_for(service, later, 200, 201)
    assert all(reply.ok for each in later.values() for reply in each)
    assert_kept(own_town, replies)


def test_generated_requests_get_no_500_and_replies_that_fit_the_document(service, tmp_path):
    # Some requests name real ids, or they would all end at 404.
    (tmp_path / "schemathesis.toml").write_text(
        """
        [dictionaries]
        users = { values = ["u40", "u41", "u42"] }
        places = { values = ["p140", "p141", "p142"] }
        [parameters]
        "path.user_id" = { dictionary = "users", probability = 0.8 }
        "path.place_id" = { dictionary = "places", probability = 0.8 }
        "body.place_id" = { dictionary = "places", probability = 0.8 }
        "body.user_ids[*]" = { dictionary = "users" }
        """
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"),
            *("--checks", checks, "--phases", "fuzzing", "--max-examples", "20", "--seed", "1"),
            *("--exclude-operation-id", "delete_user", "--suppress-health-check", "all"),
            *("--header", f"Authorization: Bearer {service.write_key}"),
        ],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
