"""Lists for users, strangers, groups and clusters, and places like a given one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from msgspec.structs import astuple

from pers_graph.bulk import seldom_collecting
from pers_graph.errors import BadInput
from pers_graph.explain.reasons import Tastes, stated_tastes
from pers_graph.graph.people import read_cards, read_people, read_stored, tastes_by_aspect
from pers_graph.ranking.data import History
from pers_graph.results import Recommendations, Taste
from pers_graph.service import stored
from pers_graph.service.ask import Ask
from pers_graph.service.base import Service, consistent, unknown
from pers_graph.service.lists import Lister, Subject, require_aspects
from pers_graph.service.model import Model

USERS_A_BATCH = 1000
LARGEST_GROUP = 200


class Recommending(Service):
    """Each method's `options` are the fields of `Ask`."""

    @consistent
    def recommend(self, /, user_id: str, **options: Any) -> Recommendations:
        ask = Ask(**options)
        return (ask.within_stored_list and self._stored(user_id, ask)) or self._live([user_id], ask)[0]

    def recommend_many(self, user_ids: Iterable[str], **options: Any) -> Iterator[Recommendations]:
        """A list for each user, in order, made in batches."""
        ask, remaining = Ask(**options), iter(user_ids)
        while batch := list(islice(remaining, USERS_A_BATCH)):
            with seldom_collecting():
                answers = self._live(batch, ask)
            yield from answers

    @consistent
    def recommend_new(self, /, likes: Sequence[str] = (), cares: Sequence[str] = (), **options: Any) -> Recommendations:
        """For someone unknown, from any of: places they like, aspects they care about, and `lat` and `lon`."""
        ask, model = Ask(**options), self.models.served(self.graph)
        require_aspects(model, cares)
        self._require_places(model, likes)
        places = model.numbers(likes)
        history = History(places, np.full(len(places), 5.0), np.full(len(places), float(model.ranker.now)), cares=cares)
        return Lister(self.graph, model, ask).lists([Subject(None, history, stated_tastes(cares))])[0]

    @consistent
    def recommend_group(self, /, user_ids: Sequence[str], **options: Any) -> Recommendations:
        """One list for people who go together."""
        if not 1 <= len(user_ids) <= LARGEST_GROUP:
            raise BadInput(f"A group has from 1 to {LARGEST_GROUP} users.")
        return self._group(user_ids, Ask(**options))

    @consistent
    def recommend_cluster(self, /, cluster_id: str, **options: Any) -> Recommendations:
        """One list for a cluster's most typical users, with reasons from its aspects."""
        ask = Ask(**options)
        for aspects, members in self.graph.read("serve/cluster_members", id=cluster_id, limit=LARGEST_GROUP):
            if members:
                return self._group(members, ask, stated_tastes(aspects))
            return self.recommend_new(cares=aspects, **options)
        raise unknown("cluster", cluster_id)

    @consistent
    def similar(self, /, place_id: str, **options: Any) -> Recommendations:
        ask, model = Ask(**options), self.models.served(self.graph)
        self._require_places(model, [place_id])
        lister = Lister(self.graph, model, ask)
        if (place := model.place_numbers.get(place_id)) is None:  # It came after the build.
            return lister.explain([Subject()], [[]])[0]
        return lister.lists([Subject()], lambda _, filters, n: [model.ranker.similar(place, filters, n)])[0]

    def _stored(self, user_id: str, ask: Ask) -> Recommendations | None:
        found = read_stored(self.graph, user_id, ask.explain)
        if found is None:
            return None
        build, tastes, entries = found
        if not all(entry.card.open for entry in entries):
            return None
        model, shown = self.models.of(self.graph, build), entries[ask.window]
        groupings = stored.to_groupings(shown, ask.explain, model.norms.linking) if len(shown) == len(entries) else None
        return Lister(self.graph, model, ask).explain(
            [Subject(user_id, tastes=tastes_by_aspect(tastes))],
            [stored.to_entries(shown)],
            None if groupings is None else [groupings],
        )[0]

    @consistent
    def _live(self, user_ids: Sequence[str], ask: Ask) -> list[Recommendations]:
        model, subjects = self._subjects(user_ids)
        return Lister(self.graph, model, ask).lists(subjects)

    def _group(self, user_ids: Sequence[str], ask: Ask, tastes: Tastes | None = None) -> Recommendations:
        model, members = self._subjects(list(dict.fromkeys(user_ids)))
        histories = [member.history for member in members]
        not_interested = tuple(place for member in members for place in member.not_interested)
        everyone = Subject(tastes=tastes or _pooled_tastes(members), not_interested=not_interested)
        lister = Lister(self.graph, model, ask)
        return lister.lists([everyone], lambda _, filters, n: [model.ranker.rank_group(histories, filters, n)])[0]

    def _subjects(self, user_ids: Sequence[str]) -> tuple[Model, list[Subject]]:
        build, people = read_people(self.graph, user_ids)
        model = self.models.of(self.graph, build)
        if missing := [user for user in user_ids if user not in people]:
            raise unknown("user", missing[0])
        return model, [Subject.of(people[user], model) for user in user_ids]

    def _require_places(self, model: Model, place_ids: Sequence[str]) -> None:
        newer = [place for place in place_ids if place not in model.place_numbers]
        if newer and (missing := sorted(set(newer) - set(read_cards(self.graph, model.id, newer)))):
            raise unknown("place", missing[0])


def _pooled_tastes(members: Sequence[Subject]) -> Tastes:
    pooled = {}
    for aspect in {aspect for member in members for aspect in member.tastes}:
        own = [member.tastes.get(aspect, Taste(aspect, 0, 0, 0, 1)) for member in members]
        mentions, praise, weight, lift = map(sum, zip(*(astuple(taste)[1:] for taste in own), strict=True))
        pooled[aspect] = Taste(aspect, mentions, praise, weight / len(own), lift / len(own))
    return pooled
