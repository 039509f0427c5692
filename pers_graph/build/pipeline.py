"""The stages of a build, in order. Until the last, the build before it is served untouched."""

import datetime as dt
import hashlib
import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

import msgspec
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from pers_graph import artifacts
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.profiles import Profiler, Profiles
from pers_graph.build.analysis import analyse_all
from pers_graph.build.plan import BuildOptions, why_retrain
from pers_graph.build.quoting import CheckingQuoter, checking_quoter, sample_texts
from pers_graph.build.reading import train_new_reader
from pers_graph.build.stored_lists import store_lists
from pers_graph.build.switch import clear_others, switch_to
from pers_graph.build.workers import Workers, workers_at
from pers_graph.bulk import seldom_collecting
from pers_graph.edits import edges
from pers_graph.edits.highlights import write_highlights
from pers_graph.edits.quoting import Quotes
from pers_graph.errors import BadInput, Unavailable
from pers_graph.explain.quotes.candidates import CLAIM, aspect_candidates
from pers_graph.explain.reasons import Explainer
from pers_graph.graph import versions
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.behind import writing_behind
from pers_graph.graph.builds import BuildRecord, read_record
from pers_graph.graph.connection import Graph
from pers_graph.graph.corpus import read_friendships, read_places
from pers_graph.graph.events import read_events
from pers_graph.graph.history import read_history
from pers_graph.graph.lease import lease
from pers_graph.graph.opinions import read_opinions, read_texts
from pers_graph.models.config import Config
from pers_graph.models.files import MODEL_FORMAT, BuildModels, ListsPart, checksums
from pers_graph.progress import Progress
from pers_graph.ranking.corpus import Corpus, fault_flags, make_corpus
from pers_graph.ranking.text_embedding import with_texts
from pers_graph.results import BuildSummary
from pers_graph.settings import Settings

WRITERS = 2  # threads that send edges to Neo4j
TEXT_MODEL_ID_LENGTH = 12  # hexadecimal digits; every analysed text stores it


def build(settings: Settings, graph: Graph, options: BuildOptions, progress: Progress) -> BuildSummary:
    versions.require_gds(graph)
    with lease(graph, "build"), workers_at(options.scheduler) as workers, seldom_collecting():
        return _Build(settings, graph, options, workers, progress).run()


