"""Makes lists: ranks, checks each place against the graph, and explains. Requests and builds both come here."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.events import EventKind
from pers_graph.explain.because import BecauseChooser
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.graphs import GraphAlgorithms, Grouping, list_graph
from pers_graph.explain.highlights import Praised
from pers_graph.explain.methods import METHODS
from pers_graph.explain.presenting import Entry, bare_item, present
from pers_graph.explain.reasons import Tastes, stated_tastes
from pers_graph.graph.algorithms import CypherAlgorithms
from pers_graph.graph.connection import Graph
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranking
from pers_graph.recommend.filtering import add_openings, narrowed
from pers_graph.recommend.options import LONGEST_LIST, ListOptions
from pers_graph.recommend.reads import Person, read_evidence, tastes_by_aspect
from pers_graph.recommend.wishing import Wishing
from pers_graph.results import Recommendations

STATED_STARS = 5.0  # what it counts for to say that one likes a place
Rank = Callable[[Sequence[History], Filters, int], list[Ranking]]


@dataclass(frozen=True)
class Subject:
    """Whom a list is for."""

    user_id: str | None = None
    history: History = field(default_factory=History)
    tastes: Tastes = field(default_factory=dict)
    not_interested: tuple[str, ...] = ()
    stated_likes: tuple[str, ...] = ()  # The history holds these as reviews.
    praised: Praised = ()

    @classmethod
    def of(cls, person: Person, model: BuildModels) -> "Subject":
        friend_places = model.numbers(person.friends_likes)
        reviewed = {review[0] for review in person.reviews}
        likes = tuple(place for place in person.likes if place not in reviewed)
        liked = [(place, STATED_STARS, int(model.ranker.now), None, None) for place in likes]
        history = History.of(
            [*person.reviews, *liked],
            person.texts,
            friend_places,
            model.place_numbers,
            model.priors.names,
            model.ranker.state.embedder,
            person.latest_events(),
        )
        cares = [aspect for aspect in person.cares if aspect in model.priors.aspects]  # A later build may have others.
        tastes = tastes_by_aspect(person.tastes) | stated_tastes(cares)
        dismissed = (place for place, kind, _ in person.events if kind == EventKind.dismissal.name)
        barred = tuple(sorted({*person.not_interested, *dismissed}))
        return cls(
            person.user_id, replace(history, cares=cares) if cares else history, tastes, barred, likes, person.praised
        )


def require_aspects(model: BuildModels, names: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in model.priors.aspects]:
        raise BadInput(f"There is no aspect {unknown[0]!r}. The aspects are {', '.join(model.priors.aspects)}.")


class Lister:
    """Serves one request or batch, on one build."""

    def __init__(self, graph: Graph, model: BuildModels, options: ListOptions) -> None:
        self.graph, self.model, self.options = graph, model, options
        self._evidence: dict[str, PlaceEvidence | None] = {}
        self._wishing = None if options.want is None else Wishing(graph, model, options.want)

    def lists(self, subjects: Sequence[Subject], rank: Rank | None = None) -> list[Recommendations]:
        entries = self.rank(subjects, rank)
        answers = self.explain(subjects, entries)
        add_openings((item for answer in answers for item in answer.items), self.graph, self.options)
        if self._wishing:
            self._wishing.complete(answers, quoted=self.options.explain != "none")
        return answers

    def rank(self, subjects: Sequence[Subject], rank: Rank | None = None) -> list[list[Entry]]:
        """The model may name places that have since closed or gone: those lists are ranked again without them."""
        rank = rank or self.model.ranker.rank
        filters, window = narrowed(self._filters(), self.graph, self.model, self.options), self.options.window
        barred = [frozenset(subject.not_interested) for subject in subjects]
        entries: dict[int, list[Entry]] = {}
        depth = window.stop
        while len(entries) < len(subjects):
            alike: dict[frozenset[str], list[int]] = {}
            for index, places in enumerate(barred):
                if index not in entries:
                    alike.setdefault(places, []).append(index)
            ranked: dict[int, Ranking] = {}
            for places, indices in alike.items():
                own = (
                    replace(filters, exclude=np.union1d(filters.exclude, self.model.numbers(places)))
                    if places
                    else filters
                )
                ranked.update(zip(indices, rank([subjects[i].history for i in indices], own, depth), strict=True))
            self._read_evidence(list(ranked.values()))
            for index, result in ranked.items():
                ids = [self.model.place_ids[place] for place in result.places.tolist()]
                if all(map(self._offered, ids[: window.stop])):
                    entries[index] = self._entries(result)
                else:
                    barred[index] |= {place for place in ids if not self._offered(place)}
            depth = min(2 * depth, LONGEST_LIST)
        return [entries[index] for index in range(len(subjects))]

    def group(
        self,
        subjects: Sequence[Subject],
        lists: Sequence[Sequence[Entry]],
        method: str,
        scorer: GraphAlgorithms | None = None,
    ) -> list[list[Grouping]]:
        graphs = [
            list_graph([entry.evidence for entry in entries], subject.tastes, self.model.priors.config.linking)
            for subject, entries in zip(subjects, lists, strict=True)
        ]
        return METHODS[method](graphs, scorer or CypherAlgorithms(self.graph))

    def explain(
        self,
        subjects: Sequence[Subject],
        lists: Sequence[Sequence[Entry]],
        groupings: Sequence[Sequence[Grouping]] | None = None,
    ) -> list[Recommendations]:
        if self.options.explain == "none":
            return [
                Recommendations(subject.user_id, self.model.version, list(map(bare_item, entries)), [])
                for subject, entries in zip(subjects, lists, strict=True)
            ]
        if groupings is None:
            groupings = self.group(subjects, lists, self.options.explain)
        answers = []
        for subject, entries, groups in zip(subjects, lists, groupings, strict=True):
            if self.options.per_group:
                entries, groups = _fill_groups(entries, groups, self.options.per_group)
            presented = present(
                entries, groups, subject.tastes, self.model.explainer, self.options.aspect, subject.praised
            )
            answers.append(Recommendations(subject.user_id, self.model.version, *presented))
        return answers

    def _filters(self) -> Filters:
        options, model = self.options, self.model
        among = None if options.among is None else model.numbers(options.among)
        if options.aspect is not None:
            require_aspects(model, [options.aspect])
            standouts = np.flatnonzero(model.standouts[model.priors.names.index(options.aspect)])
            among = standouts if among is None else np.intersect1d(among, standouts)
        near = None if options.lat is None or options.lon is None else (options.lat, options.lon)
        filters = Filters(
            near,
            options.radius_km,
            options.city,
            options.categories,
            among,
            model.numbers(options.exclude),
            options.revisit,
        )
        return self._wishing.narrowed(filters) if self._wishing else filters

    def _read_evidence(self, results: Sequence[Ranking]) -> None:
        places = {
            place for result in results for part in (result.places, result.because) for place in part.ravel().tolist()
        }
        ids = [self.model.place_ids[place] for place in places if place >= 0]
        if self._wishing:
            self._wishing.look_up(place for result in results for place in result.places.tolist())
        if missing := [place for place in ids if place not in self._evidence]:
            evidence = self.options.explain != "none" or self.options.aspect is not None
            found = read_evidence(self.graph, self.model.id, missing, evidence, self.model.version)
            self._evidence |= dict.fromkeys(missing) | found

    def _offered(self, place_id: str) -> bool:
        evidence, aspect = self._evidence[place_id], self.options.aspect
        if evidence is None or not evidence.open:
            return False
        if self._wishing and not self._wishing.still_fits(self.model.place_numbers[place_id]):
            return False
        return aspect is None or any(each.aspect == aspect and each.stands_out for each in evidence.aspects)

    def _entries(self, result: Ranking) -> list[Entry]:
        window, ids = self.options.window, self.model.place_ids
        columns = (
            part[window].tolist() for part in (result.places, result.scores, result.distances_km, result.because)
        )
        entries, chooser = [], BecauseChooser(self.model.explainer)
        for rank, (place, score, km, liked) in enumerate(zip(*columns, strict=True), window.start + 1):
            evidence = self._evidence[ids[place]]
            assert evidence is not None
            because = chooser.choose(evidence, filter(None, (self._evidence[ids[each]] for each in liked if each >= 0)))
            entries.append(Entry(evidence, rank, round(score, 5), None if math.isnan(km) else round(km, 2), because))
        return entries


def _fill_groups(entries: Sequence[Entry], groups: Sequence[Grouping], size: int) -> tuple[list[Entry], list[Grouping]]:
    """Keep each group's first places, and only those."""
    kept = sorted({place for group in groups for place in group.places[:size]})
    trimmed = [Grouping(group.aspects, [kept.index(place) for place in group.places[:size]]) for group in groups]
    return [entries[place] for place in kept], trimmed
