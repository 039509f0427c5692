import os
import subprocess
import sys
from importlib.metadata import entry_points

import numpy as np
import pytest

from pers_graph.errors import BadInput, Unavailable
from pers_graph.evaluation.evaluate import Plan, evaluate
from pers_graph.progress import Progress
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.scorer import ENTRY_POINT_GROUP, Query, find_scorer
from tests.ranking.contract import ScorerContract
from tests.ranking.world import QUICK, TODAY, make_corpus, train, visited, write_manuals_scorer


@pytest.fixture(scope="module", autouse=True)
def plugin(tmp_path_factory):
    """The manual's scorer, installed as its package would be."""
    folder = tmp_path_factory.mktemp("plugin")
    write_manuals_scorer(folder)
    info = folder / "close_by-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: close-by\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[pers.scorers]\nclose-by = close_by:CloseBy\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield folder


class TestFactorizationMachine(ScorerContract):
    name = "fm"


class TestEase(ScorerContract):
    name = "ease"


class TestPopularity(ScorerContract):
    name = "popularity"


class TestDap(ScorerContract):
    name = "dap"


class TestTheManualsScorer(ScorerContract):
    name = "close-by"


def test_every_registered_scorer_is_held_to_the_contract():
    assert entry_points(group=ENTRY_POINT_GROUP).names == {each.name for each in ScorerContract.__subclasses__()}


def test_ease_is_the_ridge_regression_of_each_place_on_the_others():
    corpus = make_corpus(users=60)
    ranker = train(corpus, QUICK.overridden({"scorer": "ease", "ease": {"penalty": 5}}))
    visits = np.zeros((60, len(corpus.places)))
    visits[corpus.visits["user"], corpus.visits["place"]] = 1
    visits = visits[visits.sum(axis=1) > 1]
    target = int(visits.sum(axis=0).argmax())
    others = visits * (np.arange(len(corpus.places)) != target)
    weights = np.linalg.solve(others.T @ others + 5 * np.eye(len(corpus.places)), others.T @ visits[:, target])
    sources = np.argsort(-weights)[:5]
    scores = [ranker.scorer.score(Query(visited([place]), 0, ranker.snapshot), np.array([target])) for place in sources]
    ratios = np.concatenate(scores) / weights[sources]
    assert ratios == pytest.approx(ratios[0], rel=1e-3)
    assert ratios[0] > 0


def test_a_class_can_be_named_without_registering_it():
    assert find_scorer("close_by:CloseBy") is find_scorer("close-by")


@pytest.mark.parametrize(
    ("name", "message"),
    [("svd", "dap, ease, fm"), ("a b:", "no scorer"), ("nowhere:Thing", "imported"), ("pathlib:Path", "subclass")],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(BadInput, match=message):
        Plan(scorers=[name])


def test_a_scorer_of_ones_own_is_compared_and_takes_options():
    config = QUICK.overridden({"scorer_options": {"km_weight": 0.0}})
    report = evaluate(make_corpus(users=200), Plan(config=config, scorers=["close-by"]), Progress())
    assert {result.method: result for result in report.cohorts[0].results}["close-by"].ndcg[20].value > 0
    here, there = (
        train(make_corpus(users=50), config.overridden({"scorer": "close-by"})).rank([visited([place])], Filters(), 5)[
            0
        ]
        for place in (100, 200)
    )
    assert np.array_equal(here.places, there.places)


def test_a_process_that_lacks_the_scorer_says_so(plugin, tmp_path, monkeypatch):
    train(make_corpus(users=20), QUICK.overridden({"scorer": "close-by"})).save(tmp_path)
    opening = "import pathlib, sys, pers_graph.ranking.ranker as r; r.Ranker.open(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", opening, tmp_path], env=os.environ | {"PYTHONPATH": str(plugin)}, check=True)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder != str(plugin)])
    with pytest.raises(Unavailable, match="close-by"):
        Ranker.open(tmp_path)


@pytest.mark.parametrize(
    "settings",
    [{"scorer": "popularity", "popularity": {"half_life_days": 30}}, {"scorer": "ease", "ease": {"trend": 2}}],
)
def test_time_aware_settings_favour_places_that_are_liked_now(settings):
    corpus = make_corpus(users=200)
    recent = np.bincount(corpus.visits.filter(corpus.visits["day"] > TODAY - 90)["place"], minlength=len(corpus.places))
    timeless, aware = (
        train(corpus, QUICK.overridden(overrides)).rank([visited(range(30, 60))], Filters(), 20)[0].places
        for overrides in ({"scorer": settings["scorer"]}, settings)
    )
    assert recent[aware].sum() > recent[timeless].sum()
