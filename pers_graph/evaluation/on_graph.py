"""Evaluates on the graph's own reviews. It only reads, so the served build stays as it is."""

from collections.abc import Iterable

import msgspec
import polars as pl

from pers_graph.aspects.mentions import MentionTables
from pers_graph.building.analysis import make_corpus
from pers_graph.bulk import seldom_collecting
from pers_graph.evaluation.evaluate import evaluate
from pers_graph.evaluation.explanations import explanation_tables
from pers_graph.evaluation.report import Protocol, Report, Table
from pers_graph.evaluation.trials import Trial
from pers_graph.graph.algorithms import GdsAlgorithms
from pers_graph.graph.builds import read_record
from pers_graph.graph.connection import Graph
from pers_graph.graph.corpus import read_friendships, read_places
from pers_graph.graph.opinions import read_opinions
from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect, load_aspects


@seldom_collecting()
def evaluate_graph(graph: Graph, protocol: Protocol, seed: int, progress: Progress) -> Report:
    record, places = read_record(graph), read_places(graph)
    aspects = msgspec.json.decode(record.aspects, type=list[Aspect]) if record else load_aspects()
    ids = places["id"].to_list()
    with progress.stage("Reading the graph", len(ids)) as advance:
        read = read_opinions(graph, "places", ids, record.reader if record else None, advance)
    opinions = MentionTables.of(read.reviews, read.analysis, ids)
    corpus = make_corpus(
        opinions, places, [aspect.name for aspect in aspects], read_friendships(graph, opinions.user_ids)
    )

    def explanations(trial: Trial) -> Iterable[Table]:
        visits = (~opinions.reviews["is_tip"]).cum_sum().cast(pl.Int64) - 1
        mentions = opinions.mentions.filter(~pl.col("is_tip"))
        if mentions.is_empty():
            return []
        with progress.stage("Explanations"):
            mentions = mentions.with_columns(visit=visits.gather(mentions["row"]))
            return explanation_tables(trial, mentions, aspects, GdsAlgorithms(graph))

    report = evaluate(corpus, protocol, seed=seed, progress=progress, extras=explanations)
    if unread := read.reviews["unread"].sum():
        report.notes.append(f"{unread:,} texts are not analysed yet, so their aspects were not used. Run `pers build`.")
    return report
