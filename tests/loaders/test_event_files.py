"""Files of events, as far as they can be read with no server."""

import datetime as dt

import polars as pl
import pytest

from pers_graph.errors import BadInput
from pers_graph.loaders import events
from pers_graph.loading import preview

EVENING = int(dt.datetime(2024, 5, 31, 19, 30, tzinfo=dt.UTC).timestamp()) * 1000


def read(path, **options):
    batches = [batch.rows for batch in events.read(path, **options) if batch.rows.height]
    return pl.concat(batches).select("user_id", "place_id", "event", "time").rows()


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-05-31T19:30:00Z",
        "2024-05-31 12:30:00.000-07:00",
        "2024-06-01 01:00 +0530",
        "5/31/2024 7:30 PM",
        "31.05.2024 19:30",
        "1717183800",
        "1717183800000",
        "45443.8125",
    ],
)
def test_times(write, spelling):
    file = write("log.csv", f"user,place,event,timestamp\n7,p1,view,{spelling}\n")
    assert read(file) == [("7", "p1", "view", EVENING)]


def test_an_analytics_export(write):
    record = {"userId": 7, "itemId": "p1", "platform": "ios", "eventType": "Check-In", "eventTime": EVENING}
    assert read(write("log.jsonl", [record])) == [("7", "p1", "visit", EVENING)]


def test_a_frame_with_datetimes():
    moment = dt.datetime(2024, 5, 31, 19, 30, tzinfo=dt.UTC)
    frame = pl.DataFrame({"who": ["ann"], "place": "p1", "timestamp": moment})
    assert read(frame, event="booked", columns={"user": "who"}) == [("ann", "p1", "booking", EVENING)]


def test_bad_rows_are_rejected_by_line(write, tmp_path):
    rows = ["a,p,view,2024-05-31", "a,p,sneeze,2024-05-31", "a,p,view,soon", "a,p,view,2099-01-01", ",p,view,", "a,p,,"]
    file = write("log.csv", "\n".join(["user,place,event,timestamp", *rows]))
    summary = preview("log", events.read(file), rejects=tmp_path / "rejects")
    assert (summary.counts["events"].stored, summary.rejected) == (1, 5)
    reasons = dict(pl.read_ndjson(tmp_path / "rejects").select("line", "reason").rows())
    for line, words in enumerate(["its event is none of", "cannot be read", "in the future", "user_id", "no event"], 3):
        assert words in reasons[line]


@pytest.mark.parametrize(
    ("header", "options", "cure"),
    [
        ("user,place,x", {}, "--event click"),
        ("who,place,event", {}, "--column user=COLUMN"),
        ("user,place,event", {"event": "view"}, "Leave --event out"),
    ],
)
def test_what_is_unclear_is_asked(write, header, options, cure):
    with pytest.raises(BadInput, match=cure):
        read(write("log.csv", f"{header}\na,p,1\n"), **options)


@pytest.mark.parametrize(
    ("name", "content", "cure"),
    [
        ("log.csv", "user,place,event,timestamp\nann,p1,click,2024-05-31\n", r"log\.csv$"),
        ("log.csv", "user_id,place_id,type\nann,p1,viewed\nbo,p1,save\n", r"log\.csv$"),
        ("clicks_may.csv", "user_id,place_id,date\nann,p1,2024-05-31\n", "--event click$"),
        ("log.csv", "user_id,place_id,viewed_at\nann,p1,2024-05-31\n", "--event view$"),
    ],
)
def test_events_are_not_taken_for_reviews(load, write, name, content, cure):
    with pytest.raises(BadInput, match=f"Run: pers load events .*{cure}"):
        load(write(name, content))


@pytest.mark.parametrize(
    "content", ["user,place,event,stars\nann,p1,visit,5\n", "user,place,date\nann,p1,2024-05-31\n"]
)
def test_ratings_and_bare_visits_are_still_reviews(load, write, content):
    assert len(load(write("visits.csv", content)).rows("reviews")) == 1
