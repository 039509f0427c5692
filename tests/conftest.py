"""Tests run on real Neo4j servers with GDS, each in a home of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from pers_graph import Pers
from pers_graph.graph import erasure_journal, schema
from pers_graph.loaders.town import write_town
from pers_graph.localdb.reach import connect, reach
from pers_graph.localdb.server import LocalServer, free_port
from pers_graph.settings import Settings

READY_TOWN = os.environ.get("PERS_TEST_TOWN")
KEPT = ("PERS_CACHE", "PERS_TEST_NEO4J")
# A developer's own server and keys must never be touched.
for name in [name for name in os.environ if name.startswith(("NEO4J_", "PERS_")) and name not in KEPT]:
    del os.environ[name]
# These servers are too short-lived to repay the optimising compiler, and several run at once.
os.environ["JDK_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1 -XX:MaxRAM=5g"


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
def town(make_home, town_dump):
    """The demo town, loaded and built. PERS_TEST_TOWN may name a stopped home of it to copy instead."""
    with make_home() as home:
        if READY_TOWN:
            shutil.copytree(READY_TOWN, home.settings.home, symlinks=True, dirs_exist_ok=True)
        else:
            home.pers("load", "yelp", town_dump)
            home.pers("build")
        home.server.start()
        yield home


@pytest.fixture(scope="session")
def pers(town):
    with Pers(town.settings, connect(town.settings)) as pers:
        yield pers


@pytest.fixture(scope="session")
def spare_town(make_home, town, tmp_path_factory):
    """A copy of the town, by backup and restore, for tests that change or rebuild it."""
    backup = tmp_path_factory.mktemp("backup") / "town.zip"
    town.pers("db", "backup", backup)
    with make_home() as home:
        home.pers("db", "restore", backup)
        home.backup = backup
        with Pers(home.settings, connect(home.settings)) as home.service:
            home.first_list = home.service.recommend("u1", n=20)
            yield home
