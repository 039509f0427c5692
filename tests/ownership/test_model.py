"""Random runs of loads, writes, events, erasures, unloads and restores, against a model of docs/ownership.md.

Two unrelated dumps use the same ids. Each may be loaded under either of two names and prefixes, one at a time, and
each has a log of events.
"""

import copy
from dataclasses import dataclass, field

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from pers_graph.errors import Conflict
from pers_graph.events import Event
from pers_graph.graph import erasure_journal, schema
from pers_graph.loading import load
from pers_graph.tables import Batch, Table

pytestmark = pytest.mark.slow

NAMINGS = {"a": [("a", ""), ("a", "x:"), ("a2", "y:")], "b": [("b", ""), ("b", "z:")]}  # source and prefix
REVIEWS = {"r1": ("u1", "p1"), "r2": ("u1", "p2"), "r3": ("u2", "p1"), "r4": (None, "p2")}
PLACES, USERS = ("p1", "p2"), ("u1", "u2")
API = "api"
TIMES = (1_700_000_000_000, 1_700_000_001_000)


@dataclass
class Fact:
    """A node. `origin` says what it really is, whatever its id: a dump and its own id there, or a write's number."""

    origin: tuple
    source: str
    values: dict
    edited: set = field(default_factory=set)


@dataclass
class Model:
    places: dict = field(default_factory=dict)
    users: dict = field(default_factory=dict)
    reviews: dict = field(default_factory=dict)
    namings: dict = field(default_factory=dict)
    events: set = field(default_factory=set)  # user, place, source and time
    likes: dict = field(default_factory=dict)  # for each user who has stated their tastes

    def drop(self, erased):
        self.places = {key: place for key, place in self.places.items() if place.origin not in erased}
        self.users = {key: user for key, user in self.users.items() if user.origin not in erased}
        self.reviews = {
            key: review
            for key, review in self.reviews.items()
            if review.origin not in erased
            and review.values["user"] in (None, *self.users)
            and review.values["place"] in self.places
        }
        self.drop_orphans()

    def drop_orphans(self):
        self.events = {event for event in self.events if event[0] in self.users and event[1] in self.places}
        self.likes = {user: places & set(self.places) for user, places in self.likes.items() if user in self.users}


def dump_rows(dump, prefix, version):
    """By kind and stored id. A later version renames and opens the places, and changes the stars of one review."""
    rows = {"places": {}, "users": {}, "reviews": {}}
    for place in PLACES:
        rows["places"][place] = {"name": f"{dump} {place} {version}", "open": version > 0}
    for user in USERS:
        rows["users"][user] = {"name": f"{dump} {user}"}
    for review, (user, place) in REVIEWS.items():
        stars = 1.0 + version * (review == "r4")
        text = f"{dump} {review}"
        rows["reviews"][review] = {
            "user": user and prefix + user,
            "place": prefix + place,
            "stars": stars,
            "text": text,
        }
    return rows


def batches(dump, version):
    for kind, rows in dump_rows(dump, "", version).items():
        frame = pl.DataFrame([{"id": key, **values} for key, values in rows.items()])
        yield Batch(Table(kind), frame.rename({"user": "user_id", "place": "place_id"}, strict=False))


