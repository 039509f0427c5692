"""Measure the ranker on the reviews in PERS_HOME, which has been built once. It only reads.

    python benchmarks/ranking.py speed|worth [SEEDS]

speed: the CPU time of training, of an update, of a live list and of a batch.
worth: NDCG@20 on the last half year without each kind of feature, as the mean over SEEDS trainings (default 1).
"""

import sys
import time
from dataclasses import replace

import numpy as np

from pers_graph import Pers
from pers_graph.evaluation import metrics
from pers_graph.evaluation.on_graph import read_reviews
from pers_graph.evaluation.splits import REGULAR_REVIEWS, time_split
from pers_graph.progress import Progress
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.fm.scorer import FmScorer
from pers_graph.ranking.fm.training import fit_weights, gather_examples, prior_weights
from pers_graph.ranking.histories import histories
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.refreshing import refresh_ranker
from pers_graph.ranking.training import fit_ranker, train_ranker, training_data

TIMED_USERS = 3000
LEFT_OUT = [
    (),
    ("popularity", "trend"),
    ("quality",),
    ("audience",),
    ("taste", "sequence"),
    ("distance",),
    ("category",),
    ("aspects",),
    ("words",),
    ("friends",),
]


def speed(corpus: Corpus) -> None:
    start = time.process_time()
    ranker = train_ranker(corpus, RankingConfig(), seed=0, progress=Progress())
    print(f"training: {time.process_time() - start:.0f} s of CPU")
    for name, left_out in (("an update", 0), ("an update that learns the likeness of places again", 0.02)):
        changed = corpus.only(np.random.default_rng(0).random(len(corpus.visits)) >= left_out)
        start = time.process_time()
        refresh_ranker(ranker, changed)
        print(f"{name}: {time.process_time() - start:.1f} s of CPU")
    people = histories(corpus, corpus.visits["user"].sample(TIMED_USERS, with_replacement=True, seed=0))
    category = ranker.catalog.category_keys[1:2]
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


def worth(corpus: Corpus, seeds: int) -> None:
    """Friendships have no dates. They are put back here, so their worth is an upper bound."""
    split, config = time_split(corpus, seed=0), RankingConfig()
    train = replace(split.train, friendships=corpus.friendships)
    people = histories(train, split.users)
    regular = np.array([len(history.been_to) >= REGULAR_REVIEWS for history in people])
    data = training_data(train, config, seed=0, progress=Progress())
    state = fit_ranker(train, replace(data, config=config.overridden({"scorer": "popularity"}))).state
    examples = gather_examples(data, np.random.default_rng(0))
    if examples is None:
        sys.exit("Too few people liked a new place to learn from.")
    for kinds in LEFT_OUT:
        fm, found = config.fm.overridden({"without": kinds}), []
        for seed in range(seeds):
            prior = prior_weights(data, fm)
            scorer = FmScorer.with_weights(fit_weights(prior, examples, fm, np.random.default_rng(seed)), data)
            rankings = Ranker(state, scorer).rank(people, Filters(), metrics.LONGEST, because=False)
            lists = [ranking.places for ranking in rankings]
            found.append(metrics.measure(lists, split.liked)[:, metrics.NDCG, -1])
        ndcg = np.mean(found, axis=0)
        name = ", ".join(kinds) or "nothing"
        print(f"without {name}: regular {ndcg[regular].mean():.4f}, light {ndcg[~regular].mean():.4f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["speed"], ["worth"]):
        sys.exit(__doc__)
    with Pers.open() as pers:
        reviews = read_reviews(pers.graph, RankingConfig(), Progress()).corpus
    if sys.argv[1] == "speed":
        speed(reviews)
    else:
        worth(reviews, seeds=int(sys.argv[2]) if sys.argv[2:] else 1)
