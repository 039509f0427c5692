"""A real `pers serve` on loopback, over a copy of the town that these tests may change."""

import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

from pers_graph.localdb.server import free_port

WRITE_KEY = "a-key-that-writes"


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


class Service:
    """Each request makes a new connection, so that any worker may take it."""

    wait_until = staticmethod(wait_until)
    write_key = WRITE_KEY

    def __init__(self, process, url, log):
        self.process, self.url, self.log = process, url, log

    def send(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, timeout=60, **options)

    def get(self, path, **query):
        reply = self.send("GET", path, params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def write(self, method, path, **body):
        return self.send(method, path, json=body or None, headers={"Authorization": f"Bearer {WRITE_KEY}"})

    def places(self, user, **query):
        return [item["place_id"] for item in self.get(f"/v1/users/{user}/recommendations", **query)["items"]]

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def answers(self, path):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(requests.ConnectionError):
            return self.send("GET", path).ok
        return False


@pytest.fixture(scope="session")
def own_town(copy_town):
    with copy_town() as home:
        yield home


@pytest.fixture(scope="session")
def start_service(own_town, tmp_path_factory):
    @contextmanager
    def start(workers=2, **environment):
        port, log = free_port(), tmp_path_factory.mktemp("service") / "log"
        command = own_town.command("serve", "--port", port, "--workers", workers)
        environment = own_town.environment | {"PERS_WRITE_KEY": WRITE_KEY} | environment
        with log.open("w") as file, subprocess.Popen(command, env=environment, stderr=file) as process:
            try:
                service = Service(process, f"http://127.0.0.1:{port}", log)
                wait_until(lambda: service.answers("/healthz"))
                yield service
            finally:
                process.terminate()
        assert process.returncode == 0, log.read_text()

    return start


@pytest.fixture(scope="module")
def service(start_service):
    with start_service() as service:
        yield service
