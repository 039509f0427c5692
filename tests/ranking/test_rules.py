from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.evaluation.metrics import concentration
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.ranker import Ranker
from tests.ranking.world import CHAIN, QUICK, RUDE, TODAY, make_corpus, train, visited, with_reviews

POPULAR = QUICK.overridden({"scorer": "popularity"})


@pytest.fixture(scope="module")
def small():
    return make_corpus(users=200)


def places_for(ranker, history, **filters):
    return ranker.rank([history], Filters(**filters), 1000, because=False)[0].places.tolist()


def test_thirty_reviews_from_one_account_count_as_its_latest(small):
    def with_praise(days):
        return with_reviews(small, user=[0] * len(days), place=[100] * len(days), day=days, stars=[5.0] * len(days))

    once, often = (train(with_praise(days), POPULAR) for days in ([TODAY - 20], list(range(TODAY - 49, TODAY - 19))))
    assert np.array_equal(once.snapshot.items.values, often.snapshot.items.values)
    assert np.array_equal(once.snapshot.neighbours.weights, often.snapshot.neighbours.weights)
    assert places_for(once, visited([30])) == places_for(often, visited([30]))


def test_one_person_cannot_sink_a_place_and_may_change_their_mind(small):
    def disliked(users, stars):
        days = list(range(TODAY - len(users), TODAY))
        unvisited = small.only(small.visits["place"].to_numpy() != 100)
        reviews = with_reviews(unvisited, user=users, place=[100] * len(users), day=days, stars=stars)
        return train(reviews, POPULAR).state.disliked[100]

    assert disliked([1, 2, 3], [2.0, 3.0, 2.0])
    assert not disliked([1, *[2] * 30], [5.0, *[1.0] * 30])
    assert not disliked([1, 2, 1, 2], [1.0, 1.0, 5.0, 4.0])


def test_a_place_that_its_reviewers_dislike_comes_after_the_others(small):
    busy = 100
    stars = [4.0] * 60 + [1.0] * 120
    reviews = with_reviews(small, user=range(1000, 1180), place=[busy] * 180, day=[TODAY - 5] * 180, stars=stars)
    unguarded = train(reviews, POPULAR.overridden({"rules": {"disliked_below": 0}}))
    assert busy in places_for(unguarded, visited([30]))[:3]
    ranker = train(reviews, POPULAR)
    for filters in ({}, {"city": "Alden"}, {"among": np.arange(90, 110)}):
        disliked = ranker.state.disliked[places_for(ranker, visited([30]), **filters)].tolist()
        assert disliked == sorted(disliked)
    breakdown = ranker.breakdown(visited([30]), busy)
    assert breakdown.rank > 300
    assert breakdown.contributions["disliked"] < 0
    assert sum(breakdown.contributions.values()) == pytest.approx(breakdown.score)


def test_a_middling_place_with_a_fault_that_most_reviewers_raise_counts_as_disliked(small):
    stars = pl.when(place=RUDE).then(3.2).otherwise("stars")
    middling = replace(small, visits=small.visits.with_columns(stars=stars), polarity=small.polarity.copy())
    middling.polarity[small.visits["place"].to_numpy() == RUDE, 1] = -0.9
    assert train(middling, POPULAR).state.disliked[RUDE]
    assert not train(replace(middling, faulted=small.faulted & False), POPULAR).state.disliked[RUDE]
    assert not train(replace(middling, visits=small.visits), POPULAR).state.disliked[RUDE]


def test_no_branch_of_a_disliked_chain_is_offered(ranker):
    put_off = visited(CHAIN[:1], stars=1.0)
    assert not set(places_for(ranker, put_off)) & set(CHAIN)
    assert places_for(ranker, put_off, among=np.array([*CHAIN, 50])) == [50]
    assert not set(ranker.rank_group([put_off, visited([30])], Filters(), 1000).places) & set(CHAIN)
    assert ranker.breakdown(put_off, CHAIN[1]).left_out == "disliked chain"
    liked_another = visited(CHAIN[:2], stars=np.array([1.0, 5.0]))
    came_round = visited(CHAIN[:1] * 2, np.array([TODAY - 9, TODAY]), np.array([1.0, 3.0]))
    for history in (liked_another, came_round):
        assert set(places_for(ranker, history)) & set(CHAIN)


def test_variety_spreads_the_lists_over_more_places(ranker, people):
    def concentration_at(variety):
        config = ranker.state.config.overridden({"rules": {"variety": variety}})
        varied = Ranker(replace(ranker.state, config=config), ranker.scorer)
        return concentration([ranking.places for ranking in varied.rank(people, Filters(), 10, because=False)])

    assert concentration_at(0) > concentration_at(0.1) > concentration_at(0.4)
