"""Updates: what they take in, that they equal a full build, and that they are whole or nothing."""

import csv
import datetime as dt
import random
from functools import partial

import numpy as np
import polars as pl
import pytest

from pers_graph.aspects.profiles import Profiler
from pers_graph.build import pipeline, profiling, staying_current, update
from pers_graph.build.corpus_copy import CorpusCopy
from pers_graph.build.next_version import NextVersion
from pers_graph.edits import edges, editor, refresh
from pers_graph.graph import changes, opinions
from pers_graph.graph.corpus_file import CorpusFile, keys_of
from pers_graph.graph.deferred import Deferred
from pers_graph.recommend.reads import read_stored
from tests.building.stages import At

pytestmark = pytest.mark.slow

USERS = [f"u{number}" for number in range(1, 13)]
COLUMNS = ("review_id", "user_id", "place_id", "stars", "date", "text")
PRAISE = "The service was wonderful and the staff were so friendly."
DERIVED = """
MATCH (from)-[edge:KNOWN_FOR|PRAISED_FOR|FAULTED_FOR|QUOTES|CARES_ABOUT|IN_CLUSTER]->(to)
RETURN [type(edge), from.id, coalesce(to.name, to.text, to.id), coalesce(edge.subject, '')] AS key,
  properties(edge) AS facts
UNION ALL
MATCH (place:Place) RETURN ['stars', place.id] AS key, {stars: place.review_stars} AS facts
"""


class Killed(BaseException):
    """Nothing in PERS catches it, so it leaves what a kill would."""


@pytest.fixture
def pers(spare_town):
    spare_town.service.update()
    return spare_town.service


@pytest.fixture
def load(pers, tmp_path):
    def load(*rows):
        with (tmp_path / "more.csv").open("w", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])
        pers.load("csv", tmp_path / "more.csv", source="more", attach=True)

    return load


def column(pers, query, **parameters):
    return sorted(value for row in pers.query(query, **parameters) for value in row.values())


def last_day(pers):
    return dt.date.fromisoformat(column(pers, "MATCH (r:Review {source: 'yelp'}) RETURN toString(max(r.date))")[0])


def derived(pers):
    return {
        tuple(row["key"]): {name: value for name, value in row["facts"].items() if name not in ("build", "revised")}
        for row in pers.query(DERIVED)
    }


def corpus_rows(pers):
    model = pers.models.served(pers.graph)
    rows = CorpusFile(model.folder, len(model.priors.names)).read(model.updates).drop("at", "update")
    rows = rows.with_columns(pl.col("established") & (pl.col("kind") == -1))  # Only that of a review is used.
    return rows.sort(rows.columns)


def served(pers):
    return [pers.recommend(user, n=20) for user in USERS], pers.place("p1"), pers.user("u1")


def update_with(pers, actions):
    return staying_current.update_or_build(pers.settings, pers.graph, At(actions))


def test_a_loaded_review_reaches_reasons_and_trends_and_other_edges_stay(pers, load):
    def praise():
        return next(each.positive for each in pers.place("p1").aspects if each.aspect == "service")

    untouched = "MATCH (p:Place)-[e]->() WHERE e.build IS NOT NULL AND p.id <> 'p1' RETURN elementId(e)"
    before, others, score = praise(), column(pers, untouched), pers.explain("u2", "p1").score
    load(*((f"fan{n}", f"fan{n}", "p1", 5, last_day(pers), PRAISE) for n in range(20)))
    assert praise() == before and pers.freshness().pending_changes == 21
    summary = pers.update()
    assert (summary.reviews, summary.places, summary.users, summary.full_build) == (20, 1, 20, None)
    assert praise() == before + 20 and pers.explain("u2", "p1").score > score
    assert pers.recommend("u2").build == summary.build and column(pers, untouched) == others
    assert pers.freshness().pending_changes == 0 and pers.update().build == summary.build


def test_new_and_reopened_places_are_recommended_also_with_no_review(pers):
    def offered(place_id):
        return [item.place_id for item in pers.recommend_new(among=[place_id]).items] == [place_id]

    near = pers.place("p1")
    new = pers.add_place("Kettle & Crumb", lat=near.lat, lon=near.lon, city=near.city, categories=near.categories).id
    pers.set_open("p2", False)
    assert not offered(new)
    assert pers.update().new_places == 1
    assert offered(new) and new in [item.place_id for item in pers.recommend("u1", n=200).items]
    pers.set_open("p2", True)
    pers.update()
    assert offered("p2")


