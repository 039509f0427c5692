import json
from datetime import date

import pytest

from pers_graph.errors import BadInput
from pers_graph.loaders import yelp

PLACE = {"business_id": "p1", "name": "Quill Cafe", "city": "Larch  Haven ", "latitude": 41.5, "longitude": -101.25}
REVIEW = {"review_id": "r1", "user_id": "u1", "business_id": "p1", "stars": 4, "text": "Nice.", "date": "2014-07-18"}


@pytest.mark.parametrize(
    "layout",
    [
        {
            "full_address": "1 Kiln Row\nSte 2",
            "open": False,
            "categories": ["Cafes", "Food"],
            "hours": {"Monday": {"close": "17:00", "open": "07:30"}},
            "attributes": {"RestaurantsPriceRange2": 2, "WiFi": "free", "Parking": {"lot": True}},
        },
        {
            "address": "1 Kiln Row, Ste 2",
            "is_open": 0,
            "categories": ["Cafes", "Food"],
            "hours": ["Monday 7:30-17:0"],
            "attributes": ["RestaurantsPriceRange2: 2", "WiFi: free", "Parking: {'lot': True}"],
        },
        {
            "address": "1 Kiln Row, Ste 2",
            "is_open": 0,
            "categories": "Cafes, Food, Cafes",
            "hours": {"Monday": "7:30-17:0"},
            "attributes": {"RestaurantsPriceRange2": "2", "WiFi": "u'free'", "Parking": "{'lot': True}", "TV": "None"},
        },
    ],
)
def test_each_layout_of_a_business_gives_the_same_place(layout, write, stage):
    assert stage(yelp.read(write("any.json", [PLACE | layout]))).rows("places") == [
        {
            "id": "p1",
            "name": "Quill Cafe",
            "latitude": 41.5,
            "longitude": -101.25,
            "address": "1 Kiln Row, Ste 2",
            "city": "Larch Haven",
            "open": False,
            "price": 2,
            "hours": '{"Monday":"07:30-17:00"}',
            "attributes": '{"Parking":{"lot":true},"RestaurantsPriceRange2":2,"WiFi":"free"}',
            "categories": ["Cafes", "Food"],
        }
    ]


@pytest.mark.parametrize(
    "layout",
    [
        {"checkin_info": {"11-3": 2, "8-5": 1}},
        {"time": ["Thu-12:2", "Fri-13:1"]},
        {"time": {"Friday": {"0:00": 1, "10:00": 1}, "Monday": {"9:00": 1}}},
        {"date": "2017-09-03 17:13:59, 2017-09-04 10:00:00, 2018-01-01 08:00:00"},
    ],
)
def test_each_layout_of_checkins_is_counted(layout, write, stage):
    assert stage(yelp.read(write("c.json", [{"business_id": "p1"} | layout]))).column("places", "checkins") == [3]


def test_kaggle_files_add_up_to_one_place(write, stage, tmp_path):
    write("yelp_business.csv", 'business_id,name,city,categories\np1,"""Quill""",Marl,"Cafes;Beer, Wine & Spirits"\n')
    write("yelp_business_hours.csv", "business_id,monday,tuesday\np1,7:30-17:0,None\n#NAME?,None,None\n")
    write("yelp_business_attributes.csv", "business_id,BusinessAcceptsCreditCards,WiFi\np1,True,Na\n")
    write("yelp_checkin.csv", "business_id,weekday,hour,checkins\np1,Tue,0:00,12\np1,Mon,1:00,3\n")
    staged = stage(yelp.read(tmp_path))
    (place,) = staged.rows("places")
    assert (place["name"], place["categories"], place["checkins"]) == ("Quill", ["Cafes", "Beer, Wine & Spirits"], 15)
    assert (place["hours"], place["attributes"]) == ('{"Monday":"07:30-17:00"}', '{"BusinessAcceptsCreditCards":true}')
    ((line, reason),) = staged.rejects
    assert (line, "spreadsheet" in reason) == (3, True)


