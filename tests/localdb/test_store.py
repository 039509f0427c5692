"""Swapping stores, and writing a backup's file. Neither needs a server."""

import itertools
import os
import shutil

import pytest

from pers_graph.errors import PersError
from pers_graph.localdb.backup import _whole_file
from pers_graph.localdb.store import Store
from pers_graph.settings import Settings

FILES = [
    "neo4j/data/databases/neo4j/neostore",
    "neo4j/data/databases/system/neostore",
    "neo4j/data/transactions/neo4j/{age}.log",
    "builds/{age}/model.json",
]


def fill(home, age):
    for name in FILES:
        path = home / name.format(age=age)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(age)


def content(home):
    return {str(path.relative_to(home)): path.read_text() for path in home.rglob("*") if path.is_file()}


def whole(age):
    return {name.format(age=age): age for name in FILES}


def cut_after(steps, patch):
    """Let only so many changes to the file system happen."""
    counter = itertools.count()

    def counted(change):
        def run(*arguments, **options):
            if next(counter) >= steps:
                raise KeyboardInterrupt
            return change(*arguments, **options)

        return run

    for name in ("rename", "unlink", "rmdir"):
        patch.setattr(os, name, counted(getattr(os, name)))


def test_a_swap_cut_at_any_step_leaves_the_old_store_or_the_new(tmp_path, monkeypatch):
    for steps in itertools.count():
        home = tmp_path / str(steps)
        store = Store(Settings(home=home))
        fill(home, "old")
        fill(store.staging, "new")
        try:
            with monkeypatch.context() as patch:
                cut_after(steps, patch)
                store.swap_in_staged()
            break
        except KeyboardInterrupt:
            assert store.exists()
            store.remove_staged()  # as a start does
            store.finish_swap()
            assert content(home) == whole("new" if steps else "old")
    assert steps > len(FILES) and content(home) == whole("new")


def test_a_store_that_was_not_made_is_not_swapped_in(tmp_path):
    store = Store(Settings(home=tmp_path))
    fill(tmp_path, "old")
    fill(store.staging, "new")
    shutil.rmtree(store.staging / "neo4j/data/databases/neo4j")
    with pytest.raises(PersError, match="made no store"):
        store.swap_in_staged()
    assert whole("old").items() <= content(tmp_path).items()


@pytest.mark.parametrize("nameless_files", [True, False])
def test_a_backups_file_is_private_and_there_whole_or_not_at_all(tmp_path, monkeypatch, nameless_files):
    if not nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    target = tmp_path / "pers.zip"
    with pytest.raises(KeyboardInterrupt), _whole_file(target) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert content(tmp_path) == {}
    with _whole_file(target) as file:
        file.write(b"whole")
    assert content(tmp_path) == {"pers.zip": "whole"} and target.stat().st_mode & 0o077 == 0
