from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.errors import BadInput
from pers_graph.evaluation.evaluate import Plan, evaluate
from pers_graph.evaluation.rivals import DAP
from pers_graph.evaluation.splits import weekly_splits
from pers_graph.evaluation.trials import run_trial
from pers_graph.progress import Progress
from tests.ranking.world import QUICK, TODAY, make_corpus


@pytest.fixture(scope="module")
def corpus():
    return make_corpus(users=200)


def test_each_week_is_tested_on_all_that_came_before_it(corpus):
    corpus = replace(corpus, events=corpus.visits.select("user", "place", kind=pl.lit(0, pl.Int8), day="day"))
    weeks = list(weekly_splits(corpus, seed=0))
    days = corpus.visits["day"].to_numpy()
    assert len(weeks) == 12
    first = days[weeks[0].later].min()
    assert first == pytest.approx(TODAY - 83, abs=3)
    assert np.array_equal(sum(week.later for week in weeks), days >= first)
    for week in weeks:
        start = days[week.later].min()
        assert (
            np.ptp(days[week.later]) < 7 or week is weeks[-1]
        )  # which also takes the few that come after the last day
        assert np.array_equal(week.seen, days < start)
        assert week.train.events["day"].max() < start
        assert all(history.days.max() < start for history in week.histories)


def test_a_few_days_cannot_be_replayed(corpus):
    with pytest.raises(BadInput, match="--protocol time"):
        next(weekly_splits(corpus.only(corpus.visits["day"].to_numpy() > TODAY - 20), seed=0))


@pytest.mark.slow
def test_the_ranker_is_updated_until_it_is_due_to_be_trained(corpus):
    weeks, others = list(weekly_splits(corpus, seed=0)), {DAP: QUICK.overridden({"scorer": "popularity"})}
    first = run_trial(weeks[0], QUICK, others, seed=0, progress=Progress())
    second, last = (run_trial(weeks[n], QUICK, others, seed=0, progress=Progress(), last=first) for n in (1, -1))
    assert second.ranker.now > first.ranker.now
    assert second.ranker.snapshot.words.totals.sum() > first.ranker.snapshot.words.totals.sum()
    assert second.ranker.scorer.weights is first.ranker.scorer.weights is not last.ranker.scorer.weights


@pytest.mark.slow
def test_a_replay_compares_with_the_time_aware_rivals_too():
    report = evaluate(make_corpus(), Plan(protocol="replay", config=QUICK, tune=True), Progress())
    assert "week by week on the 84 days" in report.description
    assert "21 days" in report.tables[0].note
    ndcg = {result.method: result.ndcg[20].value for result in report.cohorts[0].results}
    assert ndcg["PERS"] > max(ndcg["Popularity"], ndcg["Recent popularity"], ndcg["Time-aware EASE"])
