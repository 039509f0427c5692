"""Backups and restores that go wrong, and a lost password, in a home whose path is as awkward as can be."""

import errno
import os
import shutil
import subprocess
import time

import polars as pl
import psutil
import pytest

from pers_graph import Pers
from pers_graph.errors import Conflict, PersError
from pers_graph.graph import erasure_journal
from pers_graph.graph.lease import job_lock
from pers_graph.loading import offline
from pers_graph.localdb.java import Programs
from pers_graph.localdb.reach import reach
from pers_graph.localdb.store import Store

pytestmark = pytest.mark.slow
REVIEWS = pl.DataFrame({"review_id": ["r1", "r2", "r3"], "user_id": ["ann", "bo", "cy"], "place_id": "p1", "stars": 4})
CHANGED_SINCE = ["r2", "r3", "r4"]
RESTORED = ["r2", "r3"]


@pytest.fixture(scope="module")
def odd_home(make_home, tmp_path_factory):
    with make_home("Zoë's 日本, 100%: #1") as home, pytest.MonkeyPatch.context() as patch:
        patch.setattr(offline, "WORTH_A_RESTART", 0)
        patch.setenv("LC_ALL", "C")
        home.backup = tmp_path_factory.mktemp("née, 2") / "pers.zip"
        with Pers(home.settings) as pers:
            home.summary = pers.load("csv", REVIEWS, source="cafe")
            pers.backup(home.backup)
        patch.undo()
        yield home


@pytest.fixture
def home(odd_home):
    """Since the backup, Ann was erased with her review r1, and Dee wrote r4."""
    with Pers(odd_home.settings) as pers:
        pers.query("MATCH (n) WHERE NOT n:PERS DETACH DELETE n")
        (odd_home.settings.home / erasure_journal.NAME).unlink(missing_ok=True)
        pers.load("csv", REVIEWS, source="cafe")
        pers.delete_user("ann")
        pers.add_review("dee", "p1", stars=5, review_id="r4")
    return odd_home


def reviews(home):
    """As a service that is connected already would see them: it repairs nothing."""
    with reach(home.settings) as graph:
        return [row["id"] for row in graph.query("MATCH (r:Review) RETURN r.id AS id ORDER BY id")]


def programs(home):
    """The command lines of the Java programs that work in the home."""
    lines = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    return [line for line in lines if str(home.settings.home) in line]


def kill_once(home, mark, *arguments):
    """Kill a command, but not its Java, once that runs with `mark`."""
    with subprocess.Popen(home.command(*arguments), env=home.environment) as command:
        while not any(mark in line for line in programs(home)):
            assert command.poll() is None
            time.sleep(0.1)
        command.kill()


def test_the_importer_and_the_log_work_under_the_awkward_path(odd_home):
    assert odd_home.summary.offline
    assert [path.name for path in odd_home.settings.home.parent.iterdir()] == [odd_home.settings.home.name]
    assert "ERROR" not in odd_home.server.log.read_text()


def test_a_restore_keeps_erasures_that_only_the_old_graph_knows(home):
    (home.settings.home / erasure_journal.NAME).unlink()
    (home.settings.builds / "later").mkdir(parents=True)
    password = home.server.password()
    with job_lock(home.settings):
        assert "already running" in home.pers("db", "restore", home.backup, "--replace", check=False).stderr
    home.pers("db", "restore", home.backup, "--replace")
    assert reviews(home) == RESTORED
    assert home.server.password() == password and not any(home.settings.builds.iterdir())


def test_a_restore_cut_in_the_swap_serves_nothing_erased(home, monkeypatch):
    finish_swap = Store.finish_swap

    def die_before_the_first_move(store):
        if (store.data / "complete").exists():
            raise KeyboardInterrupt
        finish_swap(store)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "finish_swap", die_before_the_first_move)
        Pers(home.settings).restore(home.backup, replace=True)
    assert reviews(home) == RESTORED


def test_a_killed_restore_leaves_the_old_graph_and_nothing_else(home):
    staging = home.server.store.staging
    kill_once(home, f"--home-dir={staging}", "db", "restore", home.backup, "--replace")
    assert reviews(home) == CHANGED_SINCE
    assert not staging.exists() and len(programs(home)) == 1


def test_a_restore_that_fills_the_disk_leaves_the_old_graph_running(home, monkeypatch):
    admin = Programs.admin

    def fill_the_disk(programs, *arguments):
        admin(programs, *arguments)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Programs, "admin", fill_the_disk)
    with pytest.raises(PersError, match=r"(?s)No space left.*room for both"):
        Pers(home.settings).restore(home.backup, replace=True)
    assert home.server.running() and not home.server.store.staging.exists()
    assert reviews(home) == CHANGED_SINCE


@pytest.mark.parametrize("database", ["neo4j", "system"])
def test_a_broken_store_can_be_restored_over(home, database):
    home.server.kill()
    (home.server.store.data / "databases" / database / "neostore").write_bytes(b"broken" * 2000)
    shutil.rmtree(home.server.store.data / "transactions" / database)
    if database == "neo4j":  # The server starts all the same, so this takes no second start.
        with pytest.raises(Conflict, match=r"cannot be read\. Add --replace"):
            Pers(home.settings).restore(home.backup)
    home.pers("db", "restore", home.backup, "--replace")
    assert reviews(home) == RESTORED


def test_a_killed_backup_leaves_no_dump(home, tmp_path):
    kill_once(home, home.server.programs.admin_mark, "db", "backup", tmp_path / "pers.zip")
    assert reviews(home) == CHANGED_SINCE
    assert not any(tmp_path.iterdir()) and not any(home.settings.home.rglob("*.dump"))
    assert len(programs(home)) == 1


def test_a_lost_password_is_replaced_and_the_restart_takes_the_memory_given(home):
    lost = home.server.password()
    home.server.password_file.unlink()
    with job_lock(home.settings):
        assert "already running" in home.pers("db", "start", check=False).stderr
    assert "new password" in home.pers("db", "start", PERS_GRAPH_HEAP="600m", PERS_GRAPH_PAGE_CACHE="64m").stderr
    assert reviews(home) == CHANGED_SINCE
    assert home.server.password() != lost and home.server.password_file.stat().st_mode & 0o077 == 0
    assert " -Xmx600m " in programs(home)[0]
    with reach(home.settings) as graph:
        assert graph.query("SHOW SETTINGS 'server.memory.pagecache.size' YIELD value") == [{"value": "64.00MiB"}]


def test_a_suspended_server_can_be_stopped(home):
    psutil.Process(home.server.running().pid).suspend()
    home.pers("db", "stop")
    assert programs(home) == []
