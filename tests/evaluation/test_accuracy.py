import html
from dataclasses import replace
from datetime import date

import msgspec
import numpy as np
import polars as pl
import pytest

from pers_graph.errors import BadInput
from pers_graph.evaluation import metrics, wording
from pers_graph.evaluation.evaluate import Plan, evaluate
from pers_graph.evaluation.judge import chance, praised_aspects
from pers_graph.evaluation.rendering import as_html, as_json, as_text
from pers_graph.evaluation.report import Report, Table
from pers_graph.evaluation.splits import paper_folds, time_split
from pers_graph.progress import Progress
from tests.ranking.world import QUICK, TODAY, make_corpus

TRICKY = "<script>[bold]:smile:"


@pytest.fixture(scope="module")
def corpus():
    return make_corpus()


@pytest.fixture(scope="module")
def report(corpus):
    def extras(trial):
        return [Table("Further findings", ["What", "Users"], [[TRICKY, len(trial.split.users)]], "A footnote.")]

    return evaluate(corpus, Plan(), Progress(), extras=extras)


def test_metrics_match_a_worked_example():
    ((precision, recall, ndcg),) = metrics.measure([np.array([9, 1, 8, 7, 6, 2])], [np.array([1, 2, 3])])
    assert precision == pytest.approx([1 / 5, 2 / 10, 2 / 15, 2 / 20])
    assert recall == pytest.approx([1 / 3, 2 / 3, 2 / 3, 2 / 3])
    ideal = 1 + 1 / np.log2(3) + 1 / 2
    assert ndcg[:2] == pytest.approx([1 / np.log2(3) / ideal, (1 / np.log2(3) + 1 / np.log2(7)) / ideal])


def test_an_interval_spans_about_two_standard_errors():
    values = np.random.default_rng(0).normal(size=400)
    figure = metrics.figure(metrics.resampled_means(values, seed=0))
    assert figure.value == pytest.approx(values.mean())
    assert (figure.high - figure.low) / 2 == pytest.approx(1.96 * values.std() / 20, rel=0.15)


def test_the_time_split_hides_the_future_and_all_that_is_undated(corpus):
    split = time_split(corpus, seed=0)
    held_out = corpus.visits.filter(split.later)
    assert split.train.visits["day"].max() < held_out["day"].min() == pytest.approx(TODAY - 182, abs=3)
    assert len(split.train.visits) + len(held_out) == len(corpus.visits)
    assert not len(split.train.friendships)
    assert split.train.places["checkins"].is_null().all()
    for user, history, liked in zip(split.users, split.histories, split.liked, strict=True):
        assert not set(liked) & set(history.places)
        assert set(liked) <= set(held_out.filter(pl.col("stars") >= 4, user=user)["place"])


def test_the_folds_hold_out_each_review_of_the_frequent_once(corpus):
    folds = list(paper_folds(corpus, seed=0))
    frequent = corpus.visits.select((pl.len().over("user") >= 5) & (pl.len().over("place") >= 5)).to_series()
    assert np.array_equal(sum(fold.later for fold in folds), frequent)
    assert [len(fold.train.visits) + fold.later.sum() for fold in folds] == [frequent.sum()] * 5


def test_the_full_model_leads_and_every_personal_method_beats_popularity(report):
    regular = report.cohorts[0]
    ndcg = {result.method: result.ndcg[20].value for result in regular.results}
    assert regular.reliable
    assert ndcg["Popularity"] < min(ndcg["EASE"], ndcg["DAP"])
    assert ndcg["PERS"] == max(ndcg.values())
    assert regular.results[-1].over_ease.low > 1.2
    best_time_aware = max(ndcg["Recent popularity"], ndcg["Time-aware EASE"])
    assert regular.results[-1].over_time_aware.value == pytest.approx(ndcg["PERS"] / best_time_aware)


@pytest.mark.slow
def test_rivals_are_tuned_on_a_window_before_the_held_out_one():
    report = evaluate(make_corpus(users=200), Plan(config=QUICK, tune=True), Progress())
    (tuned,) = report.tables
    assert [method for method, _ in tuned.rows] == ["EASE", "Recent popularity", "Time-aware EASE"]
    tuned_until, tested_until = (date.fromisoformat(text[-11:-1]) for text in (tuned.note, report.description))
    assert (tested_until - tuned_until).days >= 183


