"""Lists for users, strangers, groups and clusters, and places like a given one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import astuple

from pers_graph.bulk import seldom_collecting
from pers_graph.errors import BadInput, unknown
from pers_graph.events import Preferences
from pers_graph.explain.reasons import Tastes, stated_tastes
from pers_graph.graph.connection import Graph
from pers_graph.models import BuildModels, ModelCache
from pers_graph.ranking.history import History
from pers_graph.recommend import stored
from pers_graph.recommend.lists import STATED_STARS, Lister, Subject, require_aspects
from pers_graph.recommend.options import LARGEST_GROUP, ListOptions
from pers_graph.recommend.reads import read_evidence, read_people, read_stored, tastes_by_aspect
from pers_graph.recommend.retrying import consistent
from pers_graph.results import Recommendations, Taste

USERS_A_BATCH = 1000


class Recommender:
    def __init__(self, graph: Graph, models: ModelCache) -> None:
        self.graph, self.models = graph, models

    @consistent
    def for_user(self, user_id: str, options: ListOptions) -> Recommendations:
        return (options.within_stored_list and self._stored(user_id, options)) or self._live([user_id], options)[0]

    def for_each_user(self, user_ids: Iterable[str], options: ListOptions) -> Iterator[Recommendations]:
        remaining = iter(user_ids)
        while batch := list(islice(remaining, USERS_A_BATCH)):
            with seldom_collecting():
                answers = self._live(batch, options)
            yield from answers

    @consistent
    def for_newcomer(self, likes: Sequence[str], cares: Sequence[str], options: ListOptions) -> Recommendations:
        model = self.models.served(self.graph)
        return Lister(self.graph, model, options).lists([self._stranger(model, likes, cares)])[0]

    @consistent
    def for_group(
        self, user_ids: Sequence[str], guests: Sequence[Preferences], options: ListOptions
    ) -> Recommendations:
        if not 1 <= len(user_ids) + len(guests) <= LARGEST_GROUP:
            raise BadInput(f"A group has from 1 to {LARGEST_GROUP} users and guests.")
        return self._group(user_ids, options, guests=guests)

    @consistent
    def for_cluster(self, cluster_id: str, options: ListOptions) -> Recommendations:
        for aspects, members in self.graph.read("serve/cluster_members", id=cluster_id, limit=LARGEST_GROUP):
            if members:
                return self._group(members, options, stated_tastes(aspects))
            return self.for_newcomer((), aspects, options)
        raise unknown("cluster", cluster_id)

    @consistent
    def similar(self, place_id: str, options: ListOptions) -> Recommendations:
        model = self.models.served(self.graph)
        self._require_places(model, [place_id])
        lister = Lister(self.graph, model, options)
        if (place := model.place_numbers.get(place_id)) is None:  # It came after the build.
            return lister.explain([Subject()], [[]])[0]
        return lister.lists([Subject()], lambda _, filters, n: [model.ranker.similar(place, filters, n)])[0]

    def _stored(self, user_id: str, options: ListOptions) -> Recommendations | None:
        found = read_stored(self.graph, user_id, options.explain)
        if found is None:
            return None
        build, tastes, praised, entries = found
        if not all(entry.evidence.open for entry in entries):
            return None
        model, shown = self.models.of(self.graph, build), entries[options.window]
        groupings = (
            stored.to_groupings(shown, options.explain, model.priors.config.linking)
            if len(shown) == len(entries)
            else None
        )
        return Lister(self.graph, model, options).explain(
            [Subject(user_id, tastes=tastes_by_aspect(tastes), praised=praised)],
            [stored.to_entries(shown)],
            None if groupings is None else [groupings],
        )[0]

    @consistent
    def _live(self, user_ids: Sequence[str], options: ListOptions) -> list[Recommendations]:
        model, subjects = self.subjects(user_ids)
        return Lister(self.graph, model, options).lists(subjects)

    def _group(
        self,
        user_ids: Sequence[str],
        options: ListOptions,
        tastes: Tastes | None = None,
        guests: Sequence[Preferences] = (),
    ) -> Recommendations:
        model, members = self.subjects(list(dict.fromkeys(user_ids)))
        members += [self._stranger(model, guest.likes, guest.cares) for guest in guests]
        histories = [member.history for member in members]
        not_interested = tuple(place for member in members for place in member.not_interested)
        praised = [phrases for member in members for phrases in member.praised]
        everyone = Subject(tastes=tastes or _pooled_tastes(members), not_interested=not_interested, praised=praised)
        lister = Lister(self.graph, model, options)
        return lister.lists([everyone], lambda _, filters, n: [model.ranker.rank_group(histories, filters, n)])[0]

    def subjects(self, user_ids: Sequence[str]) -> tuple[BuildModels, list[Subject]]:
        build, people = read_people(self.graph, user_ids)
        model = self.models.of(self.graph, build)
        if missing := [user for user in user_ids if user not in people]:
            raise unknown("user", missing[0])
        return model, [Subject.of(people[user], model) for user in user_ids]

    def _stranger(self, model: BuildModels, likes: Sequence[str], cares: Sequence[str]) -> Subject:
        require_aspects(model, cares)
        self._require_places(model, likes)
        places = model.numbers(likes)
        stars, days = np.full(len(places), STATED_STARS), np.full(len(places), float(model.ranker.now))
        return Subject(None, History(places, stars, days, cares=cares), stated_tastes(cares))

    def _require_places(self, model: BuildModels, place_ids: Sequence[str]) -> None:
        newer = [place for place in place_ids if place not in model.place_numbers]
        if newer and (missing := sorted(set(newer) - set(read_evidence(self.graph, model.id, newer)))):
            raise unknown("place", missing[0])


def _pooled_tastes(members: Sequence[Subject]) -> Tastes:
    pooled = {}
    for aspect in {aspect for member in members for aspect in member.tastes}:
        own = [member.tastes.get(aspect, Taste(aspect, 0, 0, 0, 1)) for member in members]
        mentions, praise, weight, lift = map(sum, zip(*(astuple(taste)[1:] for taste in own), strict=True))
        pooled[aspect] = Taste(aspect, mentions, praise, weight / len(own), lift / len(own))
    return pooled
