import csv
import io
import json
from datetime import date

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pers_graph.errors import BadInput
from pers_graph.loaders import own
from pers_graph.loaders.dates import DateReader
from pers_graph.loaders.values import literal

CLEAN = "place_id,user_id,stars,date,text\n007,u1,4.5,2020-03-14,Good soup\n8,u2,2,2020-04-03,Slow\n"
EXPECTED = [
    {"user_id": "u1", "place_id": "007", "stars": 4.5, "date": date(2020, 3, 14), "text": "Good soup"},
    {"user_id": "u2", "place_id": "8", "stars": 2.0, "date": date(2020, 4, 3), "text": "Slow"},
]


def without_ids(staged):
    rows = [{name: value for name, value in row.items() if name != "id"} for row in staged.rows("reviews")]
    return sorted(rows, key=lambda row: row["place_id"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace("4.5", "4,5"),
        CLEAN.replace(",", "\t").rstrip(),
        CLEAN.replace(",", ", "),
        "Our reviews, by date\n\n" + CLEAN.replace("\n8", "\n,,,,\n\n8"),
        CLEAN.replace("place_id,user_id,stars,date,text", "Venue ID,ReviewerId,RATING,Created At,Comment"),
        CLEAN.replace("2020-03-14", "3/14/2020").replace("2020-04-03", "4/3/20"),
        CLEAN.replace("2020-03-14", "14.03.2020").replace("2020-04-03", "03.04.2020 18:00"),
        CLEAN.replace("4.5", "4.5/5").replace(",2,", ",2 stars,").replace("\n8", "\n8.0"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content, write, stage):
    staged = stage(own.read(write("r.csv", content)))
    assert (without_ids(staged), staged.rejects) == (EXPECTED, [])


def test_parquet_and_json_lines_give_the_same_rows_and_ids(write, stage, tmp_path):
    pl.DataFrame(EXPECTED).write_parquet(tmp_path / "r.parquet")
    pl.DataFrame(EXPECTED).write_ndjson(tmp_path / "r.jsonl")
    clean = stage(own.read(write("r.csv", CLEAN))).everything()
    assert stage(own.read(tmp_path / "r.parquet")).everything() == clean
    assert stage(own.read(tmp_path / "r.jsonl")).everything() == clean


@pytest.mark.parametrize(
    "make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, lambda rows: pd.DataFrame(rows).set_index("user_id")]
)
def test_a_frame_reads_like_its_file(make, write, stage):
    assert stage(own.read(make(EXPECTED))).everything() == stage(own.read(write("r.csv", CLEAN))).everything()


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame])
def test_frames_keep_their_gaps_and_lists(make, stage):
    reviews = make({"place_id": [8, 8], "user_id": [7, None], "text": ["Warm\rbread", None], "stars": [None, 2]})
    staged = stage(own.read(reviews, places=make({"id": [8], "categories": [["Tea, Cake", "Bars"]]})))
    assert staged.column("reviews", "user_id") == ["7", None]
    assert staged.column("reviews", "text") == ["Warm\rbread", None]
    assert staged.rows("places") == [{"id": "8", "categories": ["Tea, Cake", "Bars"]}]


def test_columns_and_a_scale_can_be_stated(write, stage):
    path = write("r.csv", "wo,wie,was,text\np1,10,Gut,x\np1,7,Naja,x\np1,8,Ok,x\np2,0,Nie,x\n")
    with pytest.raises(BadInput, match="no column that clearly names the place"):
        stage(own.read(path))
    columns = {"place_id": "wo", "stars": "wie", "text": "was"}
    with pytest.raises(BadInput, match="--scale"):
        stage(own.read(path, columns=columns))
    staged = stage(own.read(path, columns=columns, scale=(0, 10)))
    assert staged.column("reviews", "stars") == [5, 3.8, 4.2, 1]
    assert staged.column("reviews", "text") == ["Gut", "Naja", "Ok", "Nie"]


def test_equal_rows_with_no_author_are_different_reviews(write, stage):
    staged = stage(own.read(write("r.csv", "restaurant,author,rating\nQuill,,5\nQuill,Anonymous,5\nQuill,Ada,5\n")))
    assert len(set(staged.column("reviews", "id"))) == 3
    assert (staged.rows("users"), staged.rows("places")) == (
        [{"id": "Ada", "name": "Ada"}],
        [{"id": "Quill", "name": "Quill"}],
    )