@pytest.mark.parametrize("step", ["_refresh_models", "_revise_users", "_switch", "unmark"])
def test_a_killed_update_is_all_or_nothing_and_the_next_finishes_it(pers, load, monkeypatch, step):
    def die_after(function, *arguments):
        if step != "unmark":
            function(*arguments)
        raise Killed

    load((f"killed{step}", "u1", "p1", 1, last_day(pers), "The waiter was rude and ignored us. The soup was cold."))
    before, rows = served(pers), corpus_rows(pers).height
    owner = changes if step == "unmark" else update._Update
    with monkeypatch.context() as patched, pytest.raises(Killed):
        function = getattr(owner, step)
        patched.setattr(owner, step, lambda *arguments: die_after(function, *arguments))
        pers.update()
    after_kill = served(pers)
    assert pers.update().full_build is None
    after = served(pers)
    assert after[1:] != before[1:] and corpus_rows(pers).height == rows + 1
    assert after_kill[1:] == after[1:] if step == "unmark" else after_kill == before


def test_writes_during_an_update_are_not_undone_and_the_erased_leave_no_row(pers, load):
    quoted = "MATCH (:Place {id: 'p3'})-[:QUOTES]->()<-[:WROTE]-(user) WHERE NOT user.id IN $kept RETURN user.id"
    author = column(pers, quoted, kept=USERS)[0]
    load(("meanwhile", author, "p3", 5, last_day(pers), PRAISE))
    written = column(pers, "MATCH (:User {id: $id})-[:WROTE]->(review) RETURN review.id", id=author)
    seen = []

    def write():
        pers.add_review("latecomer", "p3", "The waiter was rude and ignored us.", stars=1)
        seen.append({each.aspect: (each.positive, each.negative) for each in pers.place("p3").aspects})

    update_with(pers, {"Trends": partial(pers.delete_user, author), "Switching": write})
    assert {each.aspect: (each.positive, each.negative) for each in pers.place("p3").aspects} == seen[0]
    assert not column(pers, "MATCH ()-[claim]->() WHERE claim.quote_review IN $ids RETURN claim.quote", ids=written)
    assert keys_of("user", pl.Series([author])).item() not in corpus_rows(pers)["user"]
    assert pers.update().reviews == 1


def test_all_pages_come_from_one_ranking_since_no_stale_list_is_served(pers, load):
    def pages():
        whole = pers.recommend(user, n=20).items
        paged = pers.recommend(user).items + pers.recommend(user, offset=10).items
        return [[(item.place_id, item.score) for item in items] for items in (whole, paged)]

    user, friend = pers.query("MATCH (u:User {id: 'u5'})-[:FRIEND_OF]-(f) RETURN u.id, min(f.id)")[0].values()
    place = pers.recommend(user, n=12).items[-1].place_id
    for change in (
        partial(pers.add_review, friend, place, stars=5),
        pers.update,
        partial(load, ("of a friend", friend, "p7", 5, last_day(pers), PRAISE)),
        partial(pers.set_open, place, False),
        partial(pers.set_open, place, True),
    ):
        pers.store_lists([user, user])
        assert read_stored(pers.graph, user, "core") and pages()[0] == pages()[1]
        change()
        assert read_stored(pers.graph, user, "core") is None and pages()[0] == pages()[1]


def test_a_write_at_a_busy_place_reads_none_of_its_reviews_under_the_lock(pers, monkeypatch):
    def counts():
        aspects = pers.place("p4").aspects
        return {
            each.aspect: (each.positive, each.negative, [(y.year, y.positive) for y in each.years]) for each in aspects
        }

    def read_opinions(runner, of, *arguments):
        readers.append((of, type(runner)))
        return opinions.read_opinions(runner, of, *arguments)

    before, readers = counts(), []
    monkeypatch.setattr(editor, "MOST_TEXTS_LOCKED", 3)
    monkeypatch.setattr(refresh, "read_opinions", read_opinions)
    assert pers.add_review("passer-by", "p4", PRAISE, stars=5, date=last_day(pers)).aspects["service"] > 0
    counted = counts()
    assert counted["service"][0] == before["service"][0] + 1 and "places" not in dict(readers)
    assert pers.add_review("passer-by", "p4", PRAISE, stars=4, date=last_day(pers)).aspects["service"] > 0
    assert counts() == counted
    pers.delete_user("passer-by")
    assert counts() == before and {kind for of, kind in readers if of == "places"} == {Deferred}


