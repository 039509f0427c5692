"""The arithmetic of the map and the charts, and the words of the page. None needs a server."""

from itertools import combinations
from types import SimpleNamespace

import pytest

from pers_graph.api.page import wording
from pers_graph.api.page.drawing import CHART_BOTTOM, CHART_TOP, draw_trends
from pers_graph.api.page.maps import HEIGHT, PIN_GAP, WIDTH, Frame, draw_map
from pers_graph.api.page.origin import densest_spot
from pers_graph.api.page.streets import street_name
from pers_graph.results import Year


def places(*points, address=None):
    return [SimpleNamespace(place_id=f"{address}{at}", lat=at[0], lon=at[1], address=address) for at in points]


def test_the_map_has_north_up_and_a_true_scale_across_the_date_line():
    points = (60, 179.99), (60, -179.99), (60.01, 179.99)
    frame = Frame.around(points)
    origin, east, north = (pin.spot for pin in draw_map(frame, places(*points, (None, None)), None, []).pins)
    assert ((east - origin) / frame.zoom, (north - origin) / frame.zoom) == pytest.approx((1.113, -1.113j), abs=0.01)
    assert frame.locate(east) == pytest.approx(points[1])


def test_pins_at_one_address_in_a_corner_are_all_visible():
    points = [(10, 10)] * 10 + [(10.1, 10.12)]
    heads = [pin.head for pin in draw_map(Frame.around(points), places(*points), None, []).pins]
    assert min(abs(one - other) for one, other in combinations(heads, 2)) > 0.9 * PIN_GAP
    assert all(12 < head.real < WIDTH - 12 and 12 < head.imag < HEIGHT - 12 for head in heads)


def test_places_in_a_row_make_a_street_and_scattered_ones_do_not():
    row = places(*[(0.05, step / 100) for step in range(11)], address="12 W Mill Rd, Ste 4")
    scattered = places((0, 0), (0, 0.1), (0.1, 0), (0.1, 0.1), (0.03, 0.06), address="7 Ring Way")
    drawn = draw_map(Frame.around([(0, 0), (0.1, 0.1)]), [], None, row + scattered)
    (street,), (label,) = drawn.streets, drawn.labels
    assert [corner.imag for corner in street.corners] == pytest.approx([HEIGHT / 2] * len(street.corners))
    assert (label.text, round(label.degrees)) == ("Mill Rd", 0)


@pytest.mark.parametrize(
    ("address", "street"),
    [
        ("The Grand, 3355 Harbour Blvd S", "Harbour Blvd"),
        ("19 N. 5th Ave. Unit B", "5th Ave"),
        ("Via Roma 12, Torino", "Via Roma"),
        ("The Old Quay", ""),
        (None, ""),
    ],
)
def test_the_street_of_an_address(address, street):
    assert street_name(address) == street


def test_an_area_is_where_most_points_huddle():
    far = [(1, 1), (2, 2), (3, 3)]
    assert densest_spot([*far, (0, 0), (0, 0.005), (0, 0.01)]) == (0, 0.005)
    assert densest_spot([*far, (4, 4), (0, 0), (0, 0.005), (0, 0.01)]) is None


def test_a_trend_shows_shares_and_skips_silent_years():
    years = [Year(2020, 4, 0, 5, 5), Year(2021, 0, 0, 2, 6), Year(2022, 0, 1, None, None)]
    (trend,) = draw_trends(
        [SimpleNamespace(aspect="food", years=years), SimpleNamespace(aspect="pet", years=[])]
    ).values()
    assert [(dot.year, dot.at.imag) for dot in trend.own] == [(2020, CHART_TOP), (2022, CHART_BOTTOM)]
    assert [dot.year for dot in trend.peers] == [2020, 2021] and trend.peers[0].at.imag == (
        CHART_TOP + CHART_BOTTOM
    ) / 2


@pytest.mark.parametrize(
    ("hours", "said"),
    [
        (
            {"Friday": "11:00-14:00,17:00-02:00", "Saturday": "00:00-24:00", "Sunday": "09:30-00:00"},
            "Mon-Thu closed; Fri 11:00-14:00, 17:00-2:00; Sat 24 hours; Sun 9:30-midnight",
        ),
        ({"Monday": "00:00-00:00", "Tuesday": "09:00-17:00"}, "Mon unknown; Tue 9:00-17:00; Wed-Sun closed"),
        (None, ""),
        (["always"], ""),
    ],
)
def test_hours_in_words(hours, said):
    runs = wording.weekly_hours(wording.daily_hours(SimpleNamespace(hours=hours)))
    assert "; ".join(map(" ".join, runs)).replace(wording.DASH, "-") == said


def test_attributes_in_words():
    attributes = {"RestaurantsGoodForGroups": True, "HasTV": True, "Caters": False, "WiFi": "free", "Alcohol": "none"}
    offers = wording.offers(SimpleNamespace(attributes=attributes | {"RestaurantsPriceRange2": 2}))
    assert list(map(wording.attribute_words, offers)) == ["Good for groups", "Has TV", "WiFi: free"]


def test_only_telling_categories_are_shown():
    sizes = {"Restaurants": 900, "Bars": 200, "Thai": 40, "Thai food": 40, "Noodles": 30, "Laotian": 3}
    place = SimpleNamespace(category="Thai", categories=list(sizes))
    assert wording.telling_categories(place, sizes) == ["Thai", "Laotian", "Noodles"]
