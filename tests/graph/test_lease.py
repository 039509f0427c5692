"""One job at a time, even when the first loses its connection."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest

from pers_graph.build.switch import clear_others, switch_to
from pers_graph.errors import Conflict
from pers_graph.graph import builds
from pers_graph.graph.connection import cypher
from pers_graph.graph.lease import UPDATE, lease


def lose_lease(relay, graph):
    relay.cut()
    deadline = time.monotonic() + 60
    while graph.query(cypher("lease/holders")):
        assert time.monotonic() < deadline, "the lease outlived its connection"
        time.sleep(0.05)


@pytest.mark.parametrize("database", ["neo4j", "NEO4J"])
def test_a_lease_is_seen_from_another_machine_until_it_ends(graph, remote, database):
    other = remote(database=database)
    with lease(graph, "build"), pytest.raises(Conflict, match="Another build"), lease(other, "load"):
        pass
    with lease(other, "load"):
        builds.lock(other)


def test_a_lapsed_lease_that_nobody_took_is_taken_again(graph, relay, remote):
    builder = remote(relay.uri)
    with lease(builder, "build"):
        lose_lease(relay, graph)
        builds.lock(builder)
        with pytest.raises(Conflict, match="Another build"), lease(graph, "load"):
            pass


def test_a_build_that_lost_its_lease_to_another_neither_switches_nor_clears(graph, relay, remote, tmp_path):
    builder = remote(relay.uri)
    (tmp_path / "second").mkdir()
    with lease(builder, "build"):
        builder.write("build/begin", id="first", reviews=0)
        lose_lease(relay, graph)
        with lease(graph, "build"):
            graph.write("build/begin", id="second", reviews=0)
        with pytest.raises(Conflict, match="lost its hold on the database"):
            switch_to(builder, SimpleNamespace(id="first"))
        with pytest.raises(Conflict, match="lost its hold on the database"):
            clear_others(builder, tmp_path, [])
    assert builds.read_pointer(graph) is None
    assert "second" in builds.unserved(graph) and (tmp_path / "second").exists()


def test_a_build_that_the_graph_no_longer_holds_is_not_reported_as_served(graph):
    with pytest.raises(Conflict, match="replaced during this build"):
        switch_to(graph, SimpleNamespace(id="gone"))


def test_projections_are_dropped_whatever_the_case_of_the_database(graph, remote, tmp_path):
    graph.read("explain/gds_project", name="pers-build-killed", sources=[0], targets=[1], weights=[1])
    clear_others(remote(database="NEO4J"), tmp_path, [])
    assert graph.query("CALL gds.graph.list() YIELD graphName RETURN graphName") == []


def test_a_job_waits_for_an_update_instead_of_being_refused(graph):
    def load():
        with graph.reopened() as other, lease(other, "load"):
            order.append("load")

    order = []
    with ThreadPoolExecutor(1) as thread:
        with lease(graph, UPDATE):
            loading = thread.submit(load)
            wait([loading], timeout=1.5)
            order.append("update")
        loading.result()
    assert order == ["update", "load"]
