import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from pers_graph.errors import BadInput, Unavailable
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker
from tests.ranking.world import CHAIN, CLOSED, RUDE, TODAY, in_city, visited

FUSSY = visited([30, 31, 32], mentioning="service")


def places_for(ranker, history, n=10):
    return ranker.rank([history], Filters(), n)[0].places.tolist()


def test_a_default_list_keeps_every_rule(corpus, ranker, people):
    for history, ranked in zip(people, ranker.rank(people, Filters(), 1000), strict=True):
        assert set(corpus.places["city"].gather(ranked.places)) == {corpus.places["city"][int(history.places[0])]}
        assert not set(ranked.places) & {*history.places, *CLOSED}
        assert len(set(ranked.places) & set(CHAIN)) <= 1
        assert len(set(ranked.places)) == len(ranked.places) > 30
        assert (np.diff(ranked.scores) <= 0).all()
        assert set(ranked.because.ravel()) <= {-1, *history.places[history.stars >= 4]}


def test_a_list_is_the_same_alone_in_a_batch_and_at_any_length(ranker, people):
    for history, ranked in zip(people, ranker.rank(people, Filters(), 400), strict=True):
        for n in (3, 250):
            (alone,) = ranker.rank([history], Filters(), n)
            assert np.array_equal(alone.places, ranked.places[:n])
            assert np.array_equal(alone.scores, ranked.scores[:n])
            assert np.array_equal(alone.because, ranked.because[:n])


def test_the_order_of_a_history_makes_no_difference(ranker, people):
    for history in people:
        backwards = replace(
            history, **{name: getattr(history, name)[::-1] for name in ("places", "stars", "days", "polarity")}
        )
        assert places_for(ranker, backwards) == places_for(ranker, history)


def test_a_place_reviewed_again_counts_once_by_its_latest_review(ranker):
    again = History(np.array([30, 30, 31]), np.array([5.0, 1.0, 5.0]), TODAY - np.array([90.0, 0.0, 0.0]))
    assert set(ranker.rank([again], Filters(), 50)[0].because.ravel()) == {31, -1}


def test_new_reviews_turn_the_list_toward_their_cuisine(corpus, ranker):
    sushi = np.intersect1d(np.flatnonzero(corpus.places["categories"].list.contains("Sushi")), in_city(corpus, "Alden"))
    other = np.setdiff1d(in_city(corpus, "Alden"), sushi)[40:42]
    before = places_for(ranker, visited(other, TODAY - 300))
    after = places_for(ranker, visited([*other, *sushi[-3:]], np.array([-300, -300, 4000, 4000, 4000]) + TODAY))
    assert np.isin(after, sushi).sum() >= np.isin(before, sushi).sum() + 3


def test_a_list_follows_someone_who_has_moved(corpus, ranker):
    old, new = in_city(corpus, "Alden")[:8], in_city(corpus, "Brill")
    moved = visited([*old, new[0]], np.array([TODAY - 400] * 8 + [TODAY]))
    assert set(places_for(ranker, moved)) <= set(new)


def test_a_stranger_gets_what_is_liked_now(corpus, ranker):
    recent = corpus.visits.filter(corpus.visits["day"] > TODAY - 180, corpus.visits["stars"] >= 4)
    likes = np.bincount(recent["place"], minlength=len(corpus.places))
    assert likes[places_for(ranker, History())].mean() > 3 * likes.mean()


def test_a_stranger_is_served_near_their_position_even_on_the_date_line(corpus, ranker):
    (ranked,) = ranker.rank([History(position=(-17.0, 179.999))], Filters(), 100)
    assert set(ranked.places) == set(in_city(corpus, "Corra"))
    assert ranked.distances_km[:10].mean() < 0.6 * ranked.distances_km.mean() < 10


def test_a_stated_aspect_favours_places_praised_for_it(ranker):
    standing = ranker.snapshot.aspects.standing[:, 2]
    caring, anyone = (places_for(ranker, History(cares=cares)) for cares in (["price"], []))
    assert standing[caring].mean() > standing[anyone].mean()
    with pytest.raises(BadInput, match="food, service, price"):
        places_for(ranker, History(cares=["parking"]))