class _Build:
    def __init__(
        self, settings: Settings, graph: Graph, options: BuildOptions, workers: Workers, progress: Progress
    ) -> None:
        self.settings, self.graph, self.options = settings, graph, options
        self.workers, self.progress = workers, progress
        last = read_record(graph)
        self.last = BuildModels(settings.builds, last) if last and not options.retrain else None
        self.aspects, self.config = options.choose_aspects(last), options.choose_config(last)
        self.names = [aspect.name for aspect in self.aspects]
        self.id = f"{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"
        self.folder = settings.builds / self.id
        self.sealed: dict[str, dict[str, str]] = {}
        ((self.reviews, self.texts),) = graph.read("build/counts")
        self.other_language = 0
        self.history = read_history(graph)
        self.record = BuildRecord(
            id=self.id,
            model_format=MODEL_FORMAT,
            files="{}",
            aspects=_json(self.aspects),
            settings=self.config.model_dump_json(),
            overrides=_json(self.config.differences(Config())),
            reader="",
            trained_on=self.texts,
            unloads=self.history.unloads,
            turnover=self.history.turnover,
        )

    def run(self) -> BuildSummary:
        if not self.reviews:
            raise BadInput("The graph holds no reviews. Load some with `pers load`, or try `pers demo`.")
        clear_others(self.graph, self.settings.builds, self.names)
        self.graph.write("build/begin", id=self.id)
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(parents=True)
        places = read_places(self.graph)
        opinions, analysed = self._read(places["id"].to_list())
        profiler, profiles = self._profile(places, opinions)
        rules = self.config.explain.quotes
        with checking_quoter(self.graph, self.settings, self.id, places, opinions, rules, self.aspects) as quoter:
            self._write_edges(profiler, profiles, self._quote(quoter, profiles), opinions)
            with self.progress.stage("Highlights", opinions.reviews.height) as advance:
                write_highlights(self.graph, self._model(), opinions, quoter, advance)
        faulted = fault_flags(profiles.claims, self.names, places.height)
        listed = self._listed_users(opinions)
        counts = (places.height, len(opinions.user_ids), opinions.reviews.height, analysed, len(listed))
        with self.progress.stage("Reading friendships"):
            corpus = make_corpus(opinions, places, self.names, faulted, read_friendships(self.graph, opinions.user_ids))
        with self.progress.stage("Reading events"):
            corpus = replace(corpus, events=read_events(self.graph, places["id"].to_list(), opinions.user_ids))
        corpus = with_texts(
            corpus, opinions, partial(read_texts, self.graph), self.config.ranking.features, self.progress
        )
        del opinions, profiles  # The largest tables of a build make way for the ranker's.
        notes = self._train_ranker(corpus)
        model = self._model()
        self.graph.write("build/describe", id=self.id, facts=asdict(model.record))
        with self.progress.stage("Lists and explanations", len(listed)) as advance, threadpool_limits(1, "blas"):
            store_lists(self.graph, model, listed, self.workers, advance)
        with self.progress.stage("Switching"):
            switch_to(self.graph, model)
            clear_others(self.graph, self.settings.builds, self.names)
        if rare := [name for name in self.names if name not in model.priors.citable]:
            notes = [*notes, f"Too rarely mentioned to be given as a reason: {', '.join(rare)}."]
        defaults = Config().flattened()
        if changed := [name for name, value in self.config.flattened().items() if value != defaults[name]]:
            notes.append(f"These settings differ from the defaults, also in later builds: {', '.join(changed)}.")
        seconds = {stage: round(spent, 2) for stage, spent in self.progress.seconds.items()}
        return BuildSummary(self.id, *counts, notes, seconds, self.other_language)

    def _keep_text_model(self) -> bool:
        """Copy the last build's, unless it no longer fits."""
        if self.last is None:
            return False
        if reason := why_retrain(self.last, self.aspects, self.config, self.texts, self.history):
            self.progress.note(f"Training the text model again. {reason}")
            return False
        shutil.copytree(self.last.folder / "reader", self.folder / "reader")
        last = self.last.record
        self.record = replace(self.record, reader=last.reader, trained_on=last.trained_on, turnover=last.turnover)
        return True

    def _read(self, place_ids: list[str]) -> tuple[MentionTables, int]:
        """Every review with its analysis, and how many were analysed anew."""
        kept = self._keep_text_model()
        with self.progress.stage("Reading the graph", len(place_ids)) as advance:
            opinions = read_opinions(self.graph, "places", place_ids, self.record.reader, advance)
        unread = opinions.reviews.filter("unread")
        if not kept:
            folder, cache, seed = self.folder / "reader", self.settings.cache, self.config.seed
            train_new_reader(self.graph, unread, self.aspects, folder, cache, seed, self.progress, self.config.text)
        self._seal("reader")
        if not kept:
            digest = hashlib.sha256(msgspec.json.encode(self.sealed["reader"])).hexdigest()
            self.record = replace(self.record, reader=digest[:TEXT_MODEL_ID_LENGTH])
        with self.progress.stage("Analysing texts", unread.height) as advance:
            read = partial(self._read_texts, self._model())
            opinions = analyse_all(self.graph, opinions, read, self.record.reader, advance)
        return MentionTables.of(opinions.reviews, opinions.analysis, place_ids), unread.height

    def _read_texts(self, model: BuildModels, texts: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
        mentions, phrases = self.workers.read(model, texts)
        self.other_language += model.reader.count_foreign(texts, mentions["row"])
        return mentions, phrases

    def _profile(self, places: pl.DataFrame, opinions: MentionTables) -> tuple[Profiler, Profiles]:
        with self.progress.stage("Profiles"):
            samples = partial(sample_texts, self.graph, opinions.reviews)
            profiler, profiles = Profiler.fit(places, opinions.mentions, self.aspects, self.config.aspects, samples)
            standouts = np.zeros((len(self.names), places.height), bool)
            for row, name in enumerate(self.names):
                standouts[row, profiles.claims.filter("stands_out", aspect=name)["place"].to_numpy()] = True
            explainer = Explainer(
                self.config.explain, profiler.priors, profiler.forecast, profiler.peers.categories.broad
            )
            artifacts.save(profiler, self.folder / "profiler")
            artifacts.save(ListsPart(explainer, list(opinions.place_ids), standouts), self.folder / "lists")
            self._seal("profiler", "lists")
        return profiler, profiles

    def _quote(self, quoter: CheckingQuoter, profiles: Profiles) -> Quotes:
        config = self.config.explain.quotes
        candidates = aspect_candidates(profiles.claims, profiles.voices, config)
        with self.progress.stage("Checking quotes", candidates.n_unique(CLAIM)) as advance:
            return quoter.choose(candidates, "aspect", advance)

    def _train_ranker(self, corpus: Corpus) -> list[str]:
        from pers_graph.ranking.training import train_ranker

        last = None
        if self.last and self.last.record.reader == self.record.reader:
            with suppress(Unavailable):  # Lost or damaged files are what a build is run to cure.
                last = self.last.ranker
        ranker = train_ranker(corpus, self.config.ranking, seed=self.config.seed, progress=self.progress, last=last)
        (self.folder / "ranker").mkdir()
        ranker.save(self.folder / "ranker")
        self._seal("ranker")
        return list(ranker.notes)

    def _write_edges(self, profiler: Profiler, profiles: Profiles, quotes: Quotes, opinions: MentionTables) -> None:
        graph, terms = self.graph, self._model().reader.terms
        with self.progress.stage("Aspect edges", profiles.claims.height + profiles.tastes.height) as advance:
            found = [
                {"name": name, "terms": terms.filter(aspect=name).select("term", "count").rows()} for name in self.names
            ]
            graph.write("build/write_aspects", build=self.id, aspects=found)
            edges.write_stars(graph, opinions, opinions.place_ids)
            edges.write_main_categories(graph, opinions.place_ids, profiler.peers.categories)
            with writing_behind(graph, WRITERS) as writer:
                for written in edges.write_known_for(
                    writer, self.id, profiles.claims, quotes, opinions.place_ids, profiler.priors
                ):
                    advance(written)
                for tastes in profiles.tastes.iter_slices(100_000):
                    edges.write_tastes(writer, self.id, tastes, opinions.user_ids)
                    advance(tastes.height)
        with self.progress.stage("Clusters"):
            ids = {"places": opinions.place_ids, "users": opinions.user_ids.to_list()}
            with writing_behind(graph) as writer:  # Two writers might both create a cluster.
                holders = edges.write_clusters(writer, self.id, profiler, profiles, ids)
            similar = GdsAlgorithms(graph, BUILD_PROJECTIONS).similar_sets(
                list(holders.values()), self.config.build.similar_clusters
            )
            names = list(holders)
            pairs = [(names[one], names[other], similarity) for one, other, similarity in similar]
            graph.write("build/write_similar_clusters", build=self.id, rows=pairs)

    def _listed_users(self, opinions: MentionTables) -> list[str]:
        if self.options.all_users:
            return [user for (user,) in self.graph.stream("build/users")]
        authors = opinions.reviews.filter(~pl.col("is_tip"), pl.col("user") >= 0)["user"].to_numpy()
        return opinions.user_ids.gather(
            np.flatnonzero(np.bincount(authors) >= self.config.build.stored_list_reviews)
        ).to_list()

    def _seal(self, *parts: str) -> None:
        """Record the files' checksums, once they are safely on disk."""
        for part in parts:
            for path in (self.folder / part).iterdir():
                with path.open("rb") as file:
                    os.fsync(file.fileno())
            self.sealed[part] = checksums(self.folder / part)

    def _model(self) -> BuildModels:
        """With the parts sealed so far."""
        return BuildModels(self.settings.builds, replace(self.record, files=_json(self.sealed)))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
