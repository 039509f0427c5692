"""Tests run on real Neo4j servers with GDS, each in a home of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from pers_graph import Pers
from pers_graph.graph import erasure_journal, schema
from pers_graph.loaders.town import write_events, write_town
from pers_graph.localdb.reach import connect, reach
from pers_graph.localdb.server import LocalServer, free_port
from pers_graph.settings import Settings

# Each of these starts one more server, or trains one more model.
SLOW_FIXTURES = {"spare_town", "own_town", "train"}
READY_TOWN = os.environ.get("PERS_TEST_TOWN")
KEPT = ("PERS_CACHE", "PERS_TEST_NEO4J")
# A developer's own server and keys must never be touched.
for name in [name for name in os.environ if name.startswith(("NEO4J_", "PERS_")) and name not in KEPT]:
    del os.environ[name]
# These servers are too short-lived to repay the optimising compiler, and several run at once.
os.environ["JDK_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:MaxRAM=5g"
# Sums round differently on another number of threads, and the tests' models should not depend on the machine's cores.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
threadpool_limits(1)  # for the libraries that are loaded already


class Home:
    """A PERS_HOME with free ports, and the `pers` command pointed at it."""

    def __init__(self, folder):
        self.settings = Settings(home=folder, bolt_port=free_port(), http_port=free_port())
        self.server = LocalServer(self.settings)
        self.environment = os.environ | {
            "PERS_HOME": str(folder),
            "PERS_BOLT_PORT": str(self.settings.bolt_port),
            "PERS_HTTP_PORT": str(self.settings.http_port),
        }

    def command(self, *arguments):
        return [str(Path(sys.executable).with_name("pers")), *map(str, arguments)]

    def pers(self, *arguments, stdin=None, check=True, **environment):
        done = subprocess.run(
            self.command(*arguments), input=stdin, env=self.environment | environment, capture_output=True, text=True
        )
        assert not check or done.returncode == 0, done.stderr
        return done


@pytest.fixture(scope="session")
def make_home(tmp_path_factory):
    """`with make_home() as home` stops that home's server at the end."""

    @contextmanager
    def make(name=""):
        home = Home(tmp_path_factory.mktemp("home") / name)
        try:
            yield home
        finally:
            home.server.stop()

    return make


@pytest.fixture(scope="session")
def scratch_home(make_home):
    """One server for all the tests that start from an empty graph."""
    with make_home() as home:
        yield home


@pytest.fixture
def graph(scratch_home):
    """An empty, claimed graph on the scratch server."""
    with reach(scratch_home.settings) as graph:
        graph.query("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
        (graph.home / erasure_journal.NAME).unlink(missing_ok=True)
        schema.claim(graph)
        yield graph


@pytest.fixture(scope="session")
def town_dump(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    write_town(folder)
    return folder


@pytest.fixture(scope="session")
def built_town(make_home, town_dump, tmp_path_factory):
    """A stopped home with the demo town, loaded and built. PERS_TEST_TOWN may name one to use instead."""
    if READY_TOWN:
        return READY_TOWN
    write_events(events := tmp_path_factory.mktemp("events") / "events.csv")
    with make_home() as home:
        home.pers("load", "yelp", town_dump)
        home.pers("load", "events", events)
        home.pers("build")
    return home.settings.home


@pytest.fixture(scope="session")
def copy_town(make_home, built_town):
    """`with copy_town() as home` gives a fresh copy of the town, and a Pers on it as `home.service`."""

    @contextmanager
    def copy():
        with make_home() as home:
            shutil.copytree(built_town, home.settings.home, symlinks=True, dirs_exist_ok=True)
            with Pers(home.settings, connect(home.settings)) as home.service:
                yield home

    return copy


@pytest.fixture(scope="session")
def town(copy_town):
    """The town for tests that only read."""
    with copy_town() as home:
        yield home


@pytest.fixture(scope="session")
def pers(town):
    return town.service


@pytest.fixture(scope="module")
def spare_town(copy_town):
    """A copy for one module's tests to change or rebuild."""
    with copy_town() as home:
        yield home


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
