from dataclasses import replace

import numpy as np

from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from tests.ranking.world import QUICK, TODAY, train, visited


def test_leaving_the_named_place_out_lowers_the_item(ranker, people):
    named = moved_down = 0
    for history in people[:30]:
        (ranking,) = ranker.rank([history], Filters(), 10)
        for source in set(ranking.because.ravel()) - {-1}:
            assert history.stars[history.places == source] >= 4
            (without,) = ranker.rank(
                [history.without(source)], Filters(exclude=np.array([source])), 1000, because=False
            )
            for rank in np.flatnonzero((ranking.because == source).any(axis=1)):
                new_rank = [*without.places, ranking.places[rank]].index(ranking.places[rank])
                assert new_rank >= rank
                assert new_rank == len(without.places) or without.scores[new_rank] < ranking.scores[rank]
                named, moved_down = named + 1, moved_down + (new_rank > rank)
    assert named > 100
    assert moved_down > named / 2


def test_a_scorer_that_ignores_the_history_names_no_place(corpus, people):
    popular = train(corpus, QUICK.overridden({"scorer": "popularity"}))
    assert all((ranking.because == -1).all() for ranking in popular.rank(people, Filters(), 10))


def test_a_review_without_stars_is_a_like_only_if_its_text_says_so(ranker):
    def named(*polarity):
        history = History(np.array([30]), np.array([np.nan]), np.array([float(TODAY)]), np.array([polarity]))
        in_list = set(ranker.rank([history], Filters(), 10)[0].because.ravel()) - {-1}
        return in_list, history.ratings[0] <= 2

    assert named(0.9, 0.7, np.nan) == ({30}, False)
    assert named(-0.9, -0.8, np.nan) == (set(), True)
    assert named(0.9, -0.9, np.nan) == named(np.nan, np.nan, np.nan) == (set(), False)


def test_a_breakdown_names_what_the_list_names(ranker):
    history = visited([30, 31, 32])
    (ranking,) = ranker.rank([history], Filters(), 10)
    assert (ranking.because >= 0).any()
    for place, sources in zip(ranking.places, ranking.because, strict=True):
        assert ranker.breakdown(history, int(place)).because.tolist() == sources[sources >= 0].tolist()


def test_similar_places_and_groups_name_none(ranker):
    pair = [visited([30]), replace(visited([40]), cares=["food"])]
    for ranking in (ranker.similar(30, Filters(), 10), ranker.rank_group(pair, Filters(), 10)):
        assert len(ranking.places) == 10
        assert (ranking.because == -1).all()
