"""The local server, ownership of a database, and downloads."""

import json
import socket
import urllib.request

import psutil
import pytest

from pers_graph import downloads
from pers_graph.errors import Conflict, Unavailable
from pers_graph.graph import versions
from pers_graph.localdb.reach import connect


def test_the_server_is_private_and_serves_browser_and_gds(scratch_home, graph):
    status = json.loads(scratch_home.pers("db", "status", "--format", "json").stdout)
    process, password = psutil.Process(status["pid"]), scratch_home.server.password()
    listening = {each.laddr.ip.removeprefix("::ffff:") for each in process.net_connections() if each.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    assert scratch_home.server.password_file.stat().st_mode & 0o077 == 0
    assert password not in " ".join(process.cmdline()) + json.dumps(status) + scratch_home.server.log.read_text()
    with urllib.request.urlopen(status["browser"]) as page:
        assert b"Neo4j Browser" in page.read()
    versions.require_gds(graph)


@pytest.mark.slow
def test_the_first_password_may_be_given_and_a_server_without_gds_is_named(make_home, monkeypatch):
    password = '-a "tricky" \\ pass#word'
    with make_home() as home:
        home.pers("db", "start", NEO4J_PASSWORD=password)
        assert not json.loads(home.pers("db", "stop", "--format", "json").stdout)["running"]
        for jar in (home.server.root / "plugins").iterdir():
            jar.unlink()
        monkeypatch.setattr("pers_graph.localdb.install.link_jars", lambda *_: None)
        uri = home.server.start().uri
        assert (
            "lacks Graph Data Science" in home.pers("build", check=False, NEO4J_URI=uri, NEO4J_PASSWORD=password).stderr
        )


def test_a_taken_port_names_its_setting(make_home):
    with make_home() as home, socket.create_server(("127.0.0.1", home.settings.bolt_port)):
        done = home.pers("db", "start", check=False)
    assert done.returncode == 1 and "PERS_BOLT_PORT" in done.stderr and "Traceback" not in done.stderr


def test_somebody_elses_database_is_refused_untouched(scratch_home, graph):
    graph.query("MATCH (marker:PERS) DELETE marker CREATE (:User {id: 'theirs'})")
    with pytest.raises(Conflict, match="User nodes that PERS did not make"):
        connect(scratch_home.settings)
    assert graph.query("MATCH (n) RETURN n") == [{"n": {"id": "theirs"}}]


def test_a_graph_of_a_newer_format_is_refused(scratch_home, graph):
    graph.query("MATCH (marker:PERS) SET marker.format = marker.format + 1")
    with pytest.raises(Conflict, match="Upgrade PERS"):
        connect(scratch_home.settings)


def test_a_broken_download_leaves_nothing_and_the_next_try_succeeds(tmp_path):
    def fetch(scratch, fail):
        (scratch / "file").write_text("whole")
        if fail:
            raise OSError("connection reset")
        return scratch / "file"

    with pytest.raises(Unavailable, match=r"(?s)the thing: connection reset.*run the command again"):
        downloads.fetch_once(tmp_path / "thing", "the thing", lambda scratch: fetch(scratch, True))
    assert not (tmp_path / "thing").exists()
    assert downloads.fetch_once(tmp_path / "thing", "it", lambda scratch: fetch(scratch, False)).read_text() == "whole"


def test_a_jar_that_fails_its_checksum_is_refused(tmp_path):
    with pytest.raises(Unavailable, match="pinned checksum"):
        downloads.maven_jar("org.neo4j:neo4j-command-line:5.26.30", "0" * 64, tmp_path)
    assert not list(tmp_path.rglob("*.jar"))
