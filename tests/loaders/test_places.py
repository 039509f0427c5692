"""Places stay apart and stay whole, and ids stay what earlier releases made them."""

import pytest


def groups(staged):
    """The texts of each place."""
    found = {}
    for place, text in staged.visits("place_id", "text"):
        found[place] = found.get(place, "") + text
    return sorted("".join(sorted(texts)) for texts in found.values())


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("store,address", ["Fry,1 Mill St", "Fry,9 Elm Rd", 'FRY ,"1 Mill Street."'], ["ac", "b"]),
        ("store,city", ["Fry,Marl", "Fry,Fenn", "Fry,marl"], ["ac", "b"]),
        ("store,lat,lng", ["Fry,41.5,-101", "Fry,41.6,-101", "Fry,41.50001,-101"], ["ac", "b"]),
        ("store,lat,lng", ["Fry,41.5004,-101", "Fry,41.5006,-101", "Fry,,"], ["abc"]),
        ("store,lat,lng", ["Fry,41.5,-101", "Fry,inf,-101", "Fry,0,0"], ["abc"]),
        ("store,address,city", ["Fry,1 Mill St,Marl", "Fry,1 Mill St,Fenn", "Fry,,Marl"], ["ac", "b"]),
        ("store,address", ["Fry,1 Mill St", "Fry,", "Tin,1 Mill St"], ["ab", "c"]),
        ("store,branch", ["Fry,North", "Fry,Quay", "Fry,North"], ["ac", "b"]),
        ("store,gmap_id", ["Fry,x1", "Fry,x2", "Fry Bar,x1"], ["ac", "b"]),
        ("store,store_url", ["Fry,http://x/1", "Fry,http://x/2", "Fry,http://x/1?start=10"], ["ac", "b"]),
        ("hotel_url", [f"http://x/{'y' * 900}{end}" for end in "121"], ["ac", "b"]),
    ],
)
def test_which_rows_are_one_place(header, rows, expected, write, load):
    lines = [f"{row},{text}\n" for row, text in zip(rows, "abc", strict=True)]
    staged = load(write("r.csv", f"{header},text\n" + "".join(lines)))
    assert (groups(staged), len(staged.rows("places")), staged.rejects) == (expected, len(expected), [])
    backwards = load(write("r.csv", f"{header},text\n" + "".join(reversed(lines))))
    assert sorted(backwards.visits("id", "place_id")) == sorted(staged.visits("id", "place_id"))


def test_branches_in_several_files_join_their_list(write, load, tmp_path):
    write("north.csv", "store,city,text\nFry,Marl,a\n")
    write("south.csv", "store,city,text\nFry,Fenn,b\n")
    write("list.csv", "name,address,city\nFry,1 Mill St,Marl\nFry,9 Elm Rd,Fenn\n")
    staged = load(tmp_path)
    addresses = dict(zip(staged.column("places", "id"), staged.column("places", "address"), strict=True))
    assert [addresses[place] for place in staged.column("reviews", "place_id")] == ["1 Mill St", "9 Elm Rd"]
    assert len(addresses) == 2


def test_a_list_joins_by_the_column_that_has_the_reviews_ids(write, load):
    places = write("p.csv", "id,alias,name,city\n1,quill-marl,Quill,Marl\n")
    assert load(write("r.csv", "business_id,text\nquill-marl,a\n"), "--places", places).visits("place") == [("Quill",)]


def test_one_persons_equal_ratings_of_two_branches_are_two_reviews(write, load):
    assert len(load(write("r.csv", "store,city,user,rating\nFry,Marl,ada,5\nFry,Fenn,ada,5\n")).rows("reviews")) == 2


# The release that made graph format 1 gave this id to Ada's review in the first of these files.
STORED_ID = "review-dd3aa1d2ddc4b26feb8049a8"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("", ""),
        (",address,city", ",1 Mill St,Marl"),
        (",title", ",Back again"),
        (",id_review,zomato_id", ",r1,z1"),
        (",cons", ",Damp"),
        (",profile_id", ",x7"),
        (",restaurant_url,profile_url", ",http://x/1,http://x/ada"),
    ],
)
def test_columns_that_are_newly_understood_change_no_id(header, cells, write, load):
    path = write("r.csv", f"restaurant,author,rating,date,text{header}\nQuill,Ada,4,2020-03-14,Good soup{cells}\n")
    assert load(path).visits("id", "place_id", "user_id") == [(STORED_ID, "Quill", "Ada")]


def test_a_review_keeps_its_id_when_its_place_turns_out_to_have_branches(write, load):
    rows = "Quill,Ada,4,2020-03-14,Good soup,Marl\nQuill,Bo,2,2020-03-15,Slow,Fenn\n"
    staged = load(write("r.csv", "restaurant,author,rating,date,text,city\n" + rows))
    assert staged.visits("id", "place_id")[0] == (STORED_ID, "Quill (marl)")


@pytest.mark.parametrize("header", ["place_id,name,rating", "id,name,rating"])
def test_a_short_list_of_places_is_not_taken_for_reviews(header, write, load):
    reviews = write("r.csv", "place_id,user,score\np1,ada,10\np1,bo,10\n")
    staged = load(write("p.csv", f"{header}\np1,Quill,4.5\np2,Rook,3\n"), reviews)
    assert (staged.visits("place", "stars"), staged.column("places", "stars")) == ([("Quill", 5)] * 2, [4.5, 3])


def test_a_place_stays_whole_where_its_list_spells_the_address_otherwise(write, load):
    places = write("p.csv", 'name,address\nQuill,"1 Mill St, Marl"\n')
    staged = load(write("r.csv", "place,address,text\nQuill,1 Mill St,a\n"), "--places", places)
    assert staged.rows("places") == [{"id": "Quill", "name": "Quill", "address": "1 Mill St, Marl"}]


def test_a_review_keeps_its_id_when_its_author_turns_out_to_have_a_namesake(write, load):
    rows = "Quill,Ada,4,2020-03-14,Good soup,x7\nQuill,Ada,2,2020-03-15,Slow,x8\n"
    staged = load(write("r.csv", "restaurant,author,rating,date,text,profile_id\n" + rows))
    assert staged.visits("id", "user_id")[0] == (STORED_ID, "x7")
