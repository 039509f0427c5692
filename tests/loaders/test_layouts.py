"""Exports of many shapes hold the same four reviews, and each must give them with no options."""

import csv
import io
import json
from datetime import date, datetime

import openpyxl
import pytest

from pers_graph.loaders import delimited, json_lines

VISITS = [
    ("Quill", "ada", 5, date(2021, 3, 14), "The dumplings were folded to order."),
    ("Rook", "bram", 1, date(2021, 4, 15), "Nobody came to wipe our table."),
    ("Quill", "cleo", 3, date(2021, 5, 16), "A long wait, but a fine broth."),
    ("Rook", "dov", 4, date(2021, 6, 17), "Cheap coffee and a sunny window seat."),
]
FIELDS = ("place", "user_id", "stars", "date", "text")
REPLY = "Thank you so much for coming to see us"


def as_csv(header, row):
    """`row` is a template, with bars between its cells."""
    out = io.StringIO()
    out.write(header + "\n")
    for number, (place, user, stars, day, text) in enumerate(VISITS):
        values = {"place": place, "user": user, "stars": stars, "day": day, "text": text, "n": number}
        csv.writer(out).writerow(row.format(**values, key=len(place), reply=f"{REPLY}, {user}").split("|"))
    return out.getvalue()


USUAL = "{place}|{user}|{stars}|{day}|{text}"
TABLES = {
    "dotted": (
        "id,name,rating,dateAdded,reviews.username,reviews.rating,reviews.date,reviews.text",
        "h{key}|{place}|4.2|2024-01-01|{user}|{stars}|{day}|{text}",
    ),
    "slashed": (
        "placeInfo/name,user/name,rating,publishedDate,text,ownerResponse/text,user/userLocation/name",
        USUAL + "|{reply}|Marl",
    ),
    "place's and review's": (
        "place_id,name,rating,review_author,review_rating,review_time,review_text",
        "k{key}|{place}|4.2|{user}|{stars}|{day}|{text}",
    ),
    "title is the place": ("url,title,name,stars,publishedAtDate,text", "https://example.org/{key}|" + USUAL),
    "name is the place": ("name,author_title,review_rating,review_datetime_utc,review_text", USUAL),
    "id under any prefix": ("permit_id,name,reviewer,rating,date,text", "k{key}|" + USUAL),
    "another language": ("Restaurante,Usuario,Puntuacion,Fecha,Comentario", USUAL),
    "known by their values": (
        "venue,author,rating,wann,eindruck,scraped_at,owner_reply",
        USUAL + "|2024-01-0{key}|{reply}",
    ),
    "a count of comments": ("venue,author,rating,date,caption,comments", USUAL + "|{n}"),
    "a clock time": ("venue,author,rating,visit_date,text,time", USUAL + "|19:3{n}"),
    "a cleaned copy": ("venue,author,rating,date,text,review_lower", USUAL + "|{text}"),
    "ratings in words": (
        "venue,author,rating,date,text",
        "{place}|{user}|{stars}.0 of 5 bubbles|Dined on {day:%B %d, %Y}|{text}",
    ),
    "a column named line": ("line,venue,author,rating,date,text", "x|" + USUAL),
    "an author as Python prints it": (
        "venue,user,rating,date,text",
        "{place}|{{'name': '{user}', 'image': None}}|{stars}|{day}|{text}",
    ),
}


@pytest.mark.parametrize("shape", TABLES)
def test_a_table(shape, write, load):
    staged = load(write("r.csv", as_csv(*TABLES[shape])))
    assert (staged.visits(*FIELDS), staged.rejects) == (VISITS, [])
    assert len(staged.rows("places")) == 2


def test_a_hotels_class_is_not_the_rating(write, load):
    rows = "".join(f"{hotel},{len(hotel)},u{score},{score}\n" for hotel in ("Inn", "Wren") for score in (1, 2, 5))
    assert load(write("r.csv", "hotel,stars,guest,score\n" + rows)).column("reviews", "stars") == [1, 2, 5] * 2