def test_the_judge_reads_praise_clause_by_clause():
    texts = ["Great tacos but the staff were rude.", "The waiter was not very helpful", "Prices aren\u2019t bad!", ""]
    praised = praised_aspects(texts)
    found = [[aspect for aspect, flags in praised.items() if flags[row]] for row in range(len(texts))]
    assert found == [["food"], [], ["price"], []]
    assert not len(praised_aspects([])["food"])


def test_chance_allows_for_the_length_of_a_review():
    texts = ["x" * length for length in (8, 1, 2, 3, 4, 5, 6, 7)]
    assert chance(np.array([1, 0, 0, 0, 0, 1, 0, 1], bool), texts).tolist() == [1, 0, 0, 0, 0, 0.5, 0.5, 1]


@pytest.mark.slow
def test_the_papers_protocol_says_when_too_few_people_return():
    report = evaluate(make_corpus(users=100), Plan(protocol="paper", config=QUICK), Progress())
    (cohort,) = report.cohorts
    assert not cohort.reliable
    assert "too few people return" in as_text(report)
    result = cohort.results[-1]
    precision, recall = result.precision[5].value, result.recall[5].value
    assert result.f[5].value == pytest.approx(2 * precision * recall / (precision + recall))


def test_nobody_returns(corpus):
    once = replace(corpus, visits=corpus.visits.with_columns(user=pl.int_range(pl.len())))
    for protocol in ("time", "paper"):
        report = evaluate(once, Plan(protocol=protocol), Progress())
        assert not report.cohorts
        assert "Too few people return" in as_html(report)


def test_a_split_by_time_needs_dates(corpus):
    with pytest.raises(BadInput, match="--protocol paper"):
        evaluate(replace(corpus, visits=corpus.visits.with_columns(day=None)), Plan(), Progress())


def test_every_format_shows_the_figures_and_the_extra_tables(report):
    assert msgspec.json.decode(as_json(report), type=Report) == report
    text, page = as_text(report), as_html(report)
    for shown in (f"{report.cohorts[0].results[-1].ndcg[20].value:.4f}", "Further findings", "A footnote."):
        assert shown in text
        assert shown in page
    assert TRICKY in text
    assert "<script" not in page
    assert "http" not in page
    assert page.count("<svg") == 4 * len(report.cohorts)


def test_the_report_opens_with_the_winner_and_names_its_data(report, corpus):
    regular = report.cohorts[0]
    second, best = sorted((result.ndcg[20].value, result.method) for result in regular.results)[-2:]
    assert (regular.lead.winner, regular.lead.runner_up) == (best[1], second[1])
    days = corpus.visits["day"].cast(pl.Date)
    assert (report.dataset.first_day, report.dataset.last_day) == (days.min(), days.max())
    for shown in (as_text(report), as_html(report).partition("<body>")[2]):
        opening = shown.partition("Method")[0]
        assert f"{best[0] / second[0] - 1:.1%} ahead of {second[1]} (95% interval: " in opening
        assert f"{len(corpus.visits):,} reviews by {corpus.visits['user'].n_unique():,} users" in opening
        assert "time. Trained on earlier reviews" in opening and "Seed" in opening
        assert all(wording.TERMS[term] in html.unescape(shown) for term in ("NDCG", "Coverage", "EASE", "PERS"))


def test_concentration_and_dislikes_match_worked_examples():
    shared = [np.arange(10)] * 3 + [np.arange(start, start + 12) for start in (10, 30)]
    assert metrics.concentration(shared) == pytest.approx((30 + 10) / 50)
    lists, visited, disliked = (
        [np.array(each) for each in pair] for pair in ([[1, 2], [3]], [[1, 2, 9], [3]], [[2, 9], []])
    )
    assert metrics.disliked_share(lists, visited, disliked) == pytest.approx(1 / 3)
    assert metrics.disliked_share(lists[1:], [np.array([9])], [np.array([9])]) is None