def test_a_faulted_place_is_dropped_only_for_those_who_care(ranker):
    assert RUDE in places_for(ranker, visited([30, 31, 32], mentioning="food"), 1000)
    assert RUDE not in places_for(ranker, FUSSY, 1000)
    assert RUDE not in places_for(ranker, History(cares=["service"]), 1000)


def test_friends_likes_lift_a_place(ranker):
    place = places_for(ranker, visited([30]), 30)[-1]
    assert place in places_for(ranker, visited([30], friend_places=np.array([place] * 6)), 29)


def test_contributions_add_up_to_the_score_in_the_list(ranker, people):
    for history in [*people[:12], History(), History(cares=["price"], position=(40.0, -80.0))]:
        (ranked,) = ranker.rank([history], Filters(), 1000)
        for at in (0, 7, len(ranked.places) // 2, len(ranked.places) - 1):
            breakdown = ranker.breakdown(history, int(ranked.places[at]))
            assert (breakdown.rank, breakdown.score, breakdown.left_out) == (at + 1, ranked.scores[at], None)
            assert sum(breakdown.contributions.values()) == pytest.approx(breakdown.score, abs=1e-3)
            assert at > 7 or "outside the shortlist" not in breakdown.contributions


def test_a_breakdown_names_the_rule_that_leaves_a_place_out(corpus, ranker):
    history = FUSSY
    hidden_branch = min(set(CHAIN) - set(places_for(ranker, history, 1000)))
    for place, rule in {
        CLOSED[0]: "closed",
        30: "already reviewed",
        in_city(corpus, "Brill")[0]: "other region",
        hidden_branch: "other branch",
        RUDE: "faulted",
    }.items():
        breakdown = ranker.breakdown(history, place)
        assert (breakdown.rank, breakdown.left_out) == (None, rule)
    assert breakdown.faulted_on == "service"


def test_similar_places_share_a_cuisine_and_a_city_but_not_a_name(corpus, ranker):
    similar = ranker.similar(CHAIN[0], Filters(), 10).places
    assert not set(similar) & set(CHAIN)
    assert set(similar) <= set(in_city(corpus, "Alden"))
    cuisines = corpus.places["categories"].list.last()
    assert (cuisines.gather(similar) == cuisines[CHAIN[0]]).sum() >= 8


def test_a_group_scores_by_its_mean_and_skips_what_a_member_knows(ranker):
    pair = [visited([30, 31]), visited([40, 41, 42], mentioning="service")]
    ranked = ranker.rank_group(pair, Filters(), 1000)
    assert not set(ranked.places) & {30, 31, 40, 41, 42, RUDE}
    alone = [ranker.rank([member], Filters(among=ranked.places[:1]), 1)[0].scores[0] for member in pair]
    assert ranked.scores[0] == pytest.approx(np.mean(alone), abs=1e-4)


def test_a_large_group_meets_where_most_of_it_lives(corpus, ranker, people):
    places = ranker.rank_group(people, Filters(), 20).places
    assert len(places) == 20
    assert set(places) <= set(in_city(corpus, "Alden"))


def test_a_saved_ranker_gives_the_same_lists_without_torch(ranker, people, tmp_path):
    ranker.save(tmp_path)
    opened = Ranker.open(tmp_path)
    assert [places_for(opened, history) for history in people] == [places_for(ranker, history) for history in people]
    assert (opened.now, opened.notes, opened.catalog.ids) == (ranker.now, ranker.notes, ranker.catalog.ids)
    check = """
import pathlib, sys
from pers_graph.ranking.ranker import Filters, History, Ranker
Ranker.open(pathlib.Path(sys.argv[1])).rank([History()], Filters(), 5)
assert not {"torch", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check, tmp_path], check=True)


def test_a_missing_file_is_named(ranker, tmp_path):
    ranker.save(tmp_path)
    (tmp_path / "scorer.item_sums.npy").unlink()
    with pytest.raises(Unavailable, match="item_sums"):
        Ranker.open(tmp_path)
