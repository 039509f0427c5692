"""Events on a graph with nothing built: what is stored, and what erasures and unloads do to it."""

import datetime as dt
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import polars as pl
import pytest

from pers_graph.errors import BadInput, Conflict, NotFound
from pers_graph.events import DAY_MS, Event, EventKind
from pers_graph.graph import builds
from pers_graph.graph.events import read_events
from pers_graph.recommend.reads import MOST_OF_FLOODS, read_people

EVENT_COLUMNS = ("user", "place", "event", "timestamp")
MAY_31 = 19_874  # 2024, in days
NOON = MAY_31 * DAY_MS + DAY_MS // 2


@pytest.fixture(autouse=True)
def club(pers, export):
    rows = [("r1", "ann", "cafe", 5, "2024-01-01", "Fine"), ("r2", "bo", "bar", 4, "2024-01-02", "Loud")]
    pers.load("csv", export("club.csv", *rows))


@pytest.fixture
def events(column):
    return lambda: column("MATCH (u)-[e:INTERACTED]->(p) RETURN [u.id, p.id, e.kind, e.source, e.times]")


@pytest.fixture
def clicks(export):
    rows = [("ann", "bar", "click", "2024-05-31 12:00"), ("cy", "cafe", "Booked", "2024-05-31 12:00")]
    return export("clicks.csv", *rows, columns=EVENT_COLUMNS)


def test_one_moment_is_one_event_however_it_is_spelt(pers, events, column):
    moment = dt.datetime(2024, 5, 31, 12, tzinfo=dt.UTC)
    for sent, when in enumerate(["2024-05-31T05:00:00-07:00", "2024-05-31 12:00", NOON, NOON / 1000, moment]):
        outcome = pers.add_events([{"user_id": "new", "place_id": "cafe", "event": "view", "timestamp": when}] * 2)
        assert (outcome.stored, outcome.repeated) == ((0, 2) if sent else (1, 1))
    assert pers.add_events([Event("new", "cafe", "view", NOON - 1), Event("new", "cafe", "save", NOON)]).stored == 2
    assert events() == [["new", "cafe", "save", "api", [NOON]], ["new", "cafe", "view", "api", [NOON, NOON - 1]]]
    assert column("MATCH ()-[e:INTERACTED]->() RETURN e.latest") == [NOON, NOON]
    assert column("MATCH (u:User {id: 'new'}) RETURN u.source") == ["api"]


def test_an_event_with_no_time_is_safe_to_send_twice_and_counts_again_later(pers):
    assert pers.add_events([Event("ann", "bar", "view", NOON)]).stored == 1
    assert [pers.add_events([Event("ann", "bar", "view")]).stored for _ in range(2)] == [1, 0]


def test_a_bad_event_costs_only_itself(pers, events):
    pers.query("CREATE (:User {id: 'theirs'})")
    bad = [
        (Event("x", "nowhere", "view"), NotFound, "no place"),
        (Event("theirs", "cafe", "view"), Conflict, "not made by PERS"),
        (Event("x", "cafe", "sneeze"), BadInput, "view, click"),
        (Event("x", "cafe", "view", "2999-01-01"), BadInput, "from 1970"),
        (Event("x", "cafe", "view", float("nan")), BadInput, "from 1970"),
        (Event("x", "cafe", "view", "noon"), BadInput, "must look like"),
        (Event(" ", "cafe", "view"), BadInput, "blank"),
    ]
    outcome = pers.add_events([*(event for event, _, _ in bad), Event("ann", "bar", "save", NOON)])
    assert [each.index for each in outcome.rejected] == list(range(len(bad))) and outcome.stored == 1
    for (event, error, words), rejected in zip(bad, outcome.rejected, strict=True):
        assert words in rejected.reason
        with pytest.raises(error, match=words):
            pers.add_events([event])
    with pytest.raises(BadInput, match="place_id"):
        pers.add_events([{"user_id": "ann", "event": "view"}])
    assert events() == [["ann", "bar", "save", "api", [NOON]]] and not pers.query("MATCH (u:User {id: 'x'}) RETURN u")
    assert pers.add_events([]).stored == 0


def test_a_file_loads_once_and_unloads_whole(pers, clicks, events, column):
    pers.add_events([Event("ann", "bar", "click", NOON)])
    before = events()
    counts = [pers.load("events", clicks).counts["events"] for _ in range(2)]
    assert [(count.read, count.stored, count.new, count.unchanged) for count in counts] == [(2, 2, 2, 0), (2, 2, 0, 2)]
    assert ["cy", "cafe", "booking", "clicks", [NOON]] in events()
    assert pers.unload("clicks") == {"reviews": 0, "tips": 0, "places": 0, "users": 1, "events": 2}
    assert events() == before and column("MATCH (u:User) RETURN u.id") == ["ann", "bo"]


def test_a_frame_with_no_times_and_an_unknown_place(pers, events):
    frame = pl.DataFrame({"user_id": "ann", "place_id": ["bar", "nowhere"]})
    summaries = [pers.load("events", frame, event="save") for _ in range(2)]
    assert [summary.counts["events"].new for summary in summaries] == [1, 0]
    assert summaries[0].rejected == 1 and "'nowhere' is not in the graph" in str(summaries[0])
    assert events() == [["ann", "bar", "save", "events", []]]
    assert read_people(pers.graph, ["ann"])[1]["ann"].events == [("bar", "save", None)]


