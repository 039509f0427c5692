"""The manual's examples run on the demo town, and its links lead somewhere."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import polars as pl
import pytest

from pers_graph import Pers
from pers_graph.text.aspects import load_aspects

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", ["getting-started.md", "graph.md"])
@pytest.mark.slow
def test_commands(town, name):
    environment = town.environment | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    scripts = blocks(ROOT / "docs" / name, "sh")
    assert scripts
    for script in scripts:
        done = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)
        assert done.returncode == 0 and done.stdout and not done.stderr, done.stderr


def test_python(town):
    (script,) = blocks(ROOT / "docs" / "getting-started.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", script], env=town.environment, text=True)
    assert [line.split()[0] for line in printed.splitlines()] == list("12345")


def test_python_load(scratch_home, graph, tmp_path):
    (script,) = blocks(ROOT / "docs" / "data.md", "python")
    reviews = pl.DataFrame({"place": "Cafe", "user": ["ann", "bo"], "rating": [0, 10]})
    reviews.write_parquet(tmp_path / "reviews.parquet")
    printed = subprocess.check_output([sys.executable, "-c", script], env=scratch_home.environment, cwd=tmp_path)
    assert printed == b"0\n"
    assert graph.query("MATCH (r:Review) RETURN r.stars AS stars ORDER BY stars") == [{"stars": 1}, {"stars": 5}]


def test_aspects_file(tmp_path):
    (text,) = blocks(ROOT / "docs" / "text.md", "toml")
    (tmp_path / "gym.toml").write_text(text)
    assert [aspect.name for aspect in load_aspects(tmp_path / "gym.toml")] == ["equipment", "classes", "price"]


def test_settings_file(tmp_path):
    (text,) = blocks(ROOT / "docs" / "settings.md", "toml")
    (tmp_path / "own.toml").write_text(text)
    assert Pers().config(tmp_path / "own.toml").differences(Pers().config()) == tomllib.loads(text)


def test_cypher(pers):
    queries = [query for page in PAGES for query in blocks(page, "cypher")]
    assert queries and all(map(pers.query, queries))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_modules_exist(page):
    text = page.read_text()
    assert [link for link in re.findall(r"\]\((?!http|#)([^)#]+)", text) if not (page.parent / link).exists()] == []
    modules = re.findall(r"`(\w+/[\w/]+\.(?:py|cypher))`", text)
    assert [name for name in modules if not any((root / name).exists() for root in (ROOT, ROOT / "pers_graph"))] == []
