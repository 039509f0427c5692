"""A bad field costs that field, and the summary says what is lost."""

import json
from datetime import date

import polars as pl
import pytest

from pers_graph.loaders.dates import DateReader
from pers_graph.loaders.ratings import FIVE_STARS, to_stars


@pytest.mark.parametrize(
    ("text", "stars"),
    [
        *((text, 4) for text in ("4 star rating", "4.0 of 5 bubbles", "4/5", "Rated 4 out of 5 stars", "Four stars")),
        *((text, 4) for text in ("★★★★☆", "ui_bubble_rating bubble_40", "4,0 von 5", "4-star")),
        ("10/10", 5),
        *((text, None) for text in ("Like", "0", "-1", "6/5", "1/1", "3 stars, 2 photos", "40", "4 1/2")),
    ],
)
def test_ratings(text, stars):
    assert to_stars(pl.Series([text]), FIVE_STARS).item() == stars


@pytest.mark.parametrize("text", ["1998-3", "03/1998", "March 1998", "Stayed in March 1998", "Mar-98", "1 Mar 98"])
def test_months_and_the_last_century(text):
    assert DateReader("f").read(pl.Series([text])).item() == date(1998, 3, 1)


def test_what_cannot_be_read_is_missing_and_counted(write, load):
    rows = "Quill,Like,2020-03-14,a\nQuill,4,missing,b\nQuill,55,a week ago,c\nQuill,2,Yesterday,d\n"
    staged = load(write("r.csv", "place,rating,date,text\n" + rows))
    assert staged.visits("stars", "date") == [(None, date(2020, 3, 14)), (4, None), (None, None), (2, None)]
    for line in (
        "2 stored without stars",
        "1 stored without a date: it cannot",
        "2 stored without a date: it is relative",
    ):
        assert line in str(staged.summary)


def test_placeholders_are_nobody(write, load):
    nobody = ["A Traveler", "A verified traveller", "A Google User", "OpenTable Diner", "A TripAdvisor Member"]
    names = [*nobody, "Traveler Tom", "A Lopez"]
    staged = load(write("r.csv", "place,author,rating\n" + "".join(f"Quill,{name},5\n" for name in names)))
    assert staged.column("reviews", "user_id") == [None] * 5 + names[5:]


def test_the_summary_says_what_the_data_lacks_and_what_that_costs(write, load):
    said = str(load(write("r.csv", "place_id,text\np1,Fine\np2,Slow\n")).summary)
    for lack in ("has an author", "has stars", "has a date", "has a name"):
        assert f" in this load {lack}, so " in said
    assert "has a text" not in said


META = {
    "name": "Quill",
    "address": "Quill, 4 Mill St, Marl, VT 05001",
    "gmap_id": "0x1:0xa",
    "latitude": 41.5,
    "longitude": -101,
    "category": ["Noodle shop", "Cafe"],
    "avg_rating": 4.5,
    "price": "$$",
    "hours": [
        ["Monday", "7:30AM\u201312PM"],
        ["Tuesday", "Closed"],
        ["Friday", "5\u20139PM"],
        ["Sunday", "Open 24 hours"],
    ],
    "MISC": {"Service options": ["Outdoor seating", "Dine-in"]},
    "state": "Closed \u22c5 Opens 7AM",
}


@pytest.mark.parametrize("as_option", [False, True])
def test_google_local(as_option, write, load):
    shut = META | {"gmap_id": "0x2:0xb", "state": "Permanently closed", "hours": None, "MISC": None, "price": None}
    meta = write("a-meta.json", [META, shut, META])
    review = {
        "user_id": "1" * 21,
        "name": "Ada",
        "time": 1584144000000,
        "rating": 4,
        "text": "Fine",
        "gmap_id": "0x1:0xa",
    }
    more = {"pics": [{"url": ["x"]}, {"url": ["y"]}], "resp": {"time": 1590000000000, "text": "Thanks"}}
    reviews = write("review.json", [review | more, review | {"user_id": "2" * 21, "name": "Bram", "text": None}])
    staged = load(reviews, "--places", meta) if as_option else load(meta.parent)
    assert staged.visits("place", "stars", "date", "text") == [
        ("Quill", 4, date(2020, 3, 14), text) for text in ("Fine", None)
    ]
    assert staged.rows("users") == [{"id": "1" * 21, "name": "Ada"}, {"id": "2" * 21, "name": "Bram"}]
    quill, other = staged.rows("places")
    assert (quill["open"], other["open"], quill["price"], quill["categories"]) == (True, False, 2, META["category"])
    assert (quill["address"], quill["city"], quill["state"]) == ("4 Mill St, Marl, VT 05001", "Marl", "VT")
    assert json.loads(quill["hours"]) == {"Monday": "07:30-12:00", "Friday": "17:00-21:00", "Sunday": "00:00-00:00"}
    assert json.loads(quill["attributes"]) == {"OutdoorSeating": True, "DineIn": True}
