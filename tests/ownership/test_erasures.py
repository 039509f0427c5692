"""What was erased stays erased, and nothing else goes with it."""

import json

import pytest

from pers_graph.graph import erasure_journal, schema
from pers_graph.loading.bolt import BoltWriter

ANN = [
    ("1", "ann", "p1", 5, "2023-03-01", "Ann liked the quince."),
    ("2", "ann", "p2", 2, "2023-03-02", "Ann waited an hour."),
]
BOB = ("3", "bob", "p1", 4, "2023-03-03", "Bob came for soup.")
STRANGER = ("1", "ann", "p1", 5, "2023-03-01", "Another Ann, in another town.")
TEXTS = "MATCH (r:Review|Tip) RETURN r.text"
USERS = "MATCH (u:User) RETURN u.id"


@pytest.fixture
def dump(pers, export):
    path = export("club.csv", *ANN, BOB)
    pers.load("csv", path)
    return path


@pytest.fixture
def yelp(tmp_path):
    records = [
        {"business_id": "p1", "name": "Quill"},
        {"user_id": "ann", "name": "Ann", "friends": "bob"},
        {"user_id": "bob", "name": "Bob", "friends": "ann"},
        {"review_id": "r1", "user_id": "ann", "business_id": "p1", "stars": 5, "text": "Ann liked the quince."},
        {"user_id": "ann", "business_id": "p1", "text": "Ann says go early.", "date": "2020-01-01", "likes": 0},
    ]
    (tmp_path / "yelp.json").write_text("".join(json.dumps(record) + "\n" for record in records))
    return tmp_path / "yelp.json"


@pytest.mark.parametrize("options", [{}, {"attach": True}])
def test_a_user_who_posts_again_gets_nothing_back_from_a_reload(pers, yelp, column, options):
    pers.load("yelp", yelp)
    pers.delete_user("ann")
    pers.add_review("ann", "p1", "A fresh start.", review_id="r1")
    counts = pers.load("yelp", yelp, **options).counts
    assert column(TEXTS) == ["A fresh start."]
    assert column("MATCH (u:User {id: 'ann'}) RETURN [u.name, u.source, COUNT { (u)--() }]") == [[None, "api", 1]]
    assert [counts[table].skipped.total() for table in ("users", "reviews", "tips")] == [1, 1, 1]


@pytest.mark.parametrize(("first", "second"), [("", "x:"), ("x:", ""), ("x:", "y:")])
def test_no_prefix_brings_back_a_user_even_one_who_wrote_nothing(pers, yelp, column, first, second):
    pers.load("yelp", yelp, prefix=first)
    pers.delete_user(f"{first}ann")
    pers.delete_user(f"{first}bob")
    pers.load("yelp", yelp, prefix=second)
    assert column(USERS) == column(TEXTS) == []


def test_the_same_dump_is_known_under_another_name_and_so_is_what_it_adds_later(pers, dump, export, column):
    pers.delete_user("ann")
    pers.delete_review("3")
    pers.unload("club")
    pers.load("csv", export("renamed.csv", *ANN, BOB), prefix="new:")
    pers.load("csv", export("renamed.csv", ("9", "ann", "p1", 1, "2024-01-01", "Ann, a year on.")), prefix="new:")
    assert column(TEXTS) == [] and column(USERS) == ["new:bob"]


@pytest.mark.parametrize(("name", "prefix"), [("other.csv", ""), ("other.csv", "o:"), ("elsewhere/club.csv", "o:")])
def test_unrelated_rows_with_an_erased_id_are_loaded(pers, dump, export, column, name, prefix):
    pers.delete_user("ann")
    pers.unload("club")
    pers.load("csv", export(name, STRANGER), prefix=prefix)
    assert column(TEXTS) == [STRANGER[-1]]


def test_attaching_to_an_erased_user_does_not_make_them_again(pers, dump, export, column):
    pers.delete_user("ann")
    pers.load("csv", export("more.csv", ("7", "ann", "p1", 3, "", "More from Ann.")), attach=True)
    assert column(USERS) == ["bob"]


def test_an_erased_users_review_does_not_return_without_its_author(pers, dump, export, column):
    pers.delete_user("ann")
    pers.load("csv", export("club.csv", ("1", "", *ANN[0][2:])))
    assert column(TEXTS) == [BOB[-1]]


def test_a_user_who_outlived_their_source_is_erased_from_it_too(pers, export, column):
    pers.load("csv", dump := export("club.csv", *ANN))
    pers.add_review("ann", pers.add_place("Kettle").id, "Posted.")
    pers.unload("club")
    pers.delete_user("ann")
    pers.load("csv", dump)
    assert column(USERS) == column(TEXTS) == []


def test_an_erasure_during_a_load_holds(pers, dump, export, column, monkeypatch):
    run = BoltWriter._run

    def erase_first(writer, table, *rest):
        if table == "reviews":
            pers.delete_user("ann")
            pers.add_review("ann", "p1", "A fresh start.")
        run(writer, table, *rest)

    monkeypatch.setattr(BoltWriter, "_run", erase_first)
    pers.load("csv", export("club.csv", *ANN, BOB, ("4", "ann", "p1", 1, "", "Ann once more.")))
    assert column(TEXTS) == ["A fresh start.", BOB[-1]]


def test_no_file_of_a_load_and_no_record_of_an_erasure_holds_what_was_erased(pers, export, tmp_path):
    shifted = ("4", "ann", "p1", "quince again", "", "The quince.")
    dump = export("club.csv", *ANN, shifted, ("5", "ann", "quince, cut short"), (*ANN[0][:-1], "Quince, edited."))
    assert pers.load("csv", dump, rejects=tmp_path / "mine.jsonl").rejected
    listed = pers.load("csv", dump).rejects_file
    home = pers.settings.home
    (home / "loading" / "rows of a killed load").write_text("Ann liked the quince.")
    pers.delete_user("ann")
    kept = [file.read_text() for file in (listed, tmp_path / "mine.jsonl", home / erasure_journal.NAME)]
    kept.append(str(pers.query("MATCH (n:Erased|PERS) RETURN n")))
    assert not [text for text in kept if "quince" in text.lower() or "ann" in text.lower().split('"')]
    assert not list(home.glob("loading/*"))


def test_a_graph_that_missed_an_erasure_catches_up_once(pers, graph, dump, export, column):
    journal = pers.settings.home / erasure_journal.NAME
    pers.delete_user("ann")
    noted = journal.read_bytes()
    graph.query("MATCH (n:Erased) DELETE n")
    pers.load("csv", dump)  # The graph is now as a backup from before the erasure has it.
    pers.load("csv", export("other.csv", STRANGER), prefix="o:")
    journal.write_bytes(noted + noted[:40])  # A crash cut its last line short.
    schema.claim(graph)
    assert column(TEXTS) == [STRANGER[-1], BOB[-1]]

    pers.add_review("ann", "p1", "A fresh start.")
    journal.unlink()
    for _ in range(2):
        schema.claim(graph)
    assert column(USERS) == ["ann", "bob", "o:ann"] and journal.read_bytes().split() == noted.split()
