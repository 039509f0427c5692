from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.errors import BadInput
from pers_graph.geo import EARTH_RADIUS_KM
from pers_graph.ranking.corpus import fault_flags
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker
from tests.ranking.world import CHAIN, CLOSED, RUDE, in_city, visited

LOCAL = visited([30, 31, 32], mentioning="service")  # lives in Alden, and minds service
NEVER = {30, 31, 32, *CLOSED}


def ranked(ranker, n=1000, **filters):
    return ranker.rank([LOCAL], Filters(**filters), n)[0]


def test_a_city_is_ranked_wherever_the_user_lives(corpus, ranker):
    assert set(ranked(ranker, city=" BRÍLL").places) == set(in_city(corpus, "Brill"))


def test_on_a_trip_distances_are_from_the_city(corpus, ranker):
    assert ranked(ranker, city="Brill").distances_km.max() < 30
    assert 0 < len(ranked(ranker, city="Brill", radius_km=3).places) < len(in_city(corpus, "Brill"))
    assert ranker.similar(30, Filters(city="Brill"), 10).distances_km.max() < 30
    assert ranked(ranker, city="Brill", near=(40.01, -80.02)).distances_km.min() > 500
    at_home, usual = ranked(ranker, 5, city="Alden"), ranked(ranker)
    km = dict(zip(usual.places, usual.distances_km, strict=True))
    assert at_home.distances_km.tolist() == [km[place] for place in at_home.places]


@pytest.mark.parametrize("filters", [{"city": "Nowhere"}, {"categories": ["Falconry"]}, {"among": np.array([], int)}])
def test_nothing_matches(ranker, filters):
    assert not len(ranked(ranker, **filters).places)


@pytest.mark.parametrize("centre", [(40.01, -80.02), (44.0, -70.0)])
def test_a_radius_holds_exactly_the_places_within_it(corpus, ranker, centre):
    (lat, lon), (lats, lons) = np.radians(centre), np.radians(corpus.places.select("lat", "lon").to_numpy().T)
    km = EARTH_RADIUS_KM * np.arccos(np.sin(lat) * np.sin(lats) + np.cos(lat) * np.cos(lats) * np.cos(lons - lon))
    result = ranked(ranker, near=centre, radius_km=4)
    assert set(result.places) == set(np.flatnonzero(km <= 4)) - NEVER
    assert result.distances_km == pytest.approx(km[result.places], abs=1e-3)


def test_a_point_with_no_radius_draws_the_list_to_it(ranker):
    assert ranked(ranker, 10, near=(44.03, -70.03)).distances_km.max() < 8


def test_a_radius_needs_a_centre(ranker):
    assert 0 < ranked(ranker, radius_km=3).distances_km.max() <= 3
    with pytest.raises(BadInput, match="centre"):
        ranker.rank([History()], Filters(radius_km=3), 5)


def test_categories_start_at_home_and_go_on_elsewhere(corpus, ranker):
    wanted = set(np.flatnonzero(corpus.places["categories"].list.last().is_in(["Sushi", "Curry"]))) - NEVER
    result = ranked(ranker, categories=["SÚSHI", "curry"])
    at_home = wanted & set(in_city(corpus, "Alden")) - {RUDE}
    assert sorted(result.places) == sorted(wanted)
    assert set(result.places[: len(at_home)]) == at_home
    assert (np.diff(result.scores) <= 0).all()


def test_default_rules_yield_before_a_chosen_list_runs_short(ranker):
    places = ranked(ranker, among=np.array([RUDE, *CHAIN, 50, 30, CLOSED[0]])).places
    assert sorted(places) == [RUDE, *CHAIN, 50]
    assert 50 in places[:2]
    assert places[-1] == RUDE


def test_excluding_a_place_moves_the_rest_up(ranker):
    places = [place for place in ranked(ranker, 20).places if place not in CHAIN]
    rest = [place for place in ranked(ranker, 20, exclude=np.array(places[:3])).places if place not in CHAIN]
    assert rest[:10] == places[3:13]


def test_a_city_larger_than_the_pool_is_still_listed_in_full(ranker):
    everything = ranked(ranker).places
    config = ranker.state.config.overridden({"retrieval": {"pool": 100, "shortlist": 30}})
    narrow = Ranker(replace(ranker.state, config=config), ranker.scorer)
    places = ranked(narrow).places
    assert len(places) == len(everything)
    assert ranked(narrow, 5, near=(40.06, -80.06)).distances_km.max() < 6
    assert set(places) - set(CHAIN) == set(everything) - set(CHAIN)


def test_only_a_grave_fault_that_the_page_shows_can_hide_a_place():
    claims = pl.DataFrame(
        [
            (0, "service", 1, 12, True),
            (1, "service", 1, 12, False),
            (2, "service", 40, 50, True),
            (3, "food", 0, 3, True),
        ],
        ["place", "aspect", "positive", "negative", "faulted"],
        orient="row",
    )
    assert np.argwhere(fault_flags(claims, ["food", "service"], 4)).tolist() == [[1, 0]]