def random_change(pers, load, rng, number):
    users, places = (column(pers, f"MATCH (n:{label}) RETURN n.id") for label in ("User", "Place"))
    reviews = column(pers, "MATCH (r:Review) RETURN r.id")

    def review():
        (text,) = column(pers, "MATCH (r:Review {id: $id}) RETURN coalesce(r.text, '')", id=rng.choice(reviews))
        day = last_day(pers) - dt.timedelta(rng.choice([0, 3, 900]))
        return rng.choice([*rng.sample(users, 3), f"new{number % 3}"]), rng.choice(places), rng.randint(1, 5), day, text

    def post():
        user, place, stars, day, text = review()
        pers.add_review(user, place, text, stars=stars, date=day)

    def open_a_place():
        new = pers.add_place(f"New place {number}", categories=["Cafes"]).id
        load(*((f"opening{number}-{n}", user, new, *rest) for n in range(6) for user, _, *rest in [review()]))

    quoted = column(pers, "MATCH ()-[:QUOTES]->(review) RETURN review.id")
    kinds = [
        post,
        open_a_place,
        lambda: load(*((f"loaded{n}", *review()) for n in range(number, number + 12))),  # Some replace earlier ones.
        lambda: pers.delete_review(rng.choice(quoted)),
        lambda: pers.block_quote(rng.choice(quoted)),
        lambda: pers.delete_user(rng.choice([user for user in users if user not in USERS])),
        lambda: pers.add_events([{"user_id": rng.choice(users), "place_id": rng.choice(places), "event": "save"}]),
        lambda: pers.edit_place(rng.choice(places), name=f"Renamed {number}", stars=2.0),
        lambda: pers.delete_place(rng.choice(places[20:])),
    ]
    kinds[number % len(kinds)]()


def test_any_run_of_updates_equals_a_full_build_with_the_same_models(pers, load, monkeypatch):
    monkeypatch.setattr(update, "check_models", lambda *_: None)
    monkeypatch.setattr(update, "retraining_due", lambda *_: None)
    rng = random.Random(0)
    for count, number in enumerate(rng.sample(range(27), 27), 1):
        random_change(pers, load, rng, number)
        if count == 20:  # From here on, an update takes several steps and transactions.
            for name in ("PLACES_A_STEP", "USERS_A_STEP", "PLACES_A_TRANSACTION"):
                monkeypatch.setattr(update, name, 15)
        if rng.random() < 0.2 or count == 27:
            assert pers.update().full_build is None
    assert_equals_a_full_build(pers, monkeypatch)


def assert_equals_a_full_build(pers, monkeypatch):
    last, updated, rows = pers.models.served(pers.graph), derived(pers), corpus_rows(pers)
    places, ranker = NextVersion(pers.graph, last).places, last.ranker
    visits = CorpusCopy(last, last.place_ids).ranking_corpus(places, ranker.state.faulted).visits

    profiler, lexicon = last.profiler, last.quote_lexicon
    monkeypatch.setattr(pipeline, "read_places", lambda _: places)
    monkeypatch.setattr(Profiler, "fit", lambda _, mentions, *__: (profiler, profiler.profile(mentions, mentions)))
    monkeypatch.setattr(profiling, "fit_lexicon", lambda *_: lexicon)
    monkeypatch.setattr(edges, "write_main_categories", lambda *_: None)  # The kept models lack the new places.
    monkeypatch.setattr(pipeline, "_regular_users", lambda *_: [])
    monkeypatch.setattr(pipeline, "_train_ranker", partial(keep_ranker, ranker, visits))
    assert pers.build().analysed == 0
    built = derived(pers)
    both = {key: (updated.get(key), built.get(key)) for key in updated | built}
    assert not {key: pair for key, pair in both.items() if pair[0] != pair[1]}
    assert rows.equals(corpus_rows(pers))
    assert np.array_equal(last.standouts, pers.models.served(pers.graph).standouts)


def keep_ranker(ranker, visits, draft, corpus):
    """In place of training. The updated ranker must have been given the same reviews and faults."""
    facts = ("place", "day", "stars")
    assert visits.select(facts).sort(facts).equals(corpus.visits.select(facts).sort(facts))
    assert np.array_equal(ranker.state.faulted, corpus.faulted)
    ranker.save(draft.folder / "ranker")
    draft.seal("ranker")


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        ("MATCH (m:PERS) SET m.turnover = m.turnover + 1000", "reviews have come, gone or changed"),
        ("MATCH (m:PERS) SET m.unloads = m.unloads + 1", "A source was unloaded"),
        ("MATCH (m:PERS) SET m.building = 'killed'", "did not finish"),
        ("MATCH (b:Build), (p:Place) SET b.started = datetime() - duration('P8D'), p:PERSChanged", "8.0 days old"),
        ("MATCH (b:Build) SET b.model_format = 1", "another release"),
    ],
)
def test_an_update_says_why_a_full_build_is_due(pers, cause, reason):
    def ask(transaction):
        transaction._transaction.run(cause).consume()
        with pytest.raises(update.BuildDue, match=reason):
            update.update(pers.settings, transaction, At({}))
        raise Killed  # which rolls the cause back

    with pytest.raises(Killed):
        pers.graph.transaction(ask)


def test_the_command_runs_a_full_build_when_it_must_and_says_why(spare_town, pers):
    assert "Nothing has changed" in spare_town.pers("update").stdout
    next(pers.models.served(pers.graph).folder.glob("corpus.*")).unlink()
    pers.add_review("u1", "p9", stars=4)
    said = spare_town.pers("update").stdout
    assert "Ran a full build" in said and "is missing" in said and "." not in pers.recommend("u1").build
