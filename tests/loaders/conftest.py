import json
from collections import Counter

import polars as pl
import pytest
from hypothesis import HealthCheck, settings
from typer.main import get_command

from pers_graph.loaders import commands
from pers_graph.loading import read_source
from pers_graph.loading.staging import Staging
from pers_graph.loading.summary import Summary

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Staged:
    """What a load would write, found without a server."""

    def __init__(self, batches, folder, prefix="", attach=False):
        self.summary = Summary("test", rejects_file=folder / "rejects.jsonl")
        self.tables = Staging(folder, self.summary, prefix, attach).stage(batches, lambda: ())
        for count in self.summary.counts.values():
            assert count.read == count.stored + count.skipped.total() + count.rejected

    def rows(self, table):
        found = [
            row for chunk in getattr(self.tables, table) for row in chunk.drop("file", "line", strict=False).to_dicts()
        ]
        return sorted(({name: value for name, value in row.items() if value is not None} for row in found), key=str)

    def column(self, table, name):
        return [value for chunk in getattr(self.tables, table) for value in chunk[name].to_list()]

    def visits(self, *fields):
        """Some fields of each review, in order. "place" is its place's name."""
        names = dict(zip(self.column("places", "id"), self.column("places", "name"), strict=True))
        reviews = [row for chunk in self.tables.reviews for row in chunk.to_dicts()]
        return [tuple((row | {"place": names[row["place_id"]]})[field] for field in fields) for row in reviews]

    def everything(self):
        return {table: self.rows(table) for table in vars(self.tables)}

    @property
    def rejects(self):
        file = self.summary.rejects_file
        return sorted(pl.read_ndjson(file).select("line", "reason").rows()) if file.exists() else []


@pytest.fixture
def stage(tmp_path_factory):
    return lambda batches, **options: Staged(batches, tmp_path_factory.mktemp("staged"), **options)


@pytest.fixture
def load(stage, monkeypatch):
    """Run `pers load` with some arguments, as far as staging."""

    def run(*arguments, kind="csv"):
        staged = []

        def stage_instead(kind, paths, source, prefix, attach, rejects, dry_run=False, **options):
            staged.append(stage(read_source(kind, paths, **options)[1]))

        monkeypatch.setattr(commands, "_load", stage_instead)
        get_command(commands.app).main([kind, *map(str, arguments)], standalone_mode=False)
        return staged[0]

    return run


@pytest.fixture
def write(tmp_path):
    """Write bytes, text or a list of records under a name, and return the path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def snapshot(graph):
    """Every node and edge, with the type of each value."""

    def take():
        nodes = graph.query("MATCH (n:!PERS) RETURN labels(n) AS labels, properties(n) AS properties")
        for node in nodes:  # It counts what has happened, and is no part of the data.
            node["properties"].pop("withdrawals", None)
        edges = graph.query("MATCH (a)-[e]->(b) RETURN a.id, type(e), properties(e), coalesce(b.id, b.name)")
        described = (repr((node["labels"], sorted(node["properties"].items()))) for node in nodes)
        return Counter(described) + Counter(repr(list(edge.values())) for edge in edges)

    return take
