"""Brings a trained Ranker up to date with its corpus, and keeps its weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.progress import Progress
from pers_graph.ranking.arrays import Ints
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.cataloguing import make_catalog
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.disliked import disliked_places
from pers_graph.ranking.features.likeness import NEW, Likeness
from pers_graph.ranking.features.snapshotting import counted_visits, snapshot_with
from pers_graph.ranking.features.words import with_more_texts
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.ranker import Ranker, RankerState
from pers_graph.ranking.scorer import TrainingData
from pers_graph.ranking.text_embedder import TextVectors
from pers_graph.ranking.turnover import sketch_of, turnover


def refresh_ranker(last: Ranker, corpus: Corpus, new_texts: Sequence[tuple[int, str]] = ()) -> Ranker:
    """`corpus` holds all places, reviews and events as they now stand, and needs no text vectors.

    Its places are matched to `last`'s by id. `new_texts` holds the place and text of each review added since `last`.
    """
    places, texts = np.array([place for place, _ in new_texts], np.int64), [text for _, text in new_texts]
    return refresh_with_vectors(last, corpus, places, last.state.embedder.embed(texts))


def refresh_with_vectors(last: Ranker, corpus: Corpus, text_places: Ints, text_vectors: TextVectors) -> Ranker:
    """`refresh_ranker`, with the new texts embedded already."""
    if not len(corpus.places):
        raise BadInput("There are no places to rank. Load some with `pers load`.")
    state, config = last.state, last.state.config
    catalog = make_catalog(corpus, config.regions)
    ids = corpus.places["id"]
    old_numbers = ids.replace_strict(last.catalog.ids, range(len(last.catalog)), default=NEW, return_dtype=pl.Int64)
    numbers = old_numbers.to_numpy()
    timeline = Interactions.of(corpus, catalog.last_days)
    interactions = timeline.latest()
    past = counted_visits(interactions)

    likeness, likeness_from = Likeness.carried(last.snapshot, catalog, numbers), state.likeness_from
    likeness = likeness._replace(words=with_more_texts(likeness.words, text_places, text_vectors))
    if _likeness_is_due(state, catalog, numbers, len(past)):
        likeness, likeness_from = likeness.relearned(catalog, past, config.features), (len(catalog), len(past))

    snapshot = snapshot_with(likeness, catalog, timeline, past, config.features, last.snapshot.common_categories)
    data = TrainingData(
        interactions=interactions,
        timeline=timeline,
        text_vectors=np.empty((len(corpus.visits), 0), np.int8),
        friendships=corpus.friendships,
        snapshot=snapshot,
        faulted=corpus.faulted,
        config=config,
        seed=state.seed,
        progress=Progress(),
        previous=last.scorer,
    )
    state = replace(
        state,
        snapshot=snapshot,
        faulted=corpus.faulted,
        disliked=disliked_places(interactions, corpus.faulted, config.features, config.rules),
        exposure=np.where(numbers == NEW, 0, state.exposure[numbers]),
        likeness_from=likeness_from,
    )
    return Ranker(state, last.scorer.refreshed(data))


def retraining_due(ranker: Ranker, corpus: Corpus) -> str | None:
    """Why the ranker's weights should be learned again, or None if they still fit."""
    changed = turnover(sketch_of(corpus), ranker.state.trained_on)
    if not changed or changed < ranker.state.config.retrain_after:
        return None
    return f"About {changed:.0%} of the reviews and events have come, gone or changed since the ranker was trained."


def _likeness_is_due(state: RankerState, catalog: Catalog, old_numbers: Ints, visits: int) -> bool:
    growth = np.abs(np.subtract((len(catalog), visits), state.likeness_from)) / np.maximum(state.likeness_from, 1)
    # Each region has axes of its own, so two that have grown together need new ones.
    kept = old_numbers != NEW
    pairs = np.unique(np.stack([catalog.regions[kept], state.snapshot.catalog.regions[old_numbers[kept]]]), axis=1)
    merged = len(np.unique(pairs[0])) < pairs.shape[1]
    return merged or bool(growth.max() > state.config.relearn_likeness_after)