def test_places_come_from_their_own_file(write, stage, tmp_path):
    write("r.csv", CLEAN)
    places = write("p.csv", "id,name,lat,lng,category,open\n8,Quill,41.5,-101,Cafes|Food,no\n9,Lost,141,0,,\n")
    staged = stage(own.read(tmp_path, places=places))
    quill = {"id": "8", "name": "Quill", "latitude": 41.5, "longitude": -101, "open": False}
    lost = {"id": "9", "name": "Lost", "longitude": 0}
    assert staged.rows("places") == [{"id": "007"}, quill | {"categories": ["Cafes", "Food"]}, lost]
    assert staged.summary.counts["places"].missing == {"a latitude: it is no number from -90 to 90": 1}
    assert "1 of the 2 reviewed places, such as '007', are in no list" in str(staged.summary)


def test_a_list_of_places_is_not_taken_for_reviews(write):
    with pytest.raises(BadInput, match="--places"):
        list(own.read(write("p.csv", "place_id,city,rating\np1,Marl,4.5\n")))


def test_a_stray_quote_costs_only_its_own_row(write, stage):
    staged = stage(own.read(write("r.csv", 'place_id,text\np1,"open\np2,fine\np3,"two\nlines"\np4,a,b\np5,"cut sho')))
    assert staged.column("reviews", "text") == ["fine", "two\nlines"]
    assert [line for line, _ in staged.rejects] == [2, 6, 7]
    assert "truncated" in staged.rejects[-1][1]


def test_an_ambiguous_date_is_not_guessed(write, stage):
    path = write("r.csv", "place_id,stars,date\np1,5,03/04/2020\n")
    with pytest.raises(BadInput, match="--date-order"):
        stage(own.read(path))
    assert stage(own.read(path, date_order="dmy")).column("reviews", "date") == [date(2020, 4, 3)]


def test_a_dry_run_shows_the_mapping_and_starts_no_server(write, make_home):
    with make_home() as home:
        shown = home.pers("load", "csv", write("My Reviews.csv", CLEAN.replace("stars", "Score")), "--dry-run").stdout
        assert "stars       <- Score" in shown
        assert "Source: my-reviews" in shown
        assert not home.server.running()


TEXTS = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from('",;\r\n\\')).filter(str.strip),
    min_size=1,
)


@given(texts=TEXTS, delimiter=st.sampled_from(",;\t|"), ending=st.sampled_from(["\n", "\r\n"]))
def test_any_text_survives_csv_and_json(texts, delimiter, ending, write, stage):
    records = [{"id": 2**63 - n, "place_id": "p", "text": text} for n, text in enumerate(texts)]
    out = io.StringIO()
    writer = csv.DictWriter(out, records[0], delimiter=delimiter, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(records)
    for path in (write("r.csv", out.getvalue()), write("r.jsonl", records)):
        staged = stage(own.read(path))
        assert staged.column("reviews", "text") == texts
        assert staged.column("reviews", "id") == [str(record["id"]) for record in records]


@given(lines=st.lists(st.text('ab5,"{}[]: ', max_size=12).map("x{}".format), min_size=1))
def test_no_line_of_a_garbled_file_vanishes(lines, write, stage):
    good = json.dumps({"place_id": "p", "stars": 5})
    counts = stage(own.read(write("r.jsonl", "\n".join([good, *lines])))).summary.counts
    assert sum(count.read for count in counts.values()) == 1 + len(lines)
    staged = stage(own.read(write("r.csv", "\n".join(["place_id,text", *lines]))))
    swallowed = sum(value.count("\n") for name in ("place_id", "text") for value in staged.column("reviews", name))
    assert sum(count.read for count in staged.summary.counts.values()) + swallowed == len(lines)


@given(st.dates(date(1980, 1, 1), date(2068, 1, 1)))
def test_a_date_is_read_in_any_spelling(day):
    forms = (
        "%F",
        "%FT23:59:59-07:00",
        "%Y/%m/%d",
        "%Y%m%d",
        "%b %d, %Y",
        "%A, %B %d %Y",
        "%d %B %Y",
        "%d-%b-%y",
        "%m/%d/%Y",
        "%m/%d/%y",
        "Dined on %B %d, %Y",
        "%a %b %d 18:00:09 +0000 %Y",
    )
    seconds = (day - date(1970, 1, 1)).days * 86_400
    spellings = [*map(day.strftime, forms), str(seconds), str(seconds * 1000), str((day - date(1899, 12, 30)).days)]
    assert set(DateReader("f", "mdy").read(pl.Series(spellings))) == {day}


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers(-9, 9) | st.text(),
        lambda inner: st.dictionaries(st.text(), inner),
        max_leaves=5,
    )
)
def test_a_python_repr_is_read_back(value):
    assert literal(repr(value)) == value