class Ownership(RuleBasedStateMachine):
    def __init__(self, pers, seen):
        super().__init__()
        self.pers, self.graph, self.seen = pers, pers.graph, seen
        self.model, self.erased, self.backup, self.writes = Model(), set(), None, 0
        self.graph.query("MATCH (n) DETACH DELETE n")
        (self.graph.home / erasure_journal.NAME).unlink()
        schema.claim(self.graph)

    def pick(self, data, kind):
        return data.draw(st.sampled_from(sorted(getattr(self.model, kind))))

    @initialize(dump=st.sampled_from(sorted(NAMINGS)), data=st.data())
    def begin(self, dump, data):
        """No other rule applies to an empty graph."""
        self.load(dump, 0, data)

    @rule(dump=st.sampled_from(sorted(NAMINGS)), version=st.integers(0, 2), data=st.data())
    def load(self, dump, version, data):
        model = self.model
        source, prefix = model.namings.get(dump) or data.draw(st.sampled_from(NAMINGS[dump]))
        if (dump, "r4") in self.erased and source == "a2":
            return  # Under another name only content tells, and this review's content varies.
        if any(user.origin[0] == dump and key != prefix + user.origin[1] for key, user in model.users.items()):
            return  # A user who outlasted an unload would be stored under two ids, and an erasure takes only one.
        kept = []
        for kind, rows in dump_rows(dump, prefix, version).items():
            for key, values in rows.items():
                if not {(dump, own) for own in (key, *REVIEWS.get(key, ()))} & self.erased:
                    kept.append((getattr(model, kind), prefix + key, Fact((dump, key), source, values)))
        if any(key in stored and stored[key].source != source for stored, key, _ in kept):
            self.seen.add("refused load")
            with pytest.raises(Conflict, match="Nothing was loaded"):
                load(self.graph, source, batches(dump, version), prefix=prefix)
            return
        new = changed = 0
        for stored, key, fact in kept:
            new += key not in stored
            before = stored.setdefault(key, fact)
            values = fact.values | {name: before.values[name] for name in before.edited}
            changed += values != before.values
            before.values = values
            self.seen.update(["load over an edit"] * len(before.edited))
        model.namings[dump] = source, prefix
        counts = load(self.graph, source, batches(dump, version), prefix=prefix).counts.values()
        told = [sum(getattr(count, name) for count in counts) for name in ("new", "changed", "unchanged")]
        assert told == [new, changed, len(kept) - new - changed]
        if len(kept) < len(PLACES) + len(USERS) + len(REVIEWS):
            self.seen.add("load over an erasure")
        if any((dump, place) in self.erased for place in PLACES):
            self.seen.add("load over a removed place")

    @precondition(lambda self: self.model.places)
    @rule(user=st.sampled_from([None, *USERS, "x:u1"]), review=st.sampled_from(["r1", "r3", "w1"]), data=st.data())
    def post(self, user, review, data):
        self.writes += 1
        values = {"user": user, "place": self.pick(data, "places"), "stars": 3.0, "text": f"post {self.writes}"}
        arguments = (user, values["place"], values["text"])
        if review in self.model.reviews:
            with pytest.raises(Conflict):
                self.pers.add_review(*arguments, stars=3, review_id=review)
            return
        self.pers.add_review(*arguments, stars=3, review_id=review)
        self.model.reviews[review] = Fact(("review", self.writes), API, values)
        if user:
            self.model.users.setdefault(user, Fact(("user", self.writes), API, {"name": None}))

    @precondition(lambda self: self.model.places)
    @rule(user=st.sampled_from([*USERS, "x:u1"]), time=st.sampled_from(TIMES), states=st.booleans(), data=st.data())
    def send_event_or_state_tastes(self, user, time, states, data):
        self.writes += 1
        model, place = self.model, self.pick(data, "places")
        if states:
            self.pers.set_preferences(user, likes=[place])
            model.likes[user] = {place}
        else:
            is_new = (user, place, API, time) not in model.events
            assert self.pers.add_events([Event(user, place, "view", time)]).stored == is_new
            model.events.add((user, place, API, time))
        model.users.setdefault(user, Fact(("user", self.writes), API, {"name": None}))

    @precondition(lambda self: self.model.namings)
    @rule(data=st.data())
    def load_log(self, data):
        model, dump = self.model, self.pick(data, "namings")
        source, prefix = f"log-{dump}", model.namings[dump][1]
        users = [user for user in USERS if (dump, user) not in self.erased]
        kept = {(prefix + user, prefix + "p1", source, TIMES[0]) for user in users if prefix + "p1" in model.places}
        rows = pl.DataFrame({"user_id": USERS, "place_id": "p1", "event": "view", "time": TIMES[0]})
        count = load(self.graph, source, [Batch(Table.events, rows)], prefix=prefix).counts[Table.events]
        assert (count.new, count.unchanged) == (len(kept - model.events), len(kept & model.events))
        assert not count.rejected
        model.events |= kept
        if len(users) < len(USERS):
            self.seen.add("events over an erasure")

    @precondition(lambda self: any(event[2] != API for event in self.model.events))
    @rule(data=st.data())
    def unload_log(self, data):
        source = data.draw(st.sampled_from(sorted({event[2] for event in self.model.events} - {API})))
        going = {event for event in self.model.events if event[2] == source}
        assert self.pers.unload(source)["events"] == len(going)
        self.model.events -= going
        self.seen.add("unload of events")

    @precondition(lambda self: self.model.places)
    @rule(facts=st.sampled_from([{"open": False}, {"open": True}, {"name": "Edited"}]), data=st.data())
    def edit(self, facts, data):
        place = self.pick(data, "places")
        self.pers.edit_place(place, **facts)
        self.model.places[place].values |= facts
        self.model.places[place].edited |= set(facts)

    @precondition(lambda self: len(self.model.places) > 1)
    @rule(data=st.data())
    def remove_place(self, data):
        key = self.pick(data, "places")
        place = self.model.places[key]
        lasting = {(place.origin[0], review) for review in ("r1", "r2", "r3")}
        if not any(each.values["place"] == key and each.origin in lasting for each in self.model.reviews.values()):
            return  # Under another name only its reviews tell, and it has none that every version shares.
        self.pers.delete_place(key)
        self.erased.add(place.origin)
        self.model.drop(self.erased)

    @precondition(lambda self: self.model.users)
    @rule(data=st.data())
    def erase_user(self, data):
        user = self.pick(data, "users")
        self.pers.delete_user(user)
        written = [review for review in self.model.reviews.values() if review.values["user"] == user]
        self.erased |= {fact.origin for fact in (self.model.users[user], *written)}
        self.model.drop(self.erased)

    @precondition(lambda self: self.model.reviews)
    @rule(data=st.data())
    def erase_review(self, data):
        review = self.pick(data, "reviews")
        self.pers.delete_review(review)
        self.erased.add(self.model.reviews[review].origin)
        self.model.drop(self.erased)

    @precondition(lambda self: self.model.namings)
    @rule(with_attached=st.booleans(), data=st.data())
    def unload(self, with_attached, data):
        model, dump = self.model, self.pick(data, "namings")
        source, _ = model.namings[dump]
        places = {key for key, place in model.places.items() if place.source == source}
        going = {key for key, review in model.reviews.items() if review.values["place"] in places}
        has_events = any(event[1] in places for event in model.events)
        if has_events or any(model.reviews[key].source != source for key in going):
            self.seen.add("refused unload")
            with pytest.raises(Conflict, match="--with-attached"):
                self.pers.unload(source)
            if not with_attached:
                return
        assert self.pers.unload(source, with_attached=with_attached)["reviews"] == len(going)
        del model.namings[dump]
        model.places = {key: place for key, place in model.places.items() if key not in places}
        model.reviews = {key: review for key, review in model.reviews.items() if key not in going}
        model.drop_orphans()
        authors = {review.values["user"] for review in model.reviews.values()}
        authors |= {event[0] for event in model.events} | set(model.likes)
        for key, user in list(model.users.items()):
            if user.source == source and key in authors:
                user.source, user.values = API, {"name": None}
            elif user.source == source:
                del model.users[key]

    @precondition(lambda self: self.model.places)
    @rule()
    def back_up(self):
        """Copying every node and edge stands in for a dump, which would restart the server."""
        nodes = self.graph.query("MATCH (n) RETURN elementId(n) AS key, labels(n) AS labels, properties(n) AS facts")
        edges = self.graph.query(
            "MATCH (a)-[e]->(b) RETURN elementId(a) AS a, type(e) AS type, elementId(b) AS b, properties(e) AS facts"
        )
        self.backup = nodes, edges, copy.deepcopy(self.model)

    @precondition(lambda self: self.backup)
    @rule()
    def restore(self):
        nodes, edges, model = self.backup
        self.graph.query("MATCH (n) DETACH DELETE n")
        self.graph.query("UNWIND $all AS x CREATE (n:$(x.labels)) SET n = x.facts, n.copy = x.key", all=nodes)
        self.graph.query(
            "UNWIND $all AS x MATCH (a {copy: x.a}), (b {copy: x.b}) CREATE (a)-[e:$(x.type)]->(b) SET e = x.facts",
            all=edges,
        )
        self.graph.query("MATCH (n) REMOVE n.copy")
        schema.claim(self.graph)
        self.model = copy.deepcopy(model)
        self.model.drop(self.erased)
        if self.model != model:
            self.seen.add("restore over an erasure")
        if self.model.places != model.places:
            self.seen.add("restore over a removed place")

    @invariant()
    def the_graph_is_the_model(self):
        (stored,) = self.graph.query(
            "RETURN COLLECT { MATCH (p:Place) RETURN [p.id, p.source, p {.name, .open}] } AS places, "
            "COLLECT { MATCH (u:User) RETURN [u.id, u.source, u {.name}] } AS users, "
            "COLLECT { MATCH (r:Review) RETURN [r.id, r.source, r {.stars, .text, "
            "user: [(u)-[:WROTE]->(r) | u.id][0], place: [(r)-[:REVIEWS]->(p) | p.id][0]}] } AS reviews"
        )
        for kind, rows in stored.items():
            assert sorted(rows) == sorted([key, f.source, f.values] for key, f in getattr(self.model, kind).items())

    @invariant()
    def a_search_finds_what_is_there_now(self):
        found = {place.place_id: place.name for place in self.pers.search()}
        assert found == {key: place.values["name"] for key, place in self.model.places.items() if place.values["open"]}
        renamed = {key for key, place in self.model.places.items() if place.values["name"] == "Edited"}
        assert {place.place_id for place in self.pers.search("edited", closed=True)} == renamed

    @invariant()
    def so_are_its_events_and_tastes(self):
        (stored,) = self.graph.query(
            "RETURN COLLECT { MATCH (u)-[e:INTERACTED]->(p) UNWIND e.times AS t RETURN [u.id, p.id, e.source, t] } "
            "AS events, COLLECT { MATCH (u)-[:LIKES]->(p) RETURN [u.id, p.id] } AS likes"
        )
        assert sorted(map(tuple, stored["events"])) == sorted(self.model.events)
        assert sorted(stored["likes"]) == sorted([user, p] for user, places in self.model.likes.items() for p in places)


def test_the_graph_follows_the_model(pers):
    seen = set()
    chosen = settings(
        max_examples=20,
        stateful_step_count=60,  # Long runs meet the rarer cases, which take five or six steps in order.
        deadline=None,
        database=None,
        phases=[Phase.generate],  # Shrinking would take minutes on a real server.
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(2)(lambda: Ownership(pers, seen)), settings=chosen)
    assert seen == {
        "refused load",
        "refused unload",
        "load over an edit",
        "load over an erasure",
        "restore over an erasure",
        "load over a removed place",
        "restore over a removed place",
        "events over an erasure",
        "unload of events",
    }
