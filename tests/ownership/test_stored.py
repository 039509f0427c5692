"""What was stored stays, until its owner changes it."""

import datetime as dt
import re

import pytest

from pers_graph import limits
from pers_graph.edits.editor import Editor
from pers_graph.edits.places import edit_place
from pers_graph.errors import BadInput, Conflict
from pers_graph.graph.history import DataHistory, read_history

FIRST = [(n, f"u{n}", f"p{n}", 4, "2023-03-01", f"First file, row {n}.") for n in (1, 2, 3)]
PLACE_COLUMNS = ("id", "name", "city", "open", "categories")
TEXTS = "MATCH (r:Review) RETURN r.text"
DATES = "MATCH (r:Review) RETURN coalesce(toString(r.date), 'none')"
PLACE = "MATCH (p:Place {id: 'p1'}) RETURN [p.name, p.city, p.open, [(p)-[:IN_CATEGORY]->(c) | c.name]]"


@pytest.fixture
def load_place(pers, export):
    def load(*row):
        places = export("places.csv", ("p1", *row), columns=PLACE_COLUMNS)
        return pers.load("csv", export("club.csv", FIRST[0]), places=places)

    return load


def test_a_reload_changes_only_the_fields_that_nobody_edited(pers, load_place, column):
    load_place("Quill", "Marl", "true", "Cafes")
    pers.set_open("p1", False)
    load_place("The Quill", "Marl", "true", "Bars")
    assert column(PLACE) == [["The Quill", "Marl", False, ["Bars"]]]
    edit_place(Editor(pers.graph, pers.models), "p1", {"city": None, "categories": ["Tea"]})
    assert load_place("The Quill", "Eddy", "true", "Pubs").counts["places"].unchanged == 1
    assert column(PLACE) == [["The Quill", None, False, ["Tea"]]]


def test_loads_and_writes_tidy_a_name_alike(pers, load_place, column):
    load_place("Quill", " San  Jose\u0301\t", "true", "Cafe\u0301s")
    pers.add_place("Kettle", city="San\nJose\u0301 ", categories=[" Cafe\u0301s", "Cafés", " "])
    assert column("MATCH (p:Place) RETURN [p.city, p.categories]") == [["San José", ["Cafés"]]] * 2


def test_what_a_load_may_store_a_write_may_too(pers, export, column):
    user, name = "é" * limits.LONGEST_ID, "😀" * limits.LONGEST_NAME
    columns = ("user_id", "place_id", "place_name", "stars")
    assert pers.load(
        "csv", export("a.csv", (user, "p1", name, 5), (user + "x", "p1", name, 5), columns=columns)
    ).rejected
    pers.add_review(user, pers.add_place(name).id, stars=3)
    assert column("MATCH (u:User)-[:WROTE]->()-->(p) RETURN [u.id, p.name]") == [[user, name]] * 2
    with pytest.raises(BadInput, match="user_id may have"):
        pers.add_review(user + "x", "p1", stars=3)


def test_equal_ratings_by_strangers_are_all_stored(pers, export, column):
    dump = export("club.csv", *[("p1", 5)] * 2, columns=("place_id", "stars"))
    for _ in range(2):
        pers.load("csv", dump)
        assert pers.add_review(None, "p1", stars=5).created
        pers.add_review(None, "p1", stars=5, review_id="sent twice")
        pers.add_review(None, "p1", "Words that were sent twice.")
    assert column("MATCH (r:Review) RETURN r.source") == ["api"] * 4 + ["club"] * 2


@pytest.mark.parametrize(
    "date",
    [
        "2024-05-31T23:30:00-07:00",
        "2024-05-31T00:10:00.5+14:00",
        "2024-05-31T12:00:00Z",
        "2024-05-31",
        dt.datetime(2024, 5, 31, 23, 30, tzinfo=dt.timezone(dt.timedelta(hours=-7))),
    ],
)
def test_a_timestamp_is_stored_as_the_day_that_it_names(pers, column, date):
    pers.add_review("ann", pers.add_place("Kettle").id, stars=4, date=date)
    assert column(DATES) == ["2024-05-31"]


