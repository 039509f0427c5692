"""Builds a Ranker from a Corpus."""

from dataclasses import replace

import numpy as np
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.progress import Progress
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.because import FIRST_PAGE
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.cataloguing import make_catalog
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.disliked import disliked_places
from pers_graph.ranking.features.snapshotting import take_snapshot
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.histories import Histories
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.ranker import Ranker, RankerState
from pers_graph.ranking.scorer import TrainingData, find_scorer
from pers_graph.ranking.text_embedder import TextEmbedder
from pers_graph.ranking.turnover import sketch_of, turnover

EXPOSURE_USERS = 2000
PRIOR_LISTS = 20  # A region with few lists in the sample tells little.


def train_ranker(
    corpus: Corpus, config: RankingConfig, *, seed: int, progress: Progress, last: Ranker | None = None
) -> Ranker:
    """Features are always computed anew. The scorer may keep what `last` learned, if that still fits."""
    return fit_ranker(corpus, training_data(corpus, config, seed=seed, progress=progress), last)


def fit_ranker(corpus: Corpus, data: TrainingData, last: Ranker | None = None) -> Ranker:
    config, sketch = data.config, sketch_of(corpus)
    if last and _still_fits(last.state, config, data.seed, sketch) and last.state.embedder.equals(corpus.embedder):
        data, sketch = replace(data, previous=last.scorer), last.state.trained_on
    state = RankerState(
        config=config,
        seed=data.seed,
        snapshot=data.snapshot,
        embedder=corpus.embedder,
        faulted=data.faulted,
        disliked=disliked_places(data.interactions, data.faulted, config.features, config.rules),
        exposure=np.zeros(len(data.catalog)),
        trained_on=sketch,
        likeness_from=(len(data.catalog), len(data.interactions)),
        notes=_notes(corpus, data.catalog, config),
    )
    ranker = Ranker(state, find_scorer(config.scorer).train(data))
    return Ranker(replace(state, exposure=_exposure(ranker, data)), ranker.scorer) if config.rules.variety else ranker


def kept_embedder(last: Ranker | None, corpus: Corpus, config: RankingConfig, seed: int) -> TextEmbedder | None:
    """The weights read words on the axes of one embedder, so a build that will keep them must keep that too."""
    fits = last and last.state.embedder.words and _still_fits(last.state, config, seed, sketch_of(corpus))
    return last.state.embedder if last and fits else None


def _exposure(ranker: Ranker, data: TrainingData) -> Floats:
    """[places] the share of the top tens of its region that hold each, among a sample of the latest reviewers."""
    visits, regions = data.interactions, data.catalog.regions
    authors = visits.users[np.argsort(visits.ages, kind="stable")]  # newest first
    histories = Histories(data.timeline, data.text_vectors, data.friendships)
    latest = pl.Series(authors[authors >= 0]).unique(maintain_order=True).head(EXPOSURE_USERS)
    shown, lists = np.zeros(len(regions)), np.zeros(regions.max() + 1)
    for ranking in ranker.rank([histories.of(user) for user in latest], Filters(), FIRST_PAGE, because=False):
        shown[ranking.places] += 1
        lists[regions[ranking.places[:1]]] += 1
    shares: Floats = shown / (lists[regions] + PRIOR_LISTS)
    return shares


def training_data(corpus: Corpus, config: RankingConfig, *, seed: int, progress: Progress) -> TrainingData:
    if not len(corpus.places):
        raise BadInput("There are no places to rank. Load some with `pers load`.")
    with progress.stage("Ranking features"):
        catalog = make_catalog(corpus, config.regions)
        timeline = Interactions.of(corpus, catalog.last_days)
        interactions = timeline.latest()
        snapshot = take_snapshot(catalog, timeline, corpus.text_vectors, config.features)
    return TrainingData(
        interactions,
        timeline,
        corpus.text_vectors,
        corpus.friendships,
        snapshot,
        corpus.faulted,
        config,
        seed,
        progress,
    )


def _still_fits(last: RankerState, config: RankingConfig, seed: int, sketch: Ints) -> bool:
    return last.config == config and last.seed == seed and turnover(sketch, last.trained_on) < config.retrain_after


def _notes(corpus: Corpus, catalog: Catalog, config: RankingConfig) -> list[str]:
    visits, unlocated = corpus.visits, int(np.isnan(catalog.xyz[:, 0]).sum())
    days = visits["day"].drop_nulls().to_numpy()
    span = np.ptp(np.quantile(days, [0.01, 0.99])) if len(days) else np.inf
    short = span < 2 * config.fm.examples.horizon_days
    missing = {
        "No place has coordinates, so distance plays no part.": unlocated == len(catalog),
        f"{unlocated:,} of {len(catalog):,} places have no coordinates.": 0 < unlocated < len(catalog),
        "No place has a category.": not catalog.category_keys,
        "No review has stars, so likes are read from the texts.": visits["stars"].null_count() == len(visits),
        "No review has a date, so trends play no part.": not len(days),
        f"The reviews span only {span:.0f} days, so trends are learned from short windows.": short,
        "No review mentions an aspect.": np.isnan(corpus.polarity).all(),
        "There are no friendships.": not len(corpus.friendships),
    }
    return [note for note, applies in missing.items() if applies]
