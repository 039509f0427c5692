"""Each way that a user's own Neo4j can fail names its cure, and no query waits for ever."""

import os
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import neo4j
import pytest
from neo4j.exceptions import Neo4jError

from pers_graph.errors import BadInput, Unavailable
from pers_graph.graph import builds, deadlines, schema, versions
from pers_graph.graph.connection import Graph
from pers_graph.localdb.reach import connect
from pers_graph.localdb.server import LocalServer, free_port
from pers_graph.settings import Settings


def test_wrong_settings_name_their_cure(remote):
    for setting, wrong in {
        "NEO4J_PASSWORD": remote(password="not the password"),
        "NEO4J_DATABASE": remote(database="elsewhere"),
        "NEO4J_URI": remote(f"bolt://127.0.0.1:{free_port()}"),
    }.items():
        for step in (versions.check_server, schema.claim):
            with pytest.raises(Unavailable, match=setting):
                step(wrong)


@pytest.mark.parametrize("uri", ["localhost:7687", "http://localhost:7474", "bolt://neo4j:secret@localhost"])
def test_an_address_of_another_kind_is_refused(uri):
    with pytest.raises(BadInput, match="NEO4J_URI must look like"):
        Graph(uri, "neo4j", "password", "neo4j")


def test_a_supported_server_is_accepted_by_a_routing_address_and_a_name_in_any_case(graph, tmp_path):
    uri, password = graph.uri.replace("bolt", "neo4j"), LocalServer(graph.local).password()
    with connect(Settings(home=tmp_path, neo4j_uri=uri, neo4j_password=password, neo4j_database="Neo4J")) as own:
        assert own.read("schema/copies", database=own.database)[0][0] == 1


def test_the_server_under_test_is_the_release_that_was_asked_for(graph):
    assert graph.server_agent().startswith(f"Neo4j/{os.environ.get('PERS_TEST_NEO4J') or 5}.")


class Described:
    """Stands in for servers that cannot be run here."""

    uri, database = "bolt://example", "neo4j"

    def __init__(self, agent, gds, copies=1):
        self.server_agent = lambda: agent
        self.read = lambda query, **_: [[copies]] if query == "schema/copies" else [[gds]] if gds else []


@pytest.mark.parametrize(
    ("server", "message"),
    [
        (Described("Neo4j/4.4.40", "2.6.9"), "is Neo4j/4.4.40. PERS needs Neo4j 5.26"),
        (Described("Neo4j/5.9.0", "2.13.9"), "PERS needs Neo4j 5.26"),
        (Described("Neo4j/5.26.0", "2.9.1"), "has GDS 2.9.1. PERS needs"),
        (Described("Neo4j/5.27-aura", None), "AuraDB and clusters are not supported"),
        (Described("Neo4j/2026.01.4", "2.26.0", copies=3), "is in a cluster"),
    ],
)
def test_an_unsupported_server_is_refused(server, message):
    with pytest.raises(Unavailable, match=message):
        versions.check_server(server)


def test_a_server_without_gds_may_serve_but_not_build():
    server = Described("Neo4j/2025.10.1", None)
    versions.check_server(server)
    with pytest.raises(Unavailable, match="Install the GDS plugin"):
        versions.require_gds(server)


def test_an_expired_password_names_its_cure(graph, remote):
    graph.query("CREATE OR REPLACE USER newcomer SET PASSWORD 'only for now' CHANGE REQUIRED")
    with pytest.raises(Unavailable, match=r"password has expired.*NEO4J_PASSWORD"):
        versions.check_server(remote(username="newcomer", password="only for now"))


@pytest.mark.parametrize(
    ("code", "cure"),
    [  # Community Edition has neither roles nor clusters, so these errors are made here.
        ("Neo.ClientError.Security.Forbidden", "the role `architect`"),
        ("Neo.ClientError.Cluster.NotALeader", "clusters are not supported"),
        ("Neo.ClientError.General.TransactionOutOfMemoryError", "server.memory.heap.max_size"),
        ("Neo.ClientError.Procedure.ProcedureRegistrationFailed", "dbms.security.procedures.unrestricted"),
        ("Neo.DatabaseError.Transaction.TransactionCommitFailed", "disk has room"),
    ],
)
def test_a_refusal_names_its_cure(code, cure):
    graph = Graph("bolt://127.0.0.1:1", "neo4j", "password", "neo4j")
    with graph, pytest.raises(Unavailable, match=cure), graph.translating():
        raise Neo4jError._hydrate_neo4j(code=code, message="Not allowed.")


