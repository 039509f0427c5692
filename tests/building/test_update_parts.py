"""The parts of an update that need no server."""

import threading
from types import SimpleNamespace

import polars as pl
import pytest
from prometheus_client.parser import text_string_to_metric_families

from pers_graph.api import monitoring
from pers_graph.cli.update import parse_interval
from pers_graph.errors import BadInput, Unavailable
from pers_graph.graph.corpus_file import CorpusFile, forget, keys_of
from pers_graph.results import Freshness


@pytest.fixture
def file(tmp_path):
    (tmp_path / "build").mkdir()
    return CorpusFile(tmp_path / "build", aspects=1)


def rows(file, *users, update=0):
    ids = {"user": users, "review": [f"by {user}" for user in users], "place": ["cafe"] * len(users)}
    table = pl.DataFrame([keys_of(kind, pl.Series(each)) for kind, each in ids.items()])
    facts = {"day": None, "stars": None, "kind": -1, "established": False, "update": update, "polarity0": 900}
    return table.with_columns(**facts).select(*file.schema).cast(file.schema)


def test_the_rows_of_a_killed_update_and_a_torn_row_never_count(file, tmp_path):
    file.append(rows(file, "ann", None))
    file.append(rows(file, "bo", update=1))
    (path,) = tmp_path.glob("build/corpus.*")
    path.write_bytes(path.read_bytes() + b"torn")
    assert file.read(0).drop("at").equals(rows(file, "ann", None))
    file.append(rows(file, "cy", update=1))
    assert file.read(1).drop("at").equals(pl.concat([rows(file, "ann", None), rows(file, "cy", update=1)]))


@pytest.mark.parametrize(("kind", "node_id"), [("user", "ann"), ("review", "by ann")])
def test_an_erasure_leaves_no_row_even_of_a_job_that_read_it_earlier(file, tmp_path, kind, node_id):
    file.append(rows(file, "ann", "bo"))
    forget(tmp_path, kind, [node_id])
    file.append(rows(file, "ann"))
    (path,) = tmp_path.glob("build/corpus.*")
    assert keys_of("user", pl.Series(["ann"])).to_numpy().tobytes() not in path.read_bytes()
    assert file.read(0).drop("at").equals(rows(file, "bo"))


def test_intervals():
    assert [parse_interval(text) for text in ("30s", "10m", "1.5h", "1d")] == [30, 600, 5400, 86_400]
    for text in ("10", "0s", "-1m", "soon", "9" * 400 + "d"):
        with pytest.raises(BadInput, match="such as 30s"):
            parse_interval(text)


def test_the_age_of_the_data_goes_on_growing_while_neo4j_hangs(monkeypatch):
    def freshness():
        if answers:
            return answers.pop()
        thaw.wait()
        raise Unavailable("Neo4j is away.")

    def age():
        families = text_string_to_metric_families(monitoring.metrics_text(gauges).decode())
        return next(each.samples[0].value for each in families if each.name == "pers_data_age_seconds")

    answers, thaw = [Freshness("build", 60, 3600, 2)], threading.Event()
    gauges = monitoring.FreshnessGauges(SimpleNamespace(freshness=freshness))
    monkeypatch.setattr(monitoring, "GRAPH_WAIT_SECONDS", None)
    first = age()
    monkeypatch.setattr(monitoring, "GRAPH_WAIT_SECONDS", 0.01)
    try:
        assert 60 <= first < age()
    finally:
        thaw.set()