def test_friends_are_paired_once_among_users_who_exist(write, stage):
    users = [
        {"user_id": "u2", "name": "B", "friends": "u1, u3, ghost, u2"},
        {"user_id": "u3", "name": "C", "friends": ["u2"]},
        {"user_id": "u4", "name": "D", "friends": "None"},
    ]
    staged = stage(yelp.read(write("all_in_one.json", [*users, REVIEW, PLACE])))
    assert staged.rows("friendships") == [{"user_id": "u1", "friend_id": "u2"}, {"user_id": "u2", "friend_id": "u3"}]
    assert sorted(staged.column("users", "id")) == ["u1", "u2", "u3", "u4"]
    assert staged.summary.counts["friendships"].skipped["the friend has no record and no review"] == 1


def test_bad_rows_are_rejected_with_their_line_and_the_rest_kept(write, stage):
    changes = [{"stars": 9}, {"date": "soon"}, {"business_id": None}, {"date": 1405641600000}]
    lines = [json.dumps(REVIEW | {"review_id": f"r{n}"} | change) for n, change in enumerate(changes)]
    staged = stage(yelp.read(write("r.json", "\n".join([*lines, "", "{oops}", "[1]", lines[3][:30]]))))
    assert staged.column("reviews", "date") == [date(2014, 7, 18), None, date(2014, 7, 18)]
    assert staged.column("reviews", "stars")[0] is None
    assert staged.summary.counts["reviews"].missing.total() == 2
    expected = {3: "no place_id", 6: "malformed", 7: "Expected", 8: "truncated"}
    assert [line for line, reason in staged.rejects if expected[line] in reason] == list(expected)


def test_of_rows_with_one_id_a_lost_one_is_rejected(write, stage, monkeypatch):
    monkeypatch.setattr("pers_graph.loading.spool.SLICE_BYTES", 2000)
    others = [REVIEW | {"review_id": f"x{n}", "user_id": f"u{n}"} for n in range(200)]
    staged = stage(
        yelp.read([write("a.json", [*others, REVIEW | {"text": "Old."}, REVIEW]), write("b.json", [REVIEW])])
    )
    assert staged.column("reviews", "text") == ["Nice."] * 201
    assert len(staged.rows("users")) == 200
    assert staged.rejects == [(201, "a later row has the same id")]


def test_a_tips_id_never_changes(write, stage):
    tip = {"user_id": "u1", "business_id": "p1", "text": "Go early.", "date": "2014-07-18 10:00:00"}
    assert stage(yelp.read(write("t.json", [tip]))).column("tips", "id") == ["tip-eeab0f0b841b2bd9cb30dba6"]


@pytest.fixture
def two_cities(write, tmp_path):
    first = PLACE | {"city": "MONTRÉAL ", "state": "QC", "categories": "Cafes"}
    write("z_business.json", [first, PLACE | {"business_id": "p2", "city": "Marl", "state": "ZZ", "categories": None}])
    write("review.json", [REVIEW, REVIEW | {"review_id": "r2", "user_id": "u2", "business_id": "p2"}])
    write("a.json", [{"user_id": "u1", "name": "A", "friends": "u2"}, {"user_id": "u2", "name": "B", "friends": "u1"}])
    return tmp_path


@pytest.mark.parametrize("options", [{"city": "montreal"}, {"state": ["qc"]}, {"category": "cafes"}])
def test_a_filter_keeps_its_places_with_their_reviews_and_authors(options, two_cities, stage):
    staged = stage(yelp.read(two_cities, **options))
    assert [staged.column(table, "id") for table in ("places", "reviews")] == [["p1"], ["r1"]]
    assert (staged.rows("users"), staged.rows("friendships")) == ([{"id": "u1", "name": "A"}], [])


def test_a_filter_that_matches_nothing_names_the_near_misses(two_cities):
    with pytest.raises(BadInput, match="Near misses: MONTRÉAL"):
        list(yelp.read(two_cities, city="Montrael"))
    with pytest.raises(BadInput, match="no place matches all"):
        list(yelp.read(two_cities, city="Marl", state="QC"))
