"""The stages of a build, in order. Until the last, the build before it is served untouched."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from pers_graph.aspects.mentions import MentionTables
from pers_graph.build.corpus_copy import write_corpus_file
from pers_graph.build.draft import Draft
from pers_graph.build.plan import BuildOptions
from pers_graph.build.profiling import write_profiles
from pers_graph.build.reading import read_reviews
from pers_graph.build.stored_lists import store_lists
from pers_graph.build.switch import clear_others, switch_to
from pers_graph.build.wish_index import WishIndexer, write_wishes
from pers_graph.build.workers import Workers, workers_at
from pers_graph.bulk import seldom_collecting
from pers_graph.errors import BadInput, Unavailable
from pers_graph.graph import versions
from pers_graph.graph.changes import unmark_all
from pers_graph.graph.connection import Graph
from pers_graph.graph.corpus import read_friendships, read_places
from pers_graph.graph.events import number_events, read_event_days
from pers_graph.graph.lease import lease
from pers_graph.graph.opinions import read_texts
from pers_graph.models import BuildModels
from pers_graph.models.config import Config
from pers_graph.progress import Progress
from pers_graph.ranking.corpus import Corpus, fault_flags, make_corpus
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.text_embedding import with_texts
from pers_graph.ranking.training import kept_embedder, train_ranker
from pers_graph.results import BuildSummary
from pers_graph.settings import Settings


def build(settings: Settings, graph: Graph, options: BuildOptions, progress: Progress) -> BuildSummary:
    versions.require_gds(graph)
    with lease(graph, "build"), workers_at(options.scheduler) as workers, seldom_collecting():
        return _run(Draft(settings, graph, options, progress), workers, options.all_users)


def _run(draft: Draft, workers: Workers, all_users: bool) -> BuildSummary:
    graph, progress = draft.graph, draft.progress
    _begin(draft)
    places = read_places(graph)
    place_ids = places["id"].to_list()
    indexer = WishIndexer(graph, draft.folder / "wishes", place_ids, range(len(place_ids)))
    tables, texts = read_reviews(draft, place_ids, workers, indexer)
    with progress.stage("Wishes"):
        write_wishes(draft, indexer, tables)
    del indexer
    corpus = _ranking_corpus(draft, places, tables, write_profiles(draft, places, tables))
    listed = [user for (user,) in graph.stream("build/users")] if all_users else _regular_users(draft, tables)
    users, reviews = len(tables.user_ids), tables.reviews.height
    del tables  # The largest tables of a build make way for the ranker's.
    _train_ranker(draft, corpus)

    models = draft.models()
    graph.write("build/describe", id=draft.id, facts=asdict(models.record))
    with progress.stage("Lists and explanations", len(listed)) as advance, threadpool_limits(1, "blas"):
        store_lists(graph, models, listed, workers, advance)
    notes = _notes(models, draft.config)
    with progress.stage("Switching"):
        switch_to(graph, models)
        clear_others(graph, draft.settings.builds, draft.aspect_names)
    return BuildSummary(
        build=draft.id,
        places=places.height,
        users=users,
        reviews=reviews,
        analysed=texts.analysed,
        stored_lists=len(listed),
        notes=notes,
        seconds={stage: round(spent, 2) for stage, spent in progress.seconds.items()},
        other_language=texts.other_language,
    )


def _begin(draft: Draft) -> None:
    if not draft.reviews:
        raise BadInput("The graph holds no reviews. Load some with `pers load`, or try `pers demo`.")
    clear_others(draft.graph, draft.settings.builds, draft.aspect_names)
    draft.graph.write("build/begin", id=draft.id, reviews=draft.reviews)
    draft.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft.folder.mkdir(parents=True)
    unmark_all(draft.graph)  # From here on, the marks show what this build must replay.


def _ranking_corpus(draft: Draft, places: pl.DataFrame, tables: MentionTables, claims: pl.DataFrame) -> Corpus:
    graph, names = draft.graph, draft.aspect_names
    with draft.progress.stage("Reading friendships"):
        friendships = read_friendships(graph, tables.user_ids)
        corpus = make_corpus(tables, places, names, fault_flags(claims, names, places.height), friendships)
    with draft.progress.stage("Reading events"):
        events = read_event_days(graph, "places", tables.place_ids)
        corpus = replace(corpus, events=number_events(events, tables.place_ids, tables.user_ids))
    with draft.progress.stage("Saving for updates"):
        write_corpus_file(draft.folder, tables, events, names, draft.config.explain.quotes)
    config = draft.config.ranking
    embedder = kept_embedder(_last_ranker(draft), corpus, config, draft.config.seed)
    return with_texts(corpus, tables, partial(read_texts, graph), config.features, draft.progress, embedder)


def _last_ranker(draft: Draft) -> Ranker | None:
    if draft.last and draft.last.record.reader == draft.record.reader:
        with suppress(Unavailable):  # Lost or damaged files are what a build is run to cure.
            return draft.last.ranker
    return None


def _train_ranker(draft: Draft, corpus: Corpus) -> None:
    last = _last_ranker(draft)
    ranker = train_ranker(corpus, draft.config.ranking, seed=draft.config.seed, progress=draft.progress, last=last)
    ranker.save(draft.folder / "ranker")
    draft.seal("ranker")


def _regular_users(draft: Draft, tables: MentionTables) -> list[str]:
    authors = tables.reviews.filter(~pl.col("is_tip"), pl.col("user") >= 0)["user"].to_numpy()
    regulars = np.flatnonzero(np.bincount(authors) >= draft.config.build.stored_list_reviews)
    return tables.user_ids.gather(regulars).to_list()


def _notes(models: BuildModels, config: Config) -> list[str]:
    notes = list(models.ranker.notes)
    if rare := [name for name in models.priors.names if name not in models.priors.citable]:
        notes.append(f"Too rarely mentioned to be given as a reason: {', '.join(rare)}.")
    defaults = Config().flattened()
    if changed := [name for name, value in config.flattened().items() if value != defaults[name]]:
        notes.append(f"These settings differ from the defaults, also in later builds: {', '.join(changed)}.")
    return notes
