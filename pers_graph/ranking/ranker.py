"""Makes lists. A Ranker holds nothing of any one person: each call brings the history that it needs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from pers_graph.errors import BadInput
from pers_graph.ranking import storage
from pers_graph.ranking.catalog import locate, surface_km
from pers_graph.ranking.data import Account, Filters, Flags, Floats, History, Ints, Ranked
from pers_graph.ranking.features import Candidates
from pers_graph.ranking.likeness import influences, similarity
from pers_graph.ranking.listing import Listing, top
from pers_graph.ranking.model import Model, rough_terms
from pers_graph.ranking.party import Party, pull
from pers_graph.ranking.scope import ANYWHERE, Scope, current_region, find_scope, passing_places

POOL = 4000  # places that get a rough score
SHORTLIST = 160  # of those, how many the machine scores
LINKED = 6  # where the pool is full, this many places alike to each of this many latest visits join the shortlist


class Ranker:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.place_ids = model.catalog.ids
        self.regions = model.catalog.regions
        self.now = model.now
        self.uses_friends = model.uses_friends
        self.notes = model.notes
        self._pools: dict[int, tuple[Candidates, Floats]] = {}

    def save(self, folder: Path) -> None:
        storage.save(self.model, Path(folder))

    @classmethod
    def open(cls, folder: Path) -> "Ranker":
        return cls(storage.load(Model, Path(folder)))

    def rank(self, histories: Sequence[History], filters: Filters, n: int) -> list[Ranked]:
        """A list for each person."""
        passing = passing_places(self.model.catalog, filters)
        return [self._rank([history], filters, passing, n) for history in histories]

    def rank_group(self, histories: Sequence[History], filters: Filters, n: int) -> Ranked:
        """One list for them all, by their mean score."""
        if not histories:
            raise BadInput("A group needs at least one member.")
        return self._rank(histories, filters, passing_places(self.model.catalog, filters), n)

    def similar(self, place: int, filters: Filters, n: int) -> Ranked:
        """Places like this one, other than its own branches."""
        catalog, near = self.model.catalog, locate(filters.near)
        origin = near if near is not None or np.isnan(catalog.xyz[place, 0]) else catalog.xyz[place]
        region = current_region(catalog, History(np.array([place])), near)
        passing = passing_places(catalog, filters) & (catalog.chains != catalog.chains[place])
        scope = find_scope(catalog, filters, passing, region, origin)
        shortlist = np.flatnonzero(scope.passing & scope.home(self.model.catalog))
        scorer = partial(similarity, self.model, place)
        places, scores = Listing(self.model, scope, scorer, shortlist, scope.passing, None).first(n)
        return Ranked(places, scores, self._distances(places, origin), np.full(len(places), place))

    def account(self, history: History, place: int, filters: Filters | None = None) -> Account:
        """Why a place scores as it does in this person's list, or why it is not there."""
        filters, alone = filters or Filters(), np.array([place])
        party = Party(self.model, [history], filters, passing_places(self.model.catalog, filters))
        parts = self.model.contributions(party.profiles[0], place)
        for kind, term in party.stated_terms(alone).items():
            parts[kind] = parts.get(kind, 0) + float(term[0])
        sources, strengths = influences(self.model, party.profiles[0], alone)
        strongest = np.argsort(-strengths[:, 0], kind="stable")[: np.count_nonzero(strengths)]
        because = np.array(list(dict.fromkeys(sources[strongest]))[:3], np.int64)
        listing, rank = self._listing(party, filters), 1
        for places, scores in listing.rounds() if listing.may_hold(place) else ():
            if len(found := np.flatnonzero(places == place)):
                score = float(scores[found[0]])
                if (lowered := score - sum(parts.values())) < -5e-4:
                    parts["outside the shortlist"] = lowered
                return Account(score, rank + int(found[0]), parts, because)
            rank += len(places)
        return Account(sum(parts.values()), None, parts, because, *self._left_out(party, history, filters, place))

    def _left_out(self, party: Party, history: History, filters: Filters, place: int) -> tuple[str, str | None]:
        catalog = self.model.catalog
        if not catalog.open[place]:
            return "closed", None
        if place in history.places:
            return "already reviewed", None
        if not party.scope.passing[place]:
            return "filtered", None
        if party.scope.region not in (ANYWHERE, catalog.regions[place]):
            return "other region", None
        faults = [aspect for aspect in party.concerns(0) if self.model.snapshot.opinions.faulted[aspect, place]]
        return ("faulted", catalog.aspects[faults[0]]) if faults else ("other branch", None)

    def _rank(self, histories: Sequence[History], filters: Filters, passing: Flags, n: int) -> Ranked:
        party = Party(self.model, histories, filters, passing)
        places, scores = self._listing(party, filters).first(n)
        return Ranked(places, scores, self._distances(places, party.origin), party.because(places))

    def _listing(self, party: Party, filters: Filters) -> Listing:
        scope = party.scope
        allowed, faulted = party.admitted()
        if scope.narrowed or party.point is not None:
            among, terms = self._pool(scope.passing & scope.home(self.model.catalog), party.point)
        else:
            among, terms = self._usual_pool(scope)
        usable = allowed[among.places].nonzero()[0]
        shortlist = among.places[usable]
        if len(usable) > SHORTLIST:
            shortlist = shortlist[top(party.rough_scores(among, terms)[usable], SHORTLIST)]
        if len(among.places) == POOL and len(party.profiles) == 1:
            linked = self.model.snapshot.alike[party.profiles[0].places[:LINKED], :LINKED].ravel()
            linked = linked[allowed[linked] & (self.regions[linked] == scope.region)]
            shortlist = np.array([*{*shortlist.tolist(), *linked.tolist()}], np.int64)
        return Listing(self.model, scope, party.scores, shortlist, allowed, faulted)

    def _usual_pool(self, scope: Scope) -> tuple[Candidates, Floats]:
        if scope.region not in self._pools:
            self._pools[scope.region] = self._pool(self.model.catalog.open & scope.home(self.model.catalog))
        return self._pools[scope.region]

    def _pool(self, chosen: Flags, point: Floats | None = None) -> tuple[Candidates, Floats]:
        """The most appealing of the chosen places, allowing for their distance from a stated point."""
        model = self.model
        if point is None:
            places = model.by_appeal[chosen[model.by_appeal]][:POOL]
        else:
            places = np.flatnonzero(chosen)
            places = places[top(model.appeal[places] + pull(model.catalog.squared_km(point)[places]), POOL // 4)]
        terms = rough_terms(model.place_sums.take(places, axis=0))
        return Candidates.gather(model.catalog, model.snapshot, places), terms

    def _distances(self, places: Ints, origin: Floats | None) -> Floats:
        return np.full(len(places), np.nan) if origin is None else surface_km(self.model.catalog.xyz[places], origin)
