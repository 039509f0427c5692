"""Loads and unloads on a real server."""

import json

import polars as pl
import pytest

from pers_graph import Pers
from pers_graph.errors import BadInput, Conflict, NotFound
from pers_graph.graph.erased import format_1_digest
from pers_graph.graph.lease import lease
from pers_graph.loaders.town import write_town
from pers_graph.loading import load, read_source, unload
from pers_graph.loading import offline as load_offline
from pers_graph.loading.bolt import BoltWriter
from pers_graph.tables import Batch, Table

AWKWARD = [
    'He said "no", \\"twice\\"\\',
    "\n two\r\nlines\r",
    "😀 é 日本 \ufeff\x1f",
    "'}) DETACH DELETE n //",
    '""',
    "null",
]


def batch(table, *rows):
    return Batch(Table(table), pl.DataFrame(rows))


def review(review_id="r1", user_id="u1", place_id="p1", text="Good."):
    return {"id": review_id, "user_id": user_id, "place_id": place_id, "stars": 4.0, "text": text}


def values(graph, query):
    return sorted(tuple(row.values()) for row in graph.query(query))


WRITTEN = "MATCH (u)-[:WROTE]->(r)-[:REVIEWS]->(p) RETURN r.id, u.id, p.id"
BUILT = """
MATCH (u:User)-[:WROTE]->(r:Review)-[:REVIEWS]->(p) SET r.reader = 'x', r.aspects = ['food']
CREATE (u)-[:RECOMMENDED]->(p), (p)-[:KNOWN_FOR {quote: r.text, quote_review: r.id}]->(:Aspect {name: r.id})
"""


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dump")
    write_town(folder, reviews=200, places=20, users=30)
    records = [{"review_id": f"x{n}", "business_id": "no record", "text": text} for n, text in enumerate(AWKWARD)]
    records.append(
        {"business_id": 'q"1', "name": AWKWARD[0], "categories": ["A;B", 'C,"D"'], "latitude": 1e-7, "longitude": -0.0}
    )
    records += [
        {"business_id": "bare", "name": "Bare", "categories": []},
        {"user_id": "-u", "name": "1", "friends": "u1"},
    ]
    (folder / "odd.json").write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


@pytest.mark.slow
def test_the_importer_and_bolt_give_the_same_graph(graph, snapshot, dump, monkeypatch):
    empty = snapshot()
    monkeypatch.setattr(load_offline, "WORTH_A_RESTART", 0)
    assert load(graph, *read_source("yelp", dump)).offline
    imported = snapshot()
    texts = values(graph, "MATCH (r:Review)-->(:Place {id: 'no record'}) RETURN r.id, r.text")
    assert [text for _, text in texts] == AWKWARD
    assert ("pers_review_id",) in values(graph, "SHOW CONSTRAINTS YIELD name")

    assert not load(graph, *read_source("yelp", dump)).offline
    assert snapshot() == imported
    assert unload(graph, "yelp") == {"reviews": 206, "tips": 20, "places": 23, "users": 31}
    assert snapshot() == empty

    monkeypatch.undo()
    assert not load(graph, *read_source("yelp", dump)).offline
    assert snapshot() == imported


@pytest.mark.slow
def test_the_importer_keeps_a_write_that_follows_its_last_check(graph, monkeypatch):
    checks, check = [], load_offline._holds_nothing

    def check_then_write(graph):
        checks.append(check(graph))
        if len(checks) == 2:
            graph.query("CREATE (:Latecomer)")
        return checks[-1]

    monkeypatch.setattr(load_offline, "WORTH_A_RESTART", 0)
    monkeypatch.setattr(load_offline, "_holds_nothing", check_then_write)
    assert not load(graph, "a", [batch("reviews", review())]).offline
    assert checks == [True, True]
    assert values(graph, "MATCH (n:Latecomer|Review) RETURN count(n)") == [(2,)]


