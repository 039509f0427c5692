from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.evaluation import metrics
from pers_graph.evaluation.splits import time_split
from pers_graph.events import EventKind
from pers_graph.ranking.corpus import EVENT_COLUMNS
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.histories import histories
from pers_graph.ranking.history import History
from pers_graph.ranking.scorer import Query
from tests.ranking.world import QUICK, TODAY, in_city, make_corpus, train, visited, with_events

LOCAL = visited([30, 31])


def places_for(ranker, history, n=1000, **filters):
    return ranker.rank([history], Filters(**filters), n, because=False)[0].places.tolist()


def of_cuisine(corpus, cuisine, city="Alden"):
    return np.intersect1d(np.flatnonzero(corpus.places["categories"].list.contains(cuisine)), in_city(corpus, city))


def as_events(rows, kind):
    return rows.with_columns(kind=int(EventKind[kind])).select(EVENT_COLUMNS.names()).cast(EVENT_COLUMNS)


@pytest.mark.parametrize(("kind", "stays"), [("view", 1), ("click", 1), ("save", 1), ("visit", 0), ("booking", 0)])
def test_only_going_there_takes_a_place_off_the_list(ranker, kind, stays):
    first = places_for(ranker, LOCAL)[0]
    history = with_events(LOCAL, kind, [first])
    assert places_for(ranker, history).count(first) == stays
    assert ranker.breakdown(history, first).left_out == (None if stays else "already visited")


def test_revisit_lets_back_all_but_what_did_not_please(ranker):
    history = with_events(visited([30, 31, 32], stars=np.array([5.0, 3.0, 1.0])), "visit", [32, 33])
    (ranking,) = ranker.rank([history], Filters(among=np.arange(30, 34), revisit=True), 10)
    assert sorted(ranking.places) == [30, 33]
    assert not (ranking.because == ranking.places[:, None]).any()
    assert not places_for(ranker, history, among=np.arange(30, 34))


def test_events_turn_a_list_by_their_weight_though_the_build_saw_none(corpus, ranker):
    sushi = of_cuisine(corpus, "Sushi")
    seen, others = np.setdiff1d(sushi, LOCAL.places)[-4:], np.setdiff1d(sushi, LOCAL.places)[:-4]

    def mean_rank(history):
        return np.flatnonzero(np.isin(places_for(ranker, history, exclude=seen), others)).mean()

    ranks = [mean_rank(with_events(LOCAL, kind, seen)) for kind in ("save", "view", "dismissal")]
    assert ranks[0] < ranks[1] < mean_rank(LOCAL) < ranks[2]


def test_someone_known_only_by_views_gets_their_own_list_and_no_because(corpus, ranker):
    curry = of_cuisine(corpus, "Curry", "Brill")
    (ranking,) = ranker.rank([with_events(History(), "view", curry[:4])], Filters(), 10)
    assert set(ranking.places) <= set(in_city(corpus, "Brill"))
    assert np.isin(ranking.places, curry).sum() > np.isin(places_for(ranker, History(), 10, city="Brill"), curry).sum()
    assert (ranking.because == -1).all()


def test_browsing_another_city_moves_nobody_but_a_visit_does(corpus, ranker):
    away, local = in_city(corpus, "Brill"), visited([30, 31], TODAY - 200)
    assert not set(places_for(ranker, with_events(local, "view", away[:40]), 10)) & set(away)
    assert set(places_for(ranker, with_events(local, "visit", away[:1]), 10)) <= set(away)


@pytest.mark.slow
def test_the_weight_of_a_kind_is_learned():
    """Here a save is always followed by a visit, and a view is of a place at random."""
    corpus, rng = make_corpus(users=300), np.random.default_rng(0)
    before = corpus.visits.sample(fraction=0.5, seed=0).with_columns(pl.col("day") - 200)
    at_random = before.with_columns(place=rng.integers(420, size=len(before)))
    config = QUICK.overridden({"fm": {"optimizer": {"fewest_steps": 60}}})
    config = config.overridden({"features": {"event_weights": {"view": 0.5, "save": 0.5}}})
    ranker = train(replace(corpus, events=pl.concat([as_events(before, "save"), as_events(at_random, "view")])), config)

    def score(kind, place):
        return ranker.scorer.score(
            Query(with_events(LOCAL, kind, [place]), ranker.catalog.regions[30], ranker.snapshot), np.array([place])
        )

    assert np.mean([score("save", place) - score("view", place) for place in range(100, 120)]) > 0.3


@pytest.mark.slow
def test_bare_visits_teach_nearly_as_much_as_reviews():
    corpus = make_corpus(users=400)
    split = time_split(corpus, seed=0)
    bare = np.random.default_rng(0).random(len(split.train.visits)) < 0.7
    thinned = split.train.only(~bare)

    def ndcg(train_corpus):
        lists = train(train_corpus, QUICK).rank(histories(train_corpus, split.users), Filters(), 20, because=False)
        return metrics.measure([ranking.places for ranking in lists], split.liked)[:, metrics.NDCG, -1].mean()

    with_visits = ndcg(replace(thinned, events=as_events(split.train.visits.filter(bare), "visit")))
    assert with_visits > 0.85 * ndcg(split.train)
    assert with_visits > ndcg(thinned)


def test_a_review_outranks_a_visit_and_repeated_events_count_once():
    corpus = make_corpus(users=60)
    review = corpus.visits.head(1)
    again = pl.concat([review.with_columns(day=TODAY - 100 - days) for days in range(30)])
    config = QUICK.overridden({"scorer": "popularity"})
    once = replace(corpus, events=as_events(again.head(1), "view"))
    often = replace(corpus, events=pl.concat([as_events(again, "view"), as_events(again, "visit")]))
    items = [train(each, config).snapshot.items for each in (once, often)]
    assert np.array_equal(items[0].values, items[1].values)
    assert items[0].column("events: attention").any()
    (history,) = histories(often, review["user"])
    assert history.events.days.tolist() == [TODAY - 100] * 2


def test_a_split_by_time_hides_later_events_and_counts_later_outings():
    corpus = make_corpus(users=60)
    place = int(corpus.visits.sort("day")["place"][0])
    rows = pl.DataFrame({"user": [999, 999], "place": [50, place], "day": [TODAY - 500, TODAY - 5]})
    split = time_split(replace(corpus, events=as_events(rows, "visit")), seed=0)
    assert split.train.events["place"].to_list() == [50]
    assert (split.users[-1], split.liked[-1].tolist(), split.histories[-1].been_to.tolist()) == (999, [place], [50])


def test_stored_events_become_a_history(ranker):
    stored = [("a", "save", 7), ("new place", "view", 8), ("b", "dismissal", None)]
    events = History.of([], [], np.empty(0, int), {"a": 3, "b": 4}, [], ranker.state.embedder, stored).events
    assert (events.places.tolist(), events.kinds.tolist()) == ([3, 4], [EventKind.save, EventKind.dismissal])
    assert events.days[0] == 7 and np.isnan(events.days[1])