RECORDS = [{"place": p, "author": u, "rating": s, "date": str(d), "text": t} for p, u, s, d, t in VISITS]
NESTED = [
    {
        "business": {"name": r["place"]},
        "user": {"name": r["author"]},
        "review": {"rating": r["rating"], "date": r["date"], "text": {"text": r["text"], "language": "en"}},
    }
    for r in RECORDS
]
BY_PLACE = [
    {
        "name": name,
        "rating": 4.2,
        "reviews": [{k: v for k, v in r.items() if k != "place"} for r in RECORDS if r["place"] == name],
    }
    for name in ("Quill", "Rook", "Unvisited")
]
DOCUMENTS = {
    "array": RECORDS,
    "under a key": {"status": "ok", "data": RECORDS},
    "under two keys": {"result": {"count": 4, "items": RECORDS}},
    "under reviews": {"total": 4, "reviews": RECORDS},
    "in pages": [{"results": RECORDS[:2]}, {"results": RECORDS[2:]}],
    "in several lists": {"first": RECORDS[:2], "second": RECORDS[2:]},
    "under their ids": {f"r{n}": record for n, record in enumerate(RECORDS)},
    "nested fields": NESTED,
    "inside their places": BY_PLACE,
    "with replies": [record | {"comments": [{"text": REPLY}, {"text": "Me too"}]} for record in RECORDS],
    "each value in a list": [{key: [str(value)] for key, value in record.items()} for record in RECORDS],
    "with NaN and half an emoji": [record | {"votes": float("nan"), "tag": "\ud83d"} for record in RECORDS],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", DOCUMENTS)
def test_json(shape, indent, write, load):
    staged = load(write("r.json", json.dumps(DOCUMENTS[shape], indent=indent)))
    assert (sorted(staged.visits(*FIELDS)), staged.rejects) == (sorted(VISITS), [])


@pytest.mark.parametrize("records", [NESTED, BY_PLACE])
def test_nested_json_lines(records, write, load):
    assert sorted(load(write("r.jsonl", records)).visits(*FIELDS)) == sorted(VISITS)


def test_reviews_side_by_side_in_a_places_row(write, load):
    header = "title,totalScore,reviews/0/name,reviews/0/stars,reviews/1/name,reviews/1/stars\n"
    staged = load(write("r.csv", header + "Quill,4.2,ada,5,cleo,3\nRook,3.9,bram,1,,\n"))
    assert staged.visits("place", "user_id", "stars") == [
        ("Quill", "ada", 5),
        ("Quill", "cleo", 3),
        ("Rook", "bram", 1),
    ]


def test_geojson(write, load):
    def feature(name, point):
        properties = {"location": {"name": name}, "five_star_rating_published": 4, "review_text_published": "Airy."}
        return {"type": "Feature", "geometry": {"type": "Point", "coordinates": point}, "properties": properties}

    content = {"type": "FeatureCollection", "features": [feature("Quill", [-101.5, 41.25]), feature("Rook", [0, 0])]}
    staged = load(write("r.json", json.dumps(content, indent=1)))
    assert staged.visits("place", "stars", "text") == [("Quill", 4, "Airy."), ("Rook", 4, "Airy.")]
    assert (staged.column("places", "latitude"), staged.column("places", "longitude")) == (
        [41.25, None],
        [-101.5, None],
    )


def test_a_workbook_with_a_title_a_list_of_places_and_notes(tmp_path, load):
    book = openpyxl.Workbook()
    for row in (["Spring reviews"], [], ["Restaurant", "Guest", "Stars", "Date", "Comment", "Checked"]):
        book.active.append(row)
    for place, user, stars, day, text in VISITS:
        book.active.append([place, user, stars, datetime(day.year, day.month, day.day), text])
    for title, rows in {
        "Venues": [["Name", "City"], ["Quill", "Marl"], ["Rook", "Fenn"]],
        "Notes": [["To do"], ["Ask Ada"]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "r.xlsx")
    staged = load(tmp_path)
    assert (staged.visits(*FIELDS), staged.column("places", "city")) == (VISITS, ["Marl", "Fenn"])
    assert "Notes has no column of reviews or places" in str(staged.summary)


def test_a_row_that_a_spreadsheet_took_for_one_cell(write, load):
    staged = load(write("r.csv", 'place,rating,text\nQuill,5,Fine\n"Rook,2,""Slow, and cold"""\n'))
    assert staged.visits("place", "stars", "text") == [("Quill", 5, "Fine"), ("Rook", 2, "Slow, and cold")]


def test_halves_are_marked_and_their_placeholders_dropped(write, load):
    rows = ["hotel,Negative_Review,Positive_Review,Reviewer_Score", 'Wren,No Negative," Soft\nbeds ",10']
    staged = load(
        write(
            "r.csv",
            "\n".join([*rows, "Wren, The lift ,No Positive,5.5", "Wren,Noise,Garden,8.2", "Wren, Nothing ,N/A,10"]),
        )
    )
    assert staged.visits("stars", "text") == [
        (5, "Liked: Soft beds"),
        (3, "Disliked: The lift"),
        (4.2, "Liked: Garden\nDisliked: Noise"),
        (5, None),
    ]
    assert "out of 10" in str(staged.summary)


def test_every_text_column_is_kept(write, load):
    path = write(
        "r.csv", "place,title,text,food_comment\nQuill,Back again,We sat by the stove.,Their eel pie has a crisp lid.\n"
    )
    assert load(path).column("reviews", "text") == ["Back again\nWe sat by the stove.\nTheir eel pie has a crisp lid."]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_column_that_is_filled_only_in_later_blocks_is_read(suffix, write, load, monkeypatch):
    for reader in (delimited, json_lines):
        monkeypatch.setattr(reader, "BLOCK_BYTES", 100)
    early = [{"place_id": f"p{n}", "rating": 4} for n in range(40)]
    content = {
        "jsonl": [*early, {"place_id": "q", "rating": 4, "author": "ada", "cons": "Damp", "city": "Marl"}],
        "csv": "place_id,rating,author,cons,city\n"
        + "".join(f"p{n},4,,,\n" for n in range(40))
        + "q,4,ada,Damp,Marl\n",
    }
    staged = load(write(f"r.{suffix}", content[suffix]))
    assert staged.visits("user_id", "text", "line")[-1] == ("ada", "Disliked: Damp", 41 + (suffix == "csv"))
    assert {"id": "q", "city": "Marl"} in staged.rows("places")


def test_lines_are_counted_alike_before_and_after_a_bad_row(write, load, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 30)
    good = 'p,"two\nlines"\n,\n'
    staged = load(write("r.csv", "place_id,text\n" + good * 5 + "p,a,b\n" + good * 2))
    assert staged.column("reviews", "line") == [2, 5, 8, 11, 14, 18, 21]
    assert [line for line, _ in staged.rejects] == [17]


def test_a_row_of_totals_is_no_review(write, load):
    staged = load(write("r.csv", "place,rating,text\nQuill,2,Slow\nRook,1,Cold\nTotal,3,\n"))
    assert (staged.column("places", "id"), staged.summary.counts["reviews"].skipped.total()) == (["Quill", "Rook"], 1)
