"""A home and a backup that commit 760bb87 made open whole. format1/make.py says what they hold."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from pers_graph import Pers
from pers_graph.errors import NeedsBuild
from pers_graph.graph import migrations, schema
from pers_graph.localdb.reach import connect, reach

pytestmark = pytest.mark.slow

FIXTURE = Path(__file__).with_name("format1")
QUERIES = json.loads((FIXTURE / "facts.json").read_text())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(FIXTURE / "made.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def facts(pers):
    return {name: pers.query(query) for name, query in QUERIES.items()}


def assert_whole(pers, dumps):
    """All is as that release read it, and stays so when its dumps are loaded again."""
    held = json.loads((dumps / "held.json").read_text())
    assert facts(pers) == held
    assert pers.query("MATCH (m:PERS) RETURN m.format AS format") == [{"format": schema.FORMAT}]
    assert pers.load("yelp", dumps / "town").counts["users"].skipped.total() == 2
    pers.load("csv", dumps / "club.csv", prefix="club:", attach=True)
    assert facts(pers) == held

    pers.load("yelp", dumps / "town", prefix="copy:", source="copy")
    pers.load("csv", dumps / "club.csv", prefix="again:", attach=True)
    users = {row["u.id"] for row in facts(pers)["users"]}
    assert {"copy:u1", "again:ann"} <= users and not {"copy:u2", "copy:u3", "again:bob"} & users
    pers.unload("copy")


def test_a_home_opens_whole_even_after_a_killed_upgrade(made, make_home, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with make_home() as home:
        shutil.copytree(made / "home", home.settings.home, dirs_exist_ok=True)
        rejects = home.settings.home / "rejects" / "club.jsonl"
        assert "quince" in rejects.read_text()
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), reach(home.settings) as graph:
            patch.setattr(migrations, "write_sources", die)
            schema.claim(graph)
        with Pers(home.settings, connect(home.settings)) as pers:
            assert json.loads(rejects.read_text())["line"] == 5 and "quince" not in rejects.read_text()
            assert_whole(pers, made / "dumps")

            with pytest.raises(NeedsBuild, match="pers build"):
                pers.classify(["Lovely."])
            assert pers.add_review("u1", "p6", "The soup was cold.").created
            pers.delete_user("u5")
            pers.build()
            listed = {item.place_id for item in pers.recommend("u1", n=20).items}
            assert listed and not listed & {"p4", "p5", "p6"}


def test_a_backup_opens_whole_and_keeps_a_later_erasure(made, make_home):
    backup = made / "dumps" / "backup.zip"
    with make_home() as home:
        home.pers("db", "restore", backup)
        with Pers(home.settings, connect(home.settings)) as pers:
            assert_whole(pers, made / "dumps")
            pers.delete_user("u5")
            pers.delete_user("club:ann")
        home.pers("db", "restore", backup, "--replace")
        with Pers(home.settings, connect(home.settings)) as pers:
            users = {row["u.id"] for row in facts(pers)["users"]}
            assert {"u3", "u6", "club:cy"} <= users and not {"u5", "club:ann"} & users
