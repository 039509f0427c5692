"""Builds after the first: incremental, killed, concurrent with writes, and on Dask."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from distributed import LocalCluster, WorkerPlugin

from pers_graph import Pers
from pers_graph.build.pipeline import build
from pers_graph.build.plan import BuildOptions
from pers_graph.errors import Unavailable
from tests.building.stages import At
from tests.ranking.world import write_manuals_scorer

USERS = [f"u{number}" for number in range(1, 25)]
KILLED_BUILD = Path(__file__).with_name("killed_build.py")


def worker_killer(flag):
    class Killer(WorkerPlugin):  # Local, so that workers get it by value.
        def transition(self, key, start, finish, **_):
            """The first worker to start a task dies in the middle of it."""
            if finish == "executing":
                with suppress(FileExistsError):
                    flag.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)

    return Killer()


@pytest.fixture
def pers(spare_town):
    return spare_town.service


def lists(pers):
    return [(answer.items, answer.groups) for answer in map(pers.recommend, USERS)]


def kill_build(home, stage):
    killed = subprocess.run([sys.executable, KILLED_BUILD, stage], env=home.environment, check=False)
    assert killed.returncode == -signal.SIGKILL


def assert_one_build(pers):
    served = pers.recommend("u1").build
    in_graph = pers.query(
        "MATCH ()-[e]->() WHERE e.build IS NOT NULL RETURN e.build AS id UNION MATCH (b:Build) RETURN b.id AS id "
        "UNION MATCH (c:Cluster) RETURN c.build AS id UNION CALL gds.graph.list() YIELD graphName "
        "RETURN graphName AS id"
    )
    assert [row["id"] for row in in_graph] == [folder.name for folder in pers.settings.builds.iterdir()] == [served]


def test_a_backup_restores_whole_and_never_by_accident_or_from_a_damaged_file(spare_town, pers, tmp_path):
    def live_list():
        with Pers(spare_town.settings) as reopened:
            return reopened.recommend("u1", n=20)

    before, backup = live_list(), tmp_path / "town.zip"
    spare_town.pers("db", "backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    pers.set_open(before.items[0].place_id, False)
    changed = live_list()

    assert "--replace" in spare_town.pers("db", "restore", backup, check=False).stderr
    content = bytearray(backup.read_bytes())
    content[5000] ^= 1
    (tmp_path / "damaged").write_bytes(content)
    assert "damaged" in spare_town.pers("db", "restore", tmp_path / "damaged", "--replace", check=False).stderr
    assert live_list() == changed != before

    spare_town.pers("db", "restore", backup, "--replace")
    assert live_list() == before


def test_a_build_keeps_writes_made_meanwhile_and_refuses_a_second(spare_town, pers):
    pers.query("CREATE (:Term {text: 'not ours'})<-[:RECOMMENDED {build: 'x'}]-(:Other {untouched: true})")
    pers.query("MATCH (r:Review) WHERE r.id IN ['r1', 'r2', 'r3'] REMOVE r.reader")
    listed = pers.query(
        "MATCH (u:User)-[:RECOMMENDED {rank: 1}]->(p) RETURN u.id AS user, p.id AS place ORDER BY user"
    )[0]
    quoted = pers.query("MATCH ()-[k:KNOWN_FOR {praised: true}]->() RETURN k.quote_review AS id ORDER BY id")[0]["id"]
    refusals = []
    progress = At(
        {
            "Profiles": lambda: pers.delete_review(quoted),
            "Aspect edges": lambda: refusals.append(spare_town.pers("build", check=False).stderr),
            "Switching": lambda: pers.add_review(listed["user"], listed["place"], "The staff were very rude.", stars=1),
        }
    )
    summary = build(pers.settings, pers.graph, BuildOptions(), progress)
    assert not progress.actions and "already running" in refusals[0]
    assert summary.analysed == 3 and not {"CNN", "Ranking model"} & set(summary.seconds)
    answer = pers.recommend(listed["user"])
    assert answer.build == summary.build and listed["place"] not in [item.place_id for item in answer.items]
    assert not pers.query("MATCH ()-[k:KNOWN_FOR {quote_review: $id}]->() RETURN k", id=quoted)
    (service,) = pers.query(
        "MATCH (p:Place {id: $place})-[k:KNOWN_FOR {aspect: 'service'}]->() RETURN k.negative AS claimed, COUNT { "
        "(p)<--(r) WHERE any(i IN range(0, 9) WHERE r.aspects[i] = 'service' AND r.polarities[i] < -0.2) } AS counted",
        place=listed["place"],
    )
    assert service["claimed"] == service["counted"]
    assert pers.query("MATCH (n:Other)-[:RECOMMENDED]->(t:Term) DETACH DELETE n, t RETURN 1 AS kept") == [{"kept": 1}]
    assert_one_build(pers)


def test_a_build_killed_at_any_stage_leaves_the_last_serving_and_the_next_clears_up(spare_town, pers):
    before, served = lists(pers), pers.recommend("u1").build
    stages = ["Reading the graph", "CNN", "Analysing texts", "Profiles", "Aspect edges", "Clusters"]
    for stage in [*stages, "Reading friendships", "Ranking features", "Ranking model", "Lists and explanations"]:
        kill_build(spare_town, stage)
        assert lists(pers) == before and pers.recommend("u1").build == served
    assert len(pers.query("MATCH ()-[r:RECOMMENDED]->() RETURN DISTINCT r.build")) == 2
    assert pers.build().build != served
    assert_one_build(pers)


def test_a_build_killed_just_after_the_switch_serves_and_the_next_clears_up(spare_town, pers):
    served = pers.recommend("u1").build
    kill_build(spare_town, "Switching")
    assert pers.recommend("u1").build != served and all(len(items) == 10 for items, _ in lists(pers))
    assert len(pers.query("MATCH ()-[r:RECOMMENDED]->() RETURN DISTINCT r.build")) == 2
    pers.build()
    assert_one_build(pers)


def test_a_build_on_dask_equals_a_local_one_also_when_a_worker_is_killed(pers):
    pers.build()
    local, edges = lists(pers), list(pers.place_aspects())
    pers.query("MATCH (r:Review) REMOVE r.reader, r.aspects")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        with cluster.get_client() as client:
            client.register_plugin(worker_killer(pers.settings.home / "died"))
        summary = pers.build(scheduler=cluster.scheduler_address)
    assert (pers.settings.home / "died").exists() and summary.analysed > 5000
    assert lists(pers) == local and list(pers.place_aspects()) == edges


def test_the_manuals_scorer_is_built_on_dask_and_served(pers, tmp_path, monkeypatch):
    write_manuals_scorer(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    try:
        with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
            pers.build(config=tmp_path / "close_by.toml", scheduler=cluster.scheduler_address)
        stored, live = pers.recommend("u1").items, pers.recommend("u1", n=11).items
        assert [item.place_id for item in stored] == [item.place_id for item in live[:10]]
        assert set(pers.explain("u1", stored[0].place_id).contributions) == {"score", "variety"}
    finally:
        pers.build(config={"ranking": {"scorer": "fm"}})


@pytest.mark.parametrize(("harm", "named"), [(Path.unlink, "missing"), (lambda path: path.write_text("x"), "damaged")])
def test_missing_or_damaged_model_files_are_named(spare_town, pers, harm, named):
    file = next((pers.settings.builds / pers.recommend("u1").build / "ranker").iterdir())
    kept = file.rename(file.with_name("kept"))
    file.touch()
    harm(file)
    try:
        with pytest.raises(Unavailable, match=f"{file.name} is {named}.*pers build"):
            Pers(pers.settings, pers.graph).recommend("u1", n=20)
    finally:
        kept.replace(file)