def test_no_date_far_ahead_is_stored(pers, export, column):
    later = limits.last_day() + dt.timedelta(days=400)
    summary = pers.load("csv", export("club.csv", (1, "ann", "p1", 5, later, "From the future.")))
    assert "reviews: 1 stored without a date" in str(summary)
    for date in (dt.date.max, later, "9999-01-01T00:00:00Z", "1066-10-14", "yesterday"):
        with pytest.raises(BadInput, match="date must"):
            pers.add_review("ann", "p1", stars=5, date=date)
    assert column(DATES) == ["none"]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("b/reviews.csv", [(*row[:-1], "Second file.") for row in FIRST]),
        ("a/reviews.csv", [(n, "someone", "somewhere", 1, "", "Second file.") for n in (1, 2, 3)]),
    ],
)
def test_another_file_of_the_same_name_overwrites_nothing_unasked(pers, export, column, name, rows):
    pers.load("csv", export("a/reviews.csv", *FIRST))
    first = column(TEXTS)
    with pytest.raises(Conflict, match="file of the same name") as refusal:
        pers.load("csv", export(name, *rows))
    assert column(TEXTS) == first
    source, prefix, same = re.search(r"--source (\S+) --prefix (\S+) .* --source (\S+)", str(refusal.value)).groups()
    pers.load("csv", export(name, *rows), source=source, prefix=prefix)
    assert column(TEXTS) == first + ["Second file."] * 3
    assert pers.load("csv", export(name, *rows), source=same).counts["reviews"].changed == 3


def test_another_file_of_the_same_name_renames_no_places(pers, export):
    columns = ("place_id", "place_name", "text")
    pers.load("csv", export("a/reviews.csv", (1, "Quill", "Good."), columns=columns))
    with pytest.raises(Conflict, match="other places"):
        pers.load("csv", export("b/reviews.csv", (1, "Grand Hotel", "Clean."), columns=columns))


def test_a_load_says_what_is_new_changed_and_unchanged_and_the_marker_counts_it(pers, export):
    assert "reviews: 3 new, 0 changed, 0 unchanged" in str(pers.load("csv", export("may/reviews.csv", *FIRST)))
    later = [*FIRST[:2], (*FIRST[2][:-1], "Corrected."), (4, "u1", "p4", 1, "", "")]
    told = str(pers.load("csv", export("june/reviews.csv", *later)))
    assert "reviews: 1 new, 1 changed, 2 unchanged" in told and "places: 1 new, 0 changed, 3 unchanged" in told
    pers.add_review("u2", "p1", stars=2)
    pers.delete_user("u2")
    assert read_history(pers.graph) == DataHistory(unloads=0, turnover=3 + 2 + 1 + 2)
    pers.unload("reviews")
    assert read_history(pers.graph) == DataHistory(unloads=1, turnover=8 + 3)


def test_following_unloads_advice_keeps_the_rest_of_the_apis_data(pers, scratch_home, export, column):
    pers.load("csv", export("club.csv", *FIRST))
    pers.add_review("u1", "p1", "On a loaded place.")
    pers.add_review("u1", pers.add_place("Kettle").id, "On a place of our own.")
    with pytest.raises(Conflict, match="1 from the API") as refusal:
        pers.unload("club")
    advice = re.search(r"pers (unload [^.]+)", str(refusal.value))[1]
    assert "Removed 4 reviews" in scratch_home.pers(*advice.split()).stdout
    assert column("MATCH (u)-[:WROTE]->(r)-->(p) RETURN [u.id, r.text, p.name]") == [
        ["u1", "On a place of our own.", "Kettle"]
    ]


def test_nodes_of_other_programs_are_left_alone(pers, load_place, export, column):
    pers.query("CREATE (:Category {name: 'Shoes'}), (:Category {name: 'Bars'}), (:Place {id: 'theirs'})")
    load_place("Quill", "Marl", "true", "Bars, Cafes, Tea")
    pers.query("MATCH (c:Category {name: 'Tea'}) CREATE (:Product)-[:SOLD_AS]->(c)")
    with pytest.raises(Conflict, match="another program"):
        pers.load("csv", export("more.csv", (9, "ann", "theirs", 5, "", "")), attach=True)
    pers.unload("club")
    assert column("MATCH (c:Category) RETURN c.name") == ["Bars", "Shoes", "Tea"]
