"""An update: takes in what has changed since the last build or update, with the served build's models.

It works everything out beside the graph, and then writes it in one transaction, which also moves the pointer.
"""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import polars as pl

from pers_graph.aspects.highlights import Highlights
from pers_graph.aspects.profiles import Profiles
from pers_graph.build.corpus_copy import CorpusCopy
from pers_graph.build.due import BuildDue, check_models
from pers_graph.build.next_version import NextVersion
from pers_graph.build.quoting import CheckingQuoter, quote_checker
from pers_graph.build.wish_index import update_wishes
from pers_graph.edits.edges import batches, revise_quotes
from pers_graph.edits.highlights import revise_highlights
from pers_graph.edits.refresh import (
    Gathered,
    gather,
    highlights_of,
    profile_places,
    refresh,
    revise_claims,
    revise_users,
)
from pers_graph.errors import Conflict, NeedsBuild
from pers_graph.graph import builds, changes
from pers_graph.graph.changes import Revisions
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.deferred import Deferred
from pers_graph.graph.events import read_event_days
from pers_graph.graph.opinions import read_texts
from pers_graph.graph.place_changes import note_changed
from pers_graph.models import BuildModels, ModelCache
from pers_graph.progress import Progress
from pers_graph.ranking.refreshing import refresh_ranker, retraining_due
from pers_graph.results import UpdateSummary
from pers_graph.settings import Settings

PLACES_A_STEP, USERS_A_STEP = 1200, 2500
PLACES_A_TRANSACTION = 1500  # Other writes wait for it, so a larger backlog takes several.
USERS_A_PLACE = 5  # whose edges take as long to write as one place's


def update(settings: Settings, graph: Graph, progress: Progress) -> UpdateSummary:
    """The caller holds the lease. Raises BuildDue, having changed nothing, if the models no longer fit."""
    status = changes.read_status(graph)
    if status is None:
        raise BuildDue("Nothing is built yet.")
    try:
        served = ModelCache(settings.builds).of(graph, status.version)
        check_models(graph, served, status)
        marked, active = changes.read_marked(graph), changes.read_active(graph)
        summary = UpdateSummary(build=served.version)
        if marked.places or marked.users or active:
            summary = _Update(settings, graph, served, progress).run(marked, active)
    except NeedsBuild as error:
        raise BuildDue(str(error).partition(". ")[0] + ".") from error
    graph.write("update/finish", began=status.now)
    summary.seconds = {stage: round(spent, 2) for stage, spent in progress.seconds.items()}
    return summary


@dataclass
class _Step:
    """Writes that belong together, and the revisions of the places and users from which they were worked out."""

    writes: Deferred
    revisions: Revisions

    @property
    def size(self) -> float:
        return len(self.revisions.places) + len(self.revisions.users) / USERS_A_PLACE


@dataclass
class _PlacesStep(_Step):
    gathered: Gathered
    profiles: Profiles
    highlights: Future[Highlights]
    is_new: pl.Series  # for each of the gathered reviews


