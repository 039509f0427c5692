"""What the report says of a result, and where it may be written."""

import numpy as np
import pytest
from typer.testing import CliRunner

from pers_graph import Pers
from pers_graph.cli import create_app
from pers_graph.errors import BadInput, Unavailable
from pers_graph.evaluation import metrics, wording
from pers_graph.evaluation.cohorts import find_lead
from pers_graph.evaluation.rendering import as_html, as_text
from pers_graph.evaluation.report import Cohort, Dataset, Report, Result
from pers_graph.evaluation.rivals import RIVALS

USERS = 300
EASY = np.random.default_rng(0).random(USERS) ** 4  # Users differ far more than methods do.
NOISE = np.random.default_rng(1).normal(size=USERS)


def cohort(reliable=True, **ndcg_by_user):
    means = {method: metrics.resampled_means(values, seed=0) for method, values in ndcg_by_user.items()}
    results = []
    for method, mean in means.items():
        figures = dict.fromkeys(metrics.LENGTHS, metrics.figure(mean))
        results.append(Result(method, figures, figures, figures, figures, 1.0, 0.5, None, None, None, None))
    return Cohort("Users", USERS, reliable, results, find_lead(means))


def test_a_steady_lead_is_a_win_although_the_methods_own_intervals_overlap():
    steady = cohort(EASE=EASY, PERS=1.1 * EASY, DAP=EASY / 2)
    best, second, _ = (result.ndcg[20] for result in steady.standings())
    assert best.low < second.high
    assert wording.verdict(steady) == "PERS won, 10.0% ahead of EASE (95% interval: +10.0% to +10.0%)."


def test_a_lead_within_chance_or_on_little_data_is_no_win():
    close = cohort(EASE=EASY, PERS=EASY + 0.05 * (NOISE - NOISE.mean()) + 0.001)
    assert wording.verdict(close).startswith("No clear winner. PERS is 0.")
    assert wording.verdict(cohort(False, EASE=EASY, PERS=2 * EASY)).startswith("Too little data to name a winner.")
    assert wording.verdict(cohort(False, EASE=0 * EASY, PERS=0 * EASY)) == "No method had a hit."
    assert f"{EASY.mean():.4f} ahead of EASE" in wording.verdict(cohort(EASE=0 * EASY, PERS=EASY))


def test_a_loss_is_told_as_plainly():
    lost = cohort(EASE=2 * EASY, DAP=1.6 * EASY, PERS=EASY)
    assert wording.verdict(lost).startswith("EASE won, 25.0% ahead of DAP")
    assert wording.scores(lost).endswith(f"PERS is number 3 of 3, with {EASY.mean():.4f}.")


def test_every_rival_is_defined():
    assert {rival.name for rival in RIVALS} <= set(wording.TERMS)


def test_the_names_of_the_data_stay_text():
    dataset = Dataset(["<b>own</b>"], "\x1b[31mRed", 3, 2, 5, 0, None, None)
    report = Report(protocol="paper", dataset=dataset, seed=7, tuned=False, cohorts=[cohort(EASE=EASY, PERS=EASY)])
    assert "<b>" not in as_html(report) and "\x1b" not in as_text(report)
    assert "Data: <b>own</b>: 5 reviews by 2 users, of 3 places." in as_text(report)
    assert "Seed: 7" in as_text(report)


@pytest.fixture
def run_to(monkeypatch):
    """The error of `pers evaluate --html PATH`, where the run itself fails at its first step."""

    def fail(**_):
        raise Unavailable("The run began.")

    monkeypatch.setattr(Pers, "open", fail)
    return lambda path: CliRunner().invoke(create_app(), ["evaluate", "--html", str(path)]).exception


def test_a_path_that_cannot_be_written_is_refused_before_the_run(run_to, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to(tmp_path / "absent" / "report.html")
    for name in ("absent/report.html", "file/report.html", "link"):
        error = run_to(tmp_path / name)
        assert isinstance(error, BadInput) and f"Cannot write {tmp_path / name}" in str(error)


def test_a_failed_run_keeps_the_last_report_and_leaves_no_new_file(run_to, tmp_path):
    (tmp_path / "old.html").write_text("the last report")
    assert all(isinstance(run_to(tmp_path / name), Unavailable) for name in ("old.html", "new.html"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.html": "the last report"}
