"""Searches and edits, on a small graph with nothing built."""

import polars as pl
import pytest

from pers_graph import Pers
from pers_graph.errors import BadInput, NotFound
from pers_graph.graph import place_changes
from pers_graph.loading import load
from pers_graph.tables import Batch, Table

FIELDS = {
    "name": "Wren & Larder",
    "address": "4 Mill Lane",
    "city": "Brill",
    "state": "BR",
    "lat": 44.0,
    "lon": -70.0,
    "categories": ["Bakeries"],
    "open": False,
    "stars": 2.5,
    "price": 4,
    "checkins": 7,
    "hours": {"Friday": "11:00-14:00,17:00-02:00"},
    "attributes": {"WiFi": "free"},
}


def load_dump(pers, source="guide", **options):
    places = {
        "id": ["p1", "p2", "p3"],
        "name": ["Café Wren", "Wren Diner", "Otter Inn"],
        "city": ["Aldén", "ALDEN", "Brill"],
        "categories": [["Café"], ["Diners", "cafe"], ["Pubs"]],
        "price": [1, 3, None],
        "stars": [4.5, 3.0, 4.0],
        "hours": ['{"Friday": "07:00-15:00"}', '{"Friday": "18:00-02:00"}', None],
    }
    reviews = {"id": ["r1", "r2", "r3"], "place_id": ["p2", "p2", "p1"], "user_id": "ann", "text": ["A", "B", "C"]}
    batches = [Batch(Table.places, pl.DataFrame(places)), Batch(Table.reviews, pl.DataFrame(reviews))]
    return load(pers.graph, source, batches, **options)


@pytest.fixture
def pers(graph, scratch_home):
    pers = Pers(scratch_home.settings, graph)
    load_dump(pers)
    return pers


def ids(pers, name=None, **options):
    return [place.place_id for place in pers.search(name, **options)]


def test_a_search_takes_every_filter(pers):
    assert ids(pers, "wren") == ids(pers, city="alden") == ids(pers, category="Cafe") == ["p2", "p1"]
    assert ids(pers, n=1, offset=1) == ids(pers, max_price=2) == ids(pers, "wren", min_stars=4) == ["p1"]
    assert ids(pers, not_category=["CAFÉ"]) == ["p3"]
    late = pers.search(open_at="2027-01-09T01:00", unknown_hours=True)
    assert [(place.place_id, place.opening) for place in late] == [("p2", "open until 2:00"), ("p3", "hours unknown")]
    assert ids(pers, open_at="2027-01-09T01:00") == ["p2"]
    assert [(each.name, each.places) for each in pers.categories("alden")] == [("Café", 2), ("Diners", 1)]
    with pytest.raises(BadInput, match="The nearest are: Brill"):
        pers.search(city="Brll")


def test_every_field_is_corrected_and_outlasts_a_load(pers):
    assert ids(pers, "larder", closed=True) == []
    pers.edit_place("p1", **FIELDS)
    pers.edit_place("p2", hours=None, categories=None)
    load_dump(pers)
    assert {field: getattr(pers.place("p1"), field) for field in FIELDS} == FIELDS
    assert (pers.place("p2").hours, pers.place("p2").categories, pers.place("p2").price) == (None, [], 3)
    assert ids(pers, "larder", closed=True, attribute=["wifi"], lat=44, lon=-70, radius_km=1) == ["p1"]
    added = pers.place(pers.add_place(**FIELDS).id)
    assert {field: getattr(added, field) for field in FIELDS} == FIELDS


@pytest.mark.parametrize(
    "changes",
    [{}, {"name": " "}, {"price": 5}, {"lat": 1.0}, {"open": None}, {"categories": "Pubs"}, {"source": "other"}],
)
def test_a_bad_edit_is_refused(pers, changes):
    with pytest.raises(BadInput):
        pers.edit_place("p1", **changes)


def test_a_removed_place_stays_out_of_later_loads(pers):
    pers.delete_place("p2")
    with pytest.raises(NotFound):
        pers.delete_place("p2")
    assert load_dump(pers).counts["reviews"].stored == 1
    load_dump(pers, "copy", prefix="c:")
    assert ids(pers) == ["c:p1", "p1", "c:p3", "p3"]
    assert pers.query("MATCH (review:Review) RETURN count(review) AS n") == [{"n": 2}]


def test_more_changes_than_the_log_holds_are_all_seen(pers, monkeypatch):
    monkeypatch.setattr(place_changes, "ENTRIES_KEPT", 2)
    assert ids(pers, max_price=1) == ["p1"]
    for place, price in (("p1", 2), ("p2", 1), ("p3", 1)):
        pers.edit_place(place, price=price)
    assert ids(pers, max_price=1) == ["p2", "p3"]