class _Update:
    def __init__(self, settings: Settings, graph: Graph, served: BuildModels, progress: Progress) -> None:
        self._graph, self._progress, self._served = graph, progress, served
        self._checker = quote_checker(settings, served.explainer.config.quotes)
        self._waiting: list[_Step] = []
        self._highlighter = ThreadPoolExecutor(1)  # Its work is mostly Neo4j's and polars', so it runs beside the rest.

    def run(self, marked: Revisions, active: dict[str, int]) -> UpdateSummary:
        try:
            with ThreadPoolExecutor(1) as opener:
                if marked.users:  # New reviews bring new quotes, and the model that checks them takes seconds to open.
                    self._served.preload(writes=True)  # First, since two threads must not import one library.
                    opener.submit(self._checker.open_model)
                return self._take_in(marked, active)
        finally:
            self._highlighter.shutdown(cancel_futures=True)

    def _take_in(self, marked: Revisions, active: dict[str, int]) -> UpdateSummary:
        graph, progress = self._graph, self._progress
        with progress.stage("Reading changes"):
            self._next = NextVersion(graph, self._served)
            self._model = self._next.models()
            self._corpus = corpus = CorpusCopy(self._served, self._model.place_ids)
            corpus.remove_places(self._next.removed)
            corpus.replace_events(active, read_event_days(graph, "users", list(active)))
            steps = self._read_places(list(marked.places))
            # An author's history decides which of their reviews are quoted first, also at places that have not changed.
            misjudged = corpus.misjudged(marked.users)
            others = {self._model.place_ids[place] for place in misjudged["place"].drop_nulls()} - marked.places.keys()
            steps += self._read_places(sorted(others))
        self._refresh_models(steps)
        corpus.save()
        with progress.stage("Claims and quotes", len(marked.places) + len(others)) as advance:
            for step in steps:
                self._revise_places(step)
                advance(len(step.revisions.places))
            self._checker.save(keep_unused=True)
        with progress.stage("Tastes"):
            for users in batches(iter(marked.users), USERS_A_STEP):
                self._revise_users({user: marked.users[user] for user in users})
        with progress.stage("Switching"):
            graph.transaction(self._switch)
            corpus.file.flip_established(misjudged["at"])
            changes.unmark(graph, Revisions(marked.places, active | marked.users))
        return UpdateSummary(
            build=self._model.version,
            reviews=sum(int(step.is_new.sum()) for step in steps),
            places=len(marked.places),
            new_places=len(self._model.place_ids) - len(self._served.place_ids),
            users=len(active | marked.users),
        )

    def _read_places(self, place_ids: Sequence[str]) -> list[_PlacesStep]:
        steps, model = [], self._model
        for batch in batches(iter(sorted(place_ids)), PLACES_A_STEP):
            writes, revisions = Deferred(self._graph), changes.read_revisions(self._graph, batch, ())
            gathered = gather(writes, model, "places", list(revisions.places))
            is_new = self._corpus.replace_texts(model.numbers(batch).tolist(), gathered.tables)
            highlights = self._highlighter.submit(highlights_of, self._graph, model, gathered)
            profiles = profile_places(model, gathered.tables)
            steps.append(_PlacesStep(writes, revisions, gathered, profiles, highlights, is_new))
        return steps

    def _refresh_models(self, steps: Sequence[_PlacesStep]) -> None:
        with self._progress.stage("Trends"):
            new_texts: list[tuple[int, str]] = []
            for step in steps:
                self._next.take_claims(list(step.revisions.places), step.profiles.claims)
                added = step.gathered.tables.reviews.filter(step.is_new, ~pl.col("is_tip"))
                new_texts += zip(added["place"], read_texts(self._graph, added), strict=True)
            corpus = self._corpus.ranking_corpus(self._next.places, self._next.faulted)
            if reason := retraining_due(self._served.ranker, corpus):
                raise BuildDue(reason)
            refresh_ranker(self._served.ranker, corpus, new_texts).save(self._next.folder("ranker"))
        with self._progress.stage("Wishes"):
            changed = self._model.numbers(place for step in steps for place in step.revisions.places).tolist()
            tables = [step.gathered.tables for step in steps]
            read = [(each.reviews, self._corpus.established(each.user_ids)) for each in tables]
            update_wishes(self._graph, self._served, self._model, self._next.folder("wishes"), changed, read)
            self._next.finish()

    def _revise_places(self, step: _PlacesStep) -> None:
        model, tables, place_ids = self._model, step.gathered.tables, list(step.revisions.places)
        if not place_ids:
            return
        numbers = {place: model.place_numbers[place] for place in place_ids}
        quoter = CheckingQuoter(
            self._graph,
            self._next.places,
            tables,
            self._corpus.established(tables.user_ids),
            checker=self._checker,
            lexicon=model.quote_lexicon,
            aspects=list(model.priors.aspects.values()),
            store=partial(revise_quotes, step.writes, model.id, numbers, model.place_ids),
        )
        revise_claims(step.writes, model, place_ids, tables, step.profiles, quoter)
        revise_highlights(step.writes, model, tables, step.highlights.result(), quoter, place_ids)
        self._queue(step)

    def _revise_users(self, users: dict[str, int]) -> None:
        step, ids = _Step(Deferred(self._graph), Revisions({}, users)), list(users)
        revise_users(step.writes, self._model, ids, self._corpus.mentions_by(ids), pl.Series(ids))
        self._queue(step)

    def _queue(self, step: _Step) -> None:
        if self._waiting and sum(each.size for each in (*self._waiting, step)) > PLACES_A_TRANSACTION:
            self._graph.transaction(self._write)
            self._waiting = []
        self._waiting.append(step)

    def _write(self, transaction: Runner) -> None:
        builds.lock(transaction)
        places: dict[str, int] = {}
        users: dict[str, int] = {}
        for step in self._waiting:
            step.writes.replay(transaction)
            places |= step.revisions.places
            users |= step.revisions.users
        # What a write has changed meanwhile is worked out again, so that the update undoes none of it.
        changed = changes.read_revisions(transaction, places, users).newer_than(Revisions(places, users))
        refresh(transaction, self._model, list(changed.places), list(changed.users))
        note_changed(transaction, list(places))

    def _switch(self, transaction: Runner) -> None:
        self._write(transaction)
        if not transaction.write("update/switch", build=self._model.id, version=self._model.version):
            raise Conflict("The graph was replaced during this update, as by a restore. Run `pers update` again.")
