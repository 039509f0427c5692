"""Evaluates on the graph's own reviews. It only reads, so the served build stays as it is."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec
import polars as pl

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.profiles import Profiler, Profiles
from pers_graph.bulk import seldom_collecting
from pers_graph.evaluation.evaluate import Plan, evaluate
from pers_graph.evaluation.explanations import LaterPraise, explanation_tables
from pers_graph.evaluation.report import Report, Table
from pers_graph.evaluation.trials import Trial
from pers_graph.explain.config import ExplainConfig
from pers_graph.explain.reasons import Explainer
from pers_graph.graph.algorithms import GdsAlgorithms
from pers_graph.graph.builds import read_record
from pers_graph.graph.connection import Graph
from pers_graph.graph.corpus import read_friendships, read_places
from pers_graph.graph.events import read_events
from pers_graph.graph.opinions import read_opinions, read_texts
from pers_graph.progress import Progress
from pers_graph.ranking.arrays import Flags
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.corpus import Corpus, fault_flags, make_corpus
from pers_graph.ranking.text_embedding import with_texts
from pers_graph.text.aspects import Aspect, load_aspects


class Reviews(NamedTuple):
    aspects: list[Aspect]
    tables: MentionTables
    corpus: Corpus  # with no faults: each split finds its own, from the reviews that it may see
    unread: int  # texts that the served build has not analysed


def read_reviews(graph: Graph, config: RankingConfig, progress: Progress) -> Reviews:
    record, places = read_record(graph), read_places(graph)
    aspects = msgspec.json.decode(record.aspects, type=list[Aspect]) if record else load_aspects()
    names, ids = [aspect.name for aspect in aspects], places["id"].to_list()
    with progress.stage("Reading the graph", len(ids)) as advance:
        read = read_opinions(graph, "places", ids, record.reader if record else None, advance)
    tables = MentionTables.of(read.reviews, read.analysis, ids)
    friendships = read_friendships(graph, tables.user_ids)
    corpus = make_corpus(tables, places, names, fault_flags(None, names, len(places)), friendships)
    corpus = replace(corpus, events=read_events(graph, ids, tables.user_ids))
    corpus = with_texts(corpus, tables, partial(read_texts, graph), config.features, progress)
    return Reviews(aspects, tables, corpus, int(read.reviews["unread"].sum()))


@seldom_collecting()
def evaluate_graph(
    graph: Graph, plan: Plan, aspects_config: AspectsConfig, explain_config: ExplainConfig, progress: Progress
) -> Report:
    aspects, tables, corpus, unread = read_reviews(graph, plan.config, progress)
    visits = tables.reviews.filter(~pl.col("is_tip"))  # in the corpus's order

    def profile(seen: Flags) -> tuple[Profiler, Profiles] | None:
        mentions = tables.mentions.join(visits.filter(seen), on="row", how="semi", maintain_order="left")
        return Profiler.fit(corpus.places, mentions, aspects, aspects_config) if len(mentions) else None

    def faults(seen: Flags) -> Flags:
        profiled = profile(seen)
        return fault_flags(profiled[1].claims if profiled else None, corpus.aspects, len(corpus.places))

    def explanations(trial: Trial) -> Iterable[Table]:
        with progress.stage("Explanations"):
            if not (profiled := profile(trial.split.seen)):
                return []
            profiler, profiles = profiled
            hits = visits.filter(trial.split.later).join(trial.split.liked_pairs(), on=["user", "place"], how="semi")
            later = LaterPraise(hits.with_columns(text=pl.Series(read_texts(graph, hits), dtype=pl.String)))
            explainer = Explainer(explain_config, profiler.priors, profiler.forecast)
            return explanation_tables(trial, profiles, explainer, later, GdsAlgorithms(graph))

    report = evaluate(corpus, plan, progress, faults, explanations)
    if unread:
        report.notes.append(f"{unread:,} texts are not analysed yet, so their aspects were not used. Run `pers build`.")
    return report
