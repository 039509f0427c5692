from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.ranking.filters import Filters
from pers_graph.ranking.histories import histories
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.refreshing import refresh_ranker, retraining_due
from tests.ranking.world import CLOSED, QUICK, TODAY, make_corpus, train, visited, with_reviews


@pytest.fixture(scope="module")
def corpus():
    return make_corpus(users=200)


@pytest.fixture(scope="module")
def last(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranker")
    train(corpus, QUICK).save(folder)
    return Ranker.open(folder)


def scores_by_id(ranker, corpus):
    ranked = ranker.rank(histories(corpus, range(10)), Filters(), 10)
    return {
        (user, ranker.catalog.ids[place]): score
        for user, each in enumerate(ranked)
        for place, score in zip(each.places, each.scores, strict=True)
    }


def with_first_place(corpus, **facts):
    """With a new place that takes the number 0, so that all others get new numbers."""
    new = corpus.places[30].with_columns(id=pl.lit("new"), name=pl.lit("Newcomer"), **facts)
    return replace(
        corpus,
        places=pl.concat([new, corpus.places], how="vertical_relaxed"),
        visits=corpus.visits.with_columns(pl.col("place") + 1),
        faulted=np.pad(corpus.faulted, [(0, 0), (1, 0)]),
    )


def test_with_no_change_the_lists_stay(corpus, last):
    assert scores_by_id(refresh_ranker(last, corpus), corpus) == pytest.approx(scores_by_id(last, corpus), abs=1e-4)


def test_places_are_matched_by_id(corpus, last):
    end = len(corpus.places) - 1
    backwards = replace(
        corpus,
        places=corpus.places.reverse(),
        visits=corpus.visits.with_columns(place=end - pl.col("place")),
        faulted=corpus.faulted[:, ::-1],
    )
    refreshed = scores_by_id(refresh_ranker(last, backwards), backwards)
    assert refreshed == pytest.approx(scores_by_id(last, corpus), abs=0.02)


def test_new_and_reopened_places_are_offered_and_removed_ones_are_not(corpus, last, tmp_path):
    gone = len(corpus.places) - 1
    changed = corpus.only(corpus.visits["place"].to_numpy() != gone)
    reopened = corpus.places.head(gone).with_columns(open=True)
    changed = with_first_place(replace(changed, places=reopened, faulted=corpus.faulted[:, :gone]))
    refresh_ranker(last, changed).save(tmp_path)
    ranker = Ranker.open(tmp_path)
    (everything,) = ranker.rank([visited([40])], Filters(city="Alden"), len(changed.places))
    assert {0, CLOSED[0] + 1} <= set(everything.places)
    assert np.isfinite(everything.scores).all()
    assert last.catalog.ids[gone] not in ranker.catalog.ids
    assert ranker.snapshot.neighbours.places.max() < len(changed.places)


@pytest.mark.parametrize("reviews", [12, 60])  # too few to learn the likeness anew, and enough
def test_counts_and_trends_equal_those_of_a_build(corpus, last, reviews):
    rush = {"user": range(reviews), "place": [0] * reviews, "day": [TODAY + 3] * reviews, "stars": [5.0] * reviews}
    changed = with_reviews(with_first_place(corpus), **rush)
    refreshed = refresh_ranker(last, changed, [(0, "Sushi!")] * reviews)
    built = train(changed, QUICK.overridden({"scorer": "popularity"}))
    assert refreshed.scorer.weights is last.scorer.weights
    counted = [name for name in refreshed.snapshot.items.names if not name.startswith("words")]
    assert np.array_equal(refreshed.snapshot.items.select(counted), built.snapshot.items.select(counted))
    assert np.array_equal(refreshed.state.disliked, built.state.disliked)
    assert 0 in refreshed.rank([History()], Filters(), 5)[0].places
    assert refreshed.snapshot.neighbours.weights[0].any() == (reviews == 60)
    words = refreshed.snapshot.words.directions(np.arange(len(changed.places)))
    most_alike = (words[1:] @ words[0]).argmax()
    assert "Sushi" in corpus.places["categories"][int(most_alike)]


def test_wording_leads_to_the_same_places_on_new_axes(corpus, last):
    def implied(ranker):
        words = ranker.snapshot.words
        return (
            words.to_taste[words.region_rows[ranker.catalog.regions[0]]] @ ranker.snapshot.taste.own[:400].T
        ).ravel()

    fewer = refresh_ranker(last, corpus.only(np.arange(len(corpus.visits)) % 40 > 0))
    assert not np.allclose(fewer.snapshot.taste.own, last.snapshot.taste.own)
    assert np.corrcoef(implied(fewer), implied(last))[0, 1] > 0.8


def test_any_scorer_can_be_refreshed(corpus):
    last = train(corpus, QUICK.overridden({"scorer": "popularity", "rules": {"variety": 0}}))
    changed = with_reviews(
        with_first_place(corpus), user=range(150), place=[0] * 150, day=[TODAY] * 150, stars=[5.0] * 150
    )
    assert refresh_ranker(last, changed).rank([History()], Filters(), 1)[0].places[0] == 0


def test_retraining_is_due_once_enough_has_changed(corpus, last):
    numbers = np.arange(len(corpus.visits))
    assert retraining_due(last, corpus.only(numbers % 50 > 0)) is None
    assert "10%" in retraining_due(last, corpus.only(numbers % 10 > 0))


def test_a_place_may_be_reduced_to_its_id(corpus, last):
    emptied = corpus.places.tail(2).select("id", open=False)
    changed = corpus.only(corpus.visits["place"].to_numpy() < len(corpus.places) - 2)
    changed = replace(changed, places=pl.concat([corpus.places.head(-2), emptied], how="diagonal"))
    scores = scores_by_id(refresh_ranker(last, changed), changed)
    assert len(scores) == 100
    assert np.isfinite(list(scores.values())).all()