@pytest.mark.slow
def test_a_load_cut_short_is_finished_by_the_next(graph, snapshot, dump, monkeypatch):
    load(graph, *read_source("yelp", dump))
    whole = snapshot()
    unload(graph, "yelp")
    run, steps = BoltWriter._run, iter(range(4))

    def run_then_die(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        run(*arguments)

    monkeypatch.setattr("pers_graph.loading.bolt.TRANSACTION_ROWS", 100)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(BoltWriter, "_run", run_then_die)
        load(graph, *read_source("yelp", dump))
    assert values(graph, "MATCH (r:Review) RETURN count(r)") == [(200,)]
    load(graph, *read_source("yelp", dump))
    assert snapshot() == whole


def test_a_later_load_updates_what_changed_and_drops_what_followed_from_it(graph):
    first = [review(f"r{n}", f"u{n}") for n in (1, 2, 3, 4)]
    load(
        graph, "a", [batch("reviews", *first), batch("places", {"id": "p1", "city": "Marl", "categories": ["A", "B"]})]
    )
    graph.query(BUILT)
    later = [first[0], first[1] | {"text": "Bad."}, first[2] | {"user_id": "u5", "place_id": "p2"}, review("r5", "u4")]
    load(
        graph, "a", [batch("reviews", *later), batch("places", {"id": "p1", "name": "Quill", "categories": ["B", "C"]})]
    )

    assert values(graph, WRITTEN) == [
        ("r1", "u1", "p1"),
        ("r2", "u2", "p1"),
        ("r3", "u5", "p2"),
        ("r4", "u4", "p1"),
        ("r5", "u4", "p1"),
    ]
    assert values(graph, "MATCH (r:Review) WHERE r.reader IS NULL RETURN r.id, r.text") == [
        ("r2", "Bad."),
        ("r5", "Good."),
    ]
    assert values(graph, "MATCH (u)-[:RECOMMENDED]->() RETURN u.id") == [("u1",)]
    assert values(graph, "MATCH ()-[k:KNOWN_FOR]->(a) WHERE k.quote IS NOT NULL RETURN a.name") == [("r1",), ("r4",)]
    assert values(graph, "MATCH (p)-[:IN_CATEGORY]->(c) RETURN p.name, p.city, c.name") == [
        ("Quill", "Marl", "B"),
        ("Quill", "Marl", "C"),
    ]


@pytest.mark.slow
def test_ids_of_two_sources_meet_only_on_request(graph, snapshot):
    load(graph, "a", [batch("reviews", review()), batch("places", {"id": "p1", "name": "Quill"})])
    before = snapshot()
    mine = [batch("reviews", review(text="Mine.")), batch("places", {"id": "p1", "name": "Other"})]
    with pytest.raises(Conflict, match=r"places.*'p1'.*--prefix.*--attach"):
        load(graph, "b", mine)
    with pytest.raises(Conflict, match=r"reviews.*'r1'"):
        load(graph, "b", mine, attach=True)
    assert snapshot() == before

    load(graph, "b", mine, prefix="b:")
    load(graph, "c", mine, prefix="c:", attach=True)
    assert values(graph, WRITTEN) == [("b:r1", "b:u1", "b:p1"), ("c:r1", "c:u1", "p1"), ("r1", "u1", "p1")]
    with pytest.raises(Conflict, match=r"1 from 'c'.*pers unload a --with-attached"):
        unload(graph, "a")
    unload(graph, "b")
    unload(graph, "c")
    assert snapshot() == before


def test_unload_keeps_what_others_need_and_no_quote_of_its_own(graph):
    load(graph, "a", [batch("reviews", review())])
    load(graph, "b", [batch("reviews", review("r2", "u1", "p1"), review("r3", "u2", "p1"))], attach=True)
    load(graph, "c", [batch("reviews", review("r4", "u2", "p4"))], attach=True)
    graph.query(BUILT)
    assert unload(graph, "b") == {"reviews": 2, "tips": 0, "places": 0, "users": 0}
    assert values(graph, "MATCH (u:User) RETURN u.id, u.source") == [("u1", "a"), ("u2", "c")]
    assert values(graph, "MATCH ()-[k:KNOWN_FOR]->(a) WHERE k.quote IS NOT NULL RETURN a.name") == [("r1",), ("r4",)]
    assert values(graph, "MATCH ()-[e:RECOMMENDED]->() RETURN count(e)") == [(0,)]
    with pytest.raises(NotFound, match="It holds: a, c"):
        unload(graph, "b")


def test_erasures_of_format_1_hold_for_every_source(graph, monkeypatch):
    monkeypatch.setattr(load_offline, "WORTH_A_RESTART", 0)
    keys = [format_1_digest("user", "u1"), format_1_digest("review", "r2")]
    graph.query("UNWIND $keys AS key CREATE (:Erased {key: key})", keys=keys)
    batches = [
        batch("users", {"id": "u1", "name": "Ada"}, {"id": "u2", "name": "Bram"}),
        batch("reviews", review(), review("r2", "u2"), review("r3", "u2")),
        batch("tips", {"user_id": "u1", "place_id": "p1", "text": "Go."}),
        batch("friendships", {"user_id": "u2", "friend_id": "u1"}),
    ]
    counts = load(graph, "a", batches).counts
    assert values(graph, "MATCH (n:User|Review|Tip) RETURN n.id") == [("r3",), ("u2",)]
    outcome = [
        (counts[name].stored, counts[name].skipped.total()) for name in ("users", "reviews", "tips", "friendships")
    ]
    assert outcome == [(1, 1), (1, 2), (0, 1), (0, 1)]


def test_a_load_is_refused_during_another_job_or_under_the_apis_name(graph):
    with lease(graph, "build"), pytest.raises(Conflict, match="already running"):
        load(graph, "a", [batch("reviews", review())])
    with pytest.raises(BadInput, match="cannot be named"):
        load(graph, "api", [batch("reviews", review())])


@pytest.mark.slow
def test_the_command_tells_of_rejected_rows(graph, scratch_home, write):
    done = scratch_home.pers("load", "csv", write("mine.csv", "place_id,stars\np1,5\np2,many\n"), check=False)
    rejects = scratch_home.settings.home / "rejects" / "mine.jsonl"
    assert (done.returncode, str(rejects) in done.stdout) == (3, True)
    assert json.loads(rejects.read_text())["line"] == 3
    assert "Removed 1 reviews" in scratch_home.pers("unload", "mine").stdout
    assert not rejects.exists()


PARTS = {
    "users": [{"user_id": "u1", "name": "A", "friends": "u2, u3, u4, ghost"}, {"user_id": "u4", "friends": "u1"}],
    "reviews": [{"review_id": "r1", "user_id": "u2", "business_id": "p1", "stars": 4}],
    "tips": [{"user_id": "u3", "business_id": "p1", "text": "Go early."}],
}
FRIENDS = "MATCH (a:User)-[:FRIEND_OF]-(b) WHERE a.id < b.id RETURN a.id, b.id"
AWAITED = "MATCH (u:User) UNWIND u.awaited_friends AS friend RETURN u.id, friend"


@pytest.mark.parametrize(
    "order",
    ["users+reviews+tips", "users reviews tips", "reviews users tips", "tips reviews users", "users+tips reviews"],
)
def test_the_order_of_yelps_files_does_not_change_the_friendships(order, graph, write):
    for parts in order.split():
        paths = [write(f"{part}.json", PARTS[part]) for part in parts.split("+")]
        counts = load(graph, *read_source("yelp", paths)).counts["friendships"]
        assert counts.read == counts.stored + counts.skipped.total()
    assert values(graph, FRIENDS) == [("u1", "u2"), ("u1", "u3"), ("u1", "u4")]
    assert values(graph, AWAITED) == ([] if order == "users+reviews+tips" else [("u1", "ghost")])


def test_an_erased_user_is_not_awaited(scratch_home, graph, write):
    load(graph, *read_source("yelp", write("reviews.json", PARTS["reviews"])))
    with Pers(scratch_home.settings) as pers:
        pers.delete_user("u2")
    load(graph, *read_source("yelp", write("users.json", PARTS["users"])))
    assert values(graph, AWAITED) == [("u1", "ghost"), ("u1", "u3")]