def test_a_memory_limit_names_its_cure(remote):
    hoard = "UNWIND range(1, 100000) AS i RETURN size(collect(toUpper($text + i)))"
    with pytest.raises(Unavailable, match=r"ran out of memory.*server\.memory\.heap\.max_size"):
        remote().query(hoard, text="x" * 1_000_000)


def test_a_bad_certificate_and_a_lack_of_one_name_their_cures(graph, remote, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    def greet():
        for _ in range(2):
            with suppress(OSError):
                context.wrap_socket(listener.accept()[0], server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=greet, daemon=True).start()
        uri = f"neo4j+s://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(Unavailable, match=r"self.signed certificate.*SSL_CERT_FILE"):
            versions.check_server(remote(uri))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with pytest.raises(Unavailable, match=r"mismatch.*name the host in NEO4J_URI"):
            versions.check_server(remote(uri))
    with pytest.raises(Unavailable, match="does not offer encryption"):
        versions.check_server(remote(graph.uri.replace("bolt", "bolt+s")))


def test_neo4j_stops_a_query_that_is_overdue(graph, remote):
    hasty = remote(query_seconds=0.2)

    def while_locked(transaction):
        builds.lock(transaction)
        for blocked in (lambda: builds.lock(hasty), lambda: hasty.read("edit/lock")):
            with pytest.raises(Unavailable, match=r"after 0\.2 seconds. Raise PERS_QUERY_SECONDS"):
                blocked()

    graph.transaction(while_locked)


@pytest.mark.parametrize("connected", [True, False])
def test_a_request_waits_for_a_silent_server_once_and_its_time_in_the_queue_counts(relay, remote, connected):
    graph = remote(relay.uri)
    if connected:
        graph.read("build/counts")
    relay.silent, began = True, time.monotonic()
    with deadlines.as_request(waited=deadlines.REQUEST_WAIT_SECONDS - 0.2):
        for step in (builds.read_pointer, builds.lock, builds.read_pointer):
            with pytest.raises(Unavailable, match="did not answer in time"):
                step(graph)
    assert time.monotonic() - began < deadlines.REQUEST_WAIT_SECONDS
    relay.silent = False
    assert graph.read("build/counts")[0]["reviews"] == 0


def test_a_command_gives_up_on_a_silent_server(relay, remote, monkeypatch):
    monkeypatch.setattr(deadlines, "GRACE_SECONDS", 0)
    graph = remote(relay.uri, query_seconds=3)
    graph.query("RETURN 1")
    relay.silent = True
    with pytest.raises(Unavailable, match="did not answer in time"):
        list(graph.stream("build/users"))


def test_a_commit_whose_reply_is_lost_is_not_run_again(graph, relay, remote):
    relay.loses_commit_reply = True
    with pytest.raises(Unavailable, match="may or may not have been stored"):
        builds.lock(remote(relay.uri))
    assert graph.query("MATCH (marker:PERS) RETURN marker.writes AS writes") == [{"writes": 1}]


def test_a_transaction_that_breaks_before_its_commit_is_run_again_and_stored_once(graph, relay, remote):
    accidents = [relay.cut]

    def work(transaction):
        builds.lock(transaction)
        if accidents:
            accidents.pop()()
        builds.read_pointer(transaction)

    remote(relay.uri).transaction(work)
    assert graph.query("MATCH (marker:PERS) RETURN marker.writes AS writes") == [{"writes": 1}]


def test_a_read_that_a_write_outdated_is_asked_again(graph, monkeypatch):
    outdated = Neo4jError._hydrate_neo4j(code="Neo.TransientError.Transaction.Outdated", message="Outdated data")
    run, failures = neo4j.Session.run, [outdated]

    def fail_once(*arguments):
        if failures:
            raise failures.pop()
        return run(*arguments)

    monkeypatch.setattr(neo4j.Session, "run", fail_once)
    assert graph.read("build/counts")[0]["reviews"] == 0 and not failures
