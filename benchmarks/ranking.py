"""Measure the ranker on a dump, with no database and no text model.

    python benchmarks/ranking.py speed|worth|time|paper yelp|airbnb|tripadvisor PATH

speed: training, a live list and a batch. worth: NDCG@20 of a smaller model without each kind of feature.
time, paper: `pers evaluate` under that protocol, but with no aspects.
"""

import importlib
import sys
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import polars as pl

from pers_graph.evaluation import metrics
from pers_graph.evaluation.evaluate import evaluate
from pers_graph.evaluation.rendering import as_text
from pers_graph.evaluation.splits import LEAST_REVIEWS, time_split
from pers_graph.progress import Progress
from pers_graph.ranking import examples, fitting, training
from pers_graph.ranking.cataloguing import make_catalog
from pers_graph.ranking.data import Corpus, Filters
from pers_graph.ranking.features import PAIR_FEATURES
from pers_graph.ranking.histories import histories
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.timeline import Log
from pers_graph.ranking.traits import take_snapshot
from pers_graph.tables import SCHEMAS, Table

KINDS = [(), ("popularity", "trend"), ("quality",), ("audience",), ("taste", "sequence"), ("distance",), ("category",)]


def read_corpus(source: str, path: Path) -> Corpus:
    parts = {table: [pl.DataFrame(schema=SCHEMAS[table])] for table in (Table.places, Table.reviews)}
    for batch in importlib.import_module(f"pers_graph.loaders.{source}").read(path):
        if batch.table in parts and len(batch.rows):
            rows = batch.rows.filter(pl.col("problem").is_null()) if "problem" in batch.rows else batch.rows
            parts[batch.table].append(rows.drop("text", strict=False))
    places, reviews = (pl.concat(tables, how="diagonal_relaxed") for tables in parts.values())
    places = places.unique("id", keep="first").sort("id").rename({"latitude": "lat", "longitude": "lon"})
    visits = reviews.join(places.select(place_id="id", place=pl.int_range(pl.len())), on="place_id").select(
        "place",
        "stars",
        user=(pl.col("user_id").rank("dense").cast(pl.Int64) - 1).fill_null(-1),
        day=pl.col("date").cast(pl.Int64),
    )
    places = places.with_columns(source=pl.lit(source), checkins=None)
    return Corpus(places, visits, [], np.empty((len(visits), 0), np.float32), np.empty((0, 2), np.int64))


def speed(corpus: Corpus) -> None:
    start = time.process_time()
    ranker = training.train_ranker(corpus, seed=0, progress=Progress())
    print(f"training: {time.process_time() - start:.0f} s of CPU")
    people = histories(corpus, corpus.visits["user"].sample(3000, with_replacement=True, seed=0))
    category = ranker.model.catalog.category_names[1:2]
    for name, filters in (("a list", Filters()), ("a list of one category", Filters(categories=category))):
        seconds = []
        for history in people:
            start = time.perf_counter()
            ranker.rank([history], filters, 10)
            seconds.append(time.perf_counter() - start)
        print(f"{name}: median {np.median(seconds) * 1000:.2f} ms")
    start = time.process_time()
    ranker.rank(people, Filters(), 10)
    print(f"a batch: {len(people) / (time.process_time() - start):,.0f} users a second of CPU")


@patch.object(examples, "CUTS", examples.CUTS[1::2])
@patch.object(fitting, "EPOCHS", 3)
def worth(corpus: Corpus, kinds: list[tuple[str, ...]] = KINDS) -> None:
    split, rng = time_split(corpus, seed=0), np.random.default_rng(0)
    regular = [at for at, history in enumerate(split.histories) if len(set(history.places)) >= LEAST_REVIEWS]
    catalog = make_catalog(split.train)
    log = Log.of(split.train, catalog.last_days)
    parts = [
        examples.make_examples(catalog, past, later, split.train.friendships, days_ago, rng)
        for days_ago, past, later in examples.cuts(log, rng)
    ]
    whole, snapshot = examples.Examples.join([part for part in parts if part]), take_snapshot(catalog, log)
    for dropped in kinds:
        # A feature that never varies gets no input, and with no slope it then counts for nothing.
        pairs, traits = ([not name.startswith(dropped) for name in names] for names in (PAIR_FEATURES, snapshot.names))
        slopes = {name: 0 for name in training.SLOPES if name.startswith(dropped)}
        with patch.dict(training.SLOPES, slopes):
            fewer = replace(whole, pairs=whole.pairs * pairs, traits=whole.traits * traits)
            ranker = Ranker(training.fit_model(split.train, catalog, snapshot, fewer, np.random.default_rng(0)))
        lists = ranker.rank([split.histories[at] for at in regular], Filters(), 20)
        found = metrics.measure([ranked.places for ranked in lists], [split.liked[at] for at in regular])
        print(f"without {', '.join(dropped) or 'nothing'}: {found[:, metrics.NDCG, -1].mean():.4f}", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["speed", source, path]:
            speed(read_corpus(source, Path(path)))
        case ["worth", source, path]:
            worth(read_corpus(source, Path(path)))
        case ["time" | "paper" as protocol, source, path]:
            print(as_text(evaluate(read_corpus(source, Path(path)), protocol, seed=0, progress=Progress())))
        case _:
            sys.exit(__doc__)
