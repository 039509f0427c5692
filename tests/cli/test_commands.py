import csv
import io
import json
import re
import subprocess
import sys

import msgspec
import pytest

from pers_graph.cli.output import Format, print_rows


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_help_imports_no_heavy_library():
    script = "import sys; from pers_graph.cli import create_app; create_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"torch", "spacy", "polars", "numpy", "neo4j", "flask", "pydantic"}


def test_recommend_in_each_format(town, pers, tmp_path):
    answer = pers.recommend("u1", n=3)
    assert json.loads(town.pers("recommend", "u1", "-n", 3, "--format", "json").stdout) == msgspec.to_builtins(answer)
    assert answer.items[0].reason in town.pers("recommend", "-n", 3, "--", "u1", COLUMNS="200").stdout
    (tmp_path / "users").write_bytes(b"\xef\xbb\xbfu1\r\n\r\n u2 \r\n")
    rows = rows_of(town.pers("recommend", "--users-file", tmp_path / "users", "-n", 3, "--format", "csv"))
    assert [(row["user_id"], row["rank"]) for row in rows] == [(user, rank) for user in ("u1", "u2") for rank in "123"]
    assert [(row["place_id"], row["aspect"]) for row in rows[:3]] == [(i.place_id, i.aspect) for i in answer.items]


@pytest.mark.slow
def test_explain_similar_aspects_clusters_and_export(town, pers):
    place = pers.recommend("u1").items[0]
    assert "Recommended: number 1" in town.pers("explain", "u1", place.place_id).stdout
    assert len(rows_of(town.pers("similar", place.place_id, "-n", 4, "--format", "csv"))) == 4
    assert (
        "waiter"
        in {a["name"]: a["terms"] for a in json.loads(town.pers("aspects", "--format", "json").stdout)}["service"]
    )
    assert len(rows_of(town.pers("clusters", "--format", "csv"))) == len(pers.clusters())
    exported = {(row["place_id"], row["aspect"]): row for row in rows_of(town.pers("export", "place-aspects"))}
    assert exported[place.place_id, place.aspect]["quote"] == place.quote.text


def test_classify_answers_each_line(town):
    lines = town.pers(
        "classify", stdin="Great tacos but the waiter was rude.\n\nWe went on Tuesday.\n"
    ).stdout.splitlines()
    mixed, blank, idle = (json.loads(line)["aspects"] for line in lines)
    assert mixed["food"] > 0 > mixed["service"] and blank == idle == {}


@pytest.mark.slow
def test_evaluate_measures_lists_and_explanations_and_changes_nothing(town, pers, tmp_path):
    before = pers.recommend("u1")
    report = json.loads(town.pers("evaluate", "--format", "json", "--html", tmp_path / "report.html").stdout)
    reasons, by_aspect = ([dict(zip(t["columns"], row, strict=True)) for row in t["rows"]] for t in report["tables"])
    assert len(reasons) == 7 and reasons[0]["Over chance"] > 1.2 and all(row["Explained"] > 0.5 for row in reasons)
    assert all(0 < row["Deviation"] < 1 for row in reasons[1:]) and all(row["Recall"] > 0 for row in by_aspect)
    assert report["dataset"]["sources"] == ["yelp"] and report["cohorts"][0]["lead"]["winner"]
    assert set(reasons[0]) - {"Method"} <= set(re.findall("<dt>(.*?)</dt>", (tmp_path / "report.html").read_text()))
    assert "Lists by aspect" in (tmp_path / "report.html").read_text() and pers.recommend("u1") == before


def test_query(town):
    query = "RETURN date('2020-01-02') AS day, [1, 2] AS list, null AS nothing"
    rows = json.loads(town.pers("query", query, "--format", "json").stdout)
    assert rows == [{"day": "2020-01-02", "list": [1, 2], "nothing": None}]


@pytest.mark.slow
def test_errors_are_one_message_with_no_traceback(town):
    for arguments, environment, named in [
        (("recommend", "nobody"), {}, "no user with the id 'nobody'"),
        (("query", "MATCH"), {}, "refused the query"),
        (("recommend", "u1"), {"PERS_BOLT_PORT": "many"}, "PERS_BOLT_PORT"),
        (("build", "--aspects", "absent.toml"), {}, "absent.toml"),
    ]:
        done = town.pers(*arguments, check=False, **environment)
        assert done.returncode == 1 and named in done.stderr and "Traceback" not in done.stderr and not done.stdout


@pytest.mark.slow
def test_an_empty_graph_says_what_to_do(scratch_home, graph):
    assert "pers load" in scratch_home.pers("build", check=False).stderr
    assert "pers build" in scratch_home.pers("recommend", "u1", check=False).stderr


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(capsys):
    rows = [{"a": value} for value in ("=SUM(A1)", " @cmd", "-2+3", "--9e1ON_a", -1.5, "\x1b[31m[bold]red")]
    print_rows(["a"], rows, Format.csv)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "'=SUM(A1)",
        "' @cmd",
        "'-2+3",
        "--9e1ON_a",
        "-1.5",
        "[31m[bold]red",
    ]
    for form in (Format.table, Format.json):
        print_rows(["a"], rows, form)
        shown = capsys.readouterr().out
        assert "\x1b[31m" not in shown and "[bold]red" in shown
