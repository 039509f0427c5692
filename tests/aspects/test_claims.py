"""What may be said of a place."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pers_graph.aspects.places import count_stars
from tests.aspects.talk import TODAY, YEAR, claims_of, profile, said, street, table, usual_talk


def claim_among_cafes(rows, aspect="service"):
    """Place 30 has only these mentions, and thirty neighbours with the usual ones."""
    return claims_of(street(31, "Cafes"), usual_talk(range(30)) + rows)[30, aspect]


def test_the_comparison_uses_the_main_category_or_else_the_next_wider_one():
    places = street(21, "Mexican", "Restaurants") + street(20, "Thai", "Restaurants")
    places += street(30, "Thai", "Restaurants", lat=41.0)
    rows = usual_talk(range(71)) + said(0, "price", 20) + said(1, "price", 30) + said(21, "price", 40)
    claims = claims_of(places, rows)
    assert claims[0, "price"]["reason"] == "Popular for its prices: better than 95% of Mexican places nearby"
    assert claims[1, "price"]["reason"] == "Popular for its prices: the best of 21 Mexican places nearby"
    thai = claims[21, "price"]
    assert (thai["peer_category"], thai["peers"], thai["beaten"]) == ("Restaurants", 40, 40)


@pytest.mark.parametrize(("city", "where"), [("Town", "in town"), (None, "listed")])
def test_places_without_coordinates_are_compared_within_their_city(city, where):
    places = street(25, lat=None, lon=None, city=city) + street(25, lat=None, lon=None, city="Elsewhere")
    claim = claims_of(places, usual_talk(range(50)) + said(0, "price", 20))[0, "price"]
    assert claim["reason"] == f"Popular for its prices: the best of 25 places {where}"


@pytest.mark.parametrize("thin", [said(30, "service", 1), said(30, "service", 40, user=7)], ids=["mention", "person"])
def test_one_mention_or_one_person_claims_nothing(thin):
    claim = claim_among_cafes(thin)
    assert (claim["positive"], claim["reason"], claim["percentile"], claim["stands_out"]) == (1, None, None, False)


def test_thirty_reviews_from_one_account_change_a_claim_as_one_does():
    once, often = (claim_among_cafes(said(30, "service", 12) + said(30, "service", 0, n, user=7)) for n in (1, 30))
    assert once == often and often["praised"] and often["negative"] == 1


def test_a_person_counts_by_their_latest_word():
    def changed_minds(then, now):
        return [
            row
            for user in range(5)
            for row in said(30, "service", *now, user=user) + said(30, "service", *then, user=user, day=TODAY - 1)
        ]

    assert claim_among_cafes(changed_minds((1, 0), (0, 1)))["reason"] == "5 people faulted its service"
    assert claim_among_cafes(changed_minds((0, 1), (1, 0)))["negative"] == 0


def test_each_review_with_no_author_is_a_person_and_a_tip_is_no_review():
    claim = claim_among_cafes(said(30, "service", 3, user=-1) + said(30, "service", 9, is_tip=True))
    assert claim["percentile"] is None and claim["reason"] == "Praised for its service: 3 people said so"


def test_a_place_in_the_bottom_quarter_is_not_praised():
    claims = claims_of(street(31, "Cafes"), usual_talk(range(30)) + said(30, "food", 12, 6))
    assert claims[30, "food"]["percentile"] == 0 and not claims[30, "food"]["praised"]
    assert claims_of(street(1, "Cafes"), said(0, "food", 12, 6))[0, "food"]["praised"]


def test_old_praise_gives_way_to_new_complaints_and_old_complaints_to_new_praise():
    def claim(then, now):
        return claim_among_cafes(said(30, "service", *then, day=TODAY - 4 * YEAR) + said(30, "service", *now))

    assert claim((45, 11), (16, 1))["praised"]
    declined = claim((45, 11), (12, 16))
    assert declined["reason"] == "16 people lately faulted its service, against 12 in favour"
    assert not declined["praised"] and declined["percentile"] == 0
    assert claim((5, 40), (2, 12))["faulted"] and not claim((5, 40), (14, 2))["faulted"]


def test_an_even_split_is_no_fault():
    assert not claim_among_cafes(said(30, "service", 318, 321))["faulted"]


def test_one_review_dated_years_later_makes_no_other_old():
    def claim(day):
        return claim_among_cafes(said(30, "service", 14) + said(30, "service", 0, 1, day=day))

    assert claim(TODAY + 15 * YEAR)["score"] == claim(TODAY)["score"] and claim(TODAY + 15 * YEAR)["praised"]


def test_an_aspects_years_stand_beside_those_of_its_peers():
    claim = claim_among_cafes(said(30, "service", 5, 1, day=TODAY - YEAR) + said(30, "service", 2, 3))
    assert (claim["years"], claim["positive_by_year"], claim["negative_by_year"]) == ([2021, 2022], [5, 2], [1, 3])
    peers = claim["peer_years"], claim["peer_positive_by_year"], claim["peer_negative_by_year"]
    assert peers == ([2021, 2022], [0, 30 * 8], [0, 30 * 2])


def test_a_dentist_is_not_praised_for_food():
    dentists = [row for place in range(30, 34) for row in said(place, "service", 20)] + said(30, "food", 3)
    claims = claims_of(street(30, "Cafes") + street(4, "Dentists"), usual_talk(range(30)) + dentists)
    assert claims[30, "service"]["praised"] and not claims[30, "food"]["praised"]


def test_an_aspect_that_the_data_hardly_mentions_is_never_a_reason():
    claims = claims_of(street(60, "Cafes"), usual_talk(range(60)) + said(0, "pet", 5))
    assert claims[0, "pet"]["positive"] == 5 and claims[0, "pet"]["reason"] is None


def test_a_vague_aspect_that_few_of_a_places_reviewers_speak_of_is_incidental():
    rows = usual_talk(range(30)) + said(0, "location", 3) + said(1, "location", 20) + said(2, "ambience", 3)
    claims = claims_of(street(30, "Cafes"), rows)
    assert claims[0, "location"]["praised"] and claims[0, "location"]["incidental"]
    assert not any(claims[each]["incidental"] for each in [(1, "location"), (2, "ambience"), (0, "food")])


@pytest.mark.parametrize(("praise", "faults", "praised"), [(2, 0, True), (2, 1, False), (6, 4, False), (8, 4, True)])
def test_a_narrow_majority_is_no_praise(praise, faults, praised):
    assert claims_of(street(1), said(0, "service", praise, faults))[0, "service"]["praised"] == praised


def test_data_with_no_dates_makes_claims_and_has_no_years():
    claim = claims_of(street(30, "Cafes"), [row | {"day": None} for row in usual_talk(range(30)) + said(0, "food", 9)])
    assert claim[0, "food"]["percentile"] == 100 and not claim[0, "food"]["years"]


def test_one_place_alone_is_profiled_as_within_the_whole():
    dice = np.random.default_rng(0)
    places = [{"categories": ["Cafes"], "lat": 40 + dice.uniform(0, 0.2)} for _ in range(80)]
    rows = [row for p in range(80) for a in ("food", "price") for row in said(p, a, *dice.integers(1, 15, 2))]
    rows = [row | {"day": TODAY - int(dice.integers(5 * YEAR))} for row in rows]
    profiler, profiles = profile(places, rows)
    for place in (0, 17, 79):
        own = table(rows).filter(place=place)
        assert_frame_equal(profiler.profile(own, own).claims, profiles.claims.filter(place=place))
    assert profiler.profile(own.clear(), own.clear()).claims.is_empty()


def test_stars_are_counted_once_a_person_by_their_latest_review():
    rows = said(0, "food", 30, user=7, stars=5.0, day=1) + said(0, "food", 1, user=7, stars=2.0)
    rows += said(0, "food", 1, stars=4.0) + said(0, "food", 1, stars=None) + said(0, "food", 1, is_tip=True)
    assert count_stars(table(rows).cast({"stars": pl.Float32})).to_dicts() == [
        {"place": 0, "people": 3, "raters": 2, "stars": 6.0}
    ]
