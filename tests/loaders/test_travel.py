import gzip
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pers_graph.errors import BadInput
from pers_graph.loaders import airbnb, tripadvisor

LONG_ID = "1462661762635155041"
LISTING = (
    "id,name,latitude,longitude,room_type,review_scores_rating,amenities\n" + LONG_ID + ",Loft,42.5,-73.5,Private room,"
)
REVIEWS = f"""listing_id,id,date,reviewer_id,reviewer_name,comments
{LONG_ID},9223372036854775809,2024-07-01,5,Ada,Quiet.<br/>Bright.
{LONG_ID},2,2024-07-02,6,Bram,The host canceled this reservation 3 days before arrival. This is an automated posting.
"""


@pytest.mark.parametrize("rest", ['4.5,"[""TV"", ""Hot water""]"', '90,"{TV,""Hot water""}"'])
def test_airbnb_beside_its_summary_files(rest, write, stage, tmp_path):
    write("listings.csv.gz", gzip.compress((LISTING + rest).encode()))
    write("reviews.csv.gz", gzip.compress(REVIEWS.encode()))
    write("listings.csv", f"id,name,latitude,longitude,room_type\n{LONG_ID},Short,1,1,Shared room\n")
    write("reviews.csv", f"listing_id,date\n{LONG_ID},2024-07-01\n")
    write("calendar.csv", f"listing_id,date,available\n{LONG_ID},2024-07-01,t\n")
    staged = stage(airbnb.read(tmp_path))
    (place,) = staged.rows("places")
    assert (place["id"], place["name"], place["stars"], place["categories"]) == (LONG_ID, "Loft", 4.5, ["Private room"])
    assert json.loads(place["attributes"])["amenities"] == ["TV", "Hot water"]
    review = {"id": "9223372036854775809", "user_id": "5", "place_id": LONG_ID, "date": date(2024, 7, 1)}
    assert staged.rows("reviews") == [review | {"text": "Quiet.\nBright."}]
    assert staged.rows("users") == [{"id": "5", "name": "Ada"}]
    with pytest.raises(BadInput, match=r"reviews\.csv\.gz"):
        stage(airbnb.read(tmp_path / "reviews.csv"))


def parsed(author, text, rating="4\t5\t-1\t3\t-1\t-1\t-1\t-1\t"):
    return f"<Author>{author}\r\n<Content>{text}\r\n<Date>Dec 5, 2008\r\n<Rating>{rating}\r\n\r\n"


DAT = """<Overall Rating>3.5
<URL>http://example.org/ShowUserReviews-g1-d77-r2-Wren_Inn-Marl_Nowhere.html

<Author>ada
<Content>Soft beds.
<img src="x.jpg"/>
<Date>Dec 5, 2008
<No. Reader>-1
<Overall>4
<Value>5
<Rooms>-1
<Location>3
"""
RATINGS = {"Overall": "4.0", "Value": "5", "Rooms": "-1", "Location": "3"}
JSON = {"Reviews": [{"Ratings": RATINGS, "Author": "ada", "Content": "Soft beds.", "Date": "December 5, 2008"}]}


def test_the_three_tripadvisor_layouts_agree(write, stage):
    layouts = {"hotel_77_parsed.txt": parsed("ada", "Soft beds. "), "hotel_77.dat": DAT, "77.json": json.dumps(JSON)}
    staged = stage(tripadvisor.read([write(name, content) for name, content in layouts.items()]))
    (review,) = staged.rows("reviews")
    assert (review["place_id"], review["stars"], review["text"]) == ("77", 4, "Soft beds.")
    assert (review["date"], review["sub_ratings"]) == (date(2008, 12, 5), '{"Location":3.0,"Value":5.0}')
    assert staged.rows("places") == [{"id": "77", "name": "Wren Inn", "stars": 3.5, "categories": ["Hotels"]}]


def test_placeholders_are_nobody_and_stubs_are_no_text(write, stage):
    stub = "Nice   showReview(1, 'full');"
    content = parsed("lass=", stub) + parsed("A TripAdvisor Member", stub) + parsed("ada", "Fine", "0\t" + "-1\t" * 7)
    staged = stage(tripadvisor.read(write("hotel_1.txt", content + "<Author>bram\r\n<Content>Cut sh")))
    assert staged.column("reviews", "user_id") == [None, None, "ada"]
    assert staged.column("reviews", "text") == [None, None, "Fine"]
    assert staged.column("reviews", "stars") == [4, 4, None]
    assert [(line, "truncated" in reason) for line, reason in staged.rejects] == [(16, True)]


@given(st.lists(st.text("ab <>/\t\né😀\"'", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_text_survives_the_tagged_layout(write, stage, texts):
    content = "".join(parsed(f"u{n}", text) for n, text in enumerate(texts))
    assert stage(tripadvisor.read(write("hotel_1.txt", content))).column("reviews", "text") == texts


def test_an_odd_sub_rating_costs_only_itself(write, stage):
    staged = stage(tripadvisor.read(write("hotel_1.txt", parsed("ada", "Fine", "4\t9\t3\t" + "-1\t" * 5))))
    assert staged.visits("stars", "sub_ratings") == [(4, '{"Rooms":3.0}')]
    assert staged.summary.counts["reviews"].missing.total() == 1