@pytest.mark.parametrize("loaded_first", [True, False])
def test_an_erased_users_events_stay_out(pers, clicks, events, loaded_first):
    if loaded_first:
        pers.load("events", clicks)
    pers.delete_user("ann")
    pers.add_events([Event("ann", "cafe", "view", NOON)])  # a new person under the id
    for source in ("clicks", "renamed"):
        assert pers.load("events", clicks, source=source).counts["events"].skipped.total() == 1
    assert [event for event in events() if event[0] == "ann"] == [["ann", "cafe", "view", "api", [NOON]]]


def test_a_removed_places_events_stay_out(pers, clicks, events):
    pers.load("events", clicks)
    pers.delete_place("bar")
    count = pers.load("events", clicks).counts["events"]
    assert (count.stored, count.skipped.total(), count.rejected) == (1, 1, 0)
    assert [event[1] for event in events()] == ["cafe"]


def test_an_erasure_holds_under_a_new_prefix(pers, clicks, export, events):
    pers.delete_user("ann")
    pers.unload("club")
    rows = [("r1", "ann", "cafe", 5, "2024-01-01", "Fine"), ("r2", "bo", "bar", 4, "2024-01-02", "Loud")]
    pers.load("csv", export("club.csv", *rows), prefix="x:")
    pers.load("events", clicks, prefix="x:")
    assert events() == [["x:cy", "x:cafe", "booking", "clicks", [NOON]]]


def test_an_unload_does_not_lose_others_events_unasked(pers, clicks, events, column):
    pers.load("events", clicks)
    home = pers.add_place("Home").id
    pers.add_events([Event("bo", home, "visit", NOON)])
    pers.set_preferences("ann", likes=[home, "bar"])
    with pytest.raises(Conflict, match="events of other origin, which would be lost: 2 from 'clicks'"):
        pers.unload("club")
    assert pers.unload("club", with_attached=True)["events"] == 2
    assert events() == [["bo", home, "visit", "api", [NOON]]]
    assert column("MATCH (u:User) RETURN [u.id, u.source]") == [["ann", "api"], ["bo", "api"], ["cy", "clicks"]]
    assert column("MATCH (:User)-[:LIKES]->(p) RETURN p.id") == [home]


def test_an_undone_dismissal_stays_undone_until_the_next(pers):
    def dismissed():
        return [place for place, _, _ in read_people(pers.graph, ["ann"])[1]["ann"].events]

    for when, counts in [(NOON, True), (NOON, False), (NOON - 1, False), (NOON + 1, True), (None, True), (None, True)]:
        pers.add_events([Event("ann", "bar", "dismissal", when)])
        assert dismissed() == (["bar"] if counts else [])
        pers.set_interest("ann", "bar", True)
        assert dismissed() == []


def test_a_request_reads_only_the_latest_views_but_every_dismissal(pers):
    places = [f"p{number}" for number in range(MOST_OF_FLOODS + 20)]
    pers.load("csv", pl.DataFrame({"place_id": places, "stars": 3}))
    views = [Event("ann", place, "view", NOON + number) for number, place in enumerate(places)]
    pers.add_events([*views, Event("ann", "bar", "dismissal", "2001-01-01")])
    read = {place for place, _, _ in read_people(pers.graph, ["ann"])[1]["ann"].events}
    assert read == {"bar", *places[20:]}


def test_a_build_reads_a_row_for_each_day(pers, clicks):
    pers.load("events", clicks)
    pers.load("events", pl.DataFrame({"user": ["bo"], "place": "cafe"}), event="save")
    pers.add_events([Event("ann", "bar", "click", when) for when in (NOON, NOON + 1, NOON + DAY_MS)])
    pers.add_events([Event("al", "bar", "view", NOON)])
    assert read_events(pers.graph, ["bar", "cafe"], pl.Series(["ann", "bo"])).rows() == [
        (0, 0, EventKind.click, MAY_31),
        (0, 0, EventKind.click, MAY_31 + 1),
        (1, 1, EventKind.save, None),
        (2, 0, EventKind.view, MAY_31),
        (3, 1, EventKind.booking, MAY_31),
    ]


def test_events_do_not_wait_for_the_write_lock(pers):
    def hold(transaction):
        builds.lock(transaction)
        return pool.submit(pers.add_events, [Event("new", "cafe", "view")]).result(timeout=30)

    with ThreadPoolExecutor() as pool:
        assert pers.graph.transaction(hold).stored == 1


def test_rival_senders_store_each_event_once(pers, column):
    batch = [Event(f"u{n % 7}", ("cafe", "bar")[n % 2], "view", NOON + n) for n in range(70)]
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(pers.add_events, [batch[::-1], batch, batch[::2], batch[5:]] * 2))
    assert sum(outcome.stored for outcome in outcomes) == len(batch)
    assert column("MATCH ()-[e:INTERACTED]->() RETURN size(e.times)") == [5] * 14


@pytest.mark.slow
def test_events_and_erasures_of_one_user_never_fail_each_other(pers, column):
    done = threading.Event()

    def send(place):
        sent = 0
        while not done.is_set():
            assert pers.add_events([Event(user, place, "view", NOON + sent) for user in ("ann", "bo")]).stored == 2
            sent += 1
        return sent

    with ThreadPoolExecutor() as pool:
        senders = [pool.submit(send, place) for place in ("bar", "cafe")]
        try:
            for _ in range(40):
                with suppress(NotFound):
                    pers.delete_user("ann")
        finally:
            done.set()
    kept = column("MATCH (:User {id: 'bo'})-[e:INTERACTED]->() RETURN size(e.times)")
    assert kept == sorted(sender.result() for sender in senders)
    with suppress(NotFound):
        pers.delete_user("ann")
    assert column("MATCH (u)-[:INTERACTED]->() RETURN DISTINCT coalesce(u.id, 'a ghost')") == ["bo"]
