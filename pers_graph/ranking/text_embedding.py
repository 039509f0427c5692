"""Learns word vectors from what sets places' reviews apart (latent semantic analysis), and embeds every review.

Only the oldest reviews teach the vectors, so that they do not reveal which places became popular later.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds

from pers_graph.aspects.mentions import MentionTables
from pers_graph.progress import Progress
from pers_graph.ranking.arrays import TINY, Ints
from pers_graph.ranking.corpus import Corpus
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.text_embedder import TextEmbedder, length_scale, split_words

ReadTexts = Callable[
    [pl.DataFrame], Sequence[str]
]  # the texts of some rows of `MentionTables.reviews`; empty where there is none

TEACHING_SHARE = 1 / 3
TEACHING_PLACES, TEXTS_A_PLACE = 3000, 40
FEWEST_PLACES_A_WORD = 3
ROWS_A_DIMENSION = 3  # With fewer places or words, fewer dimensions are used.
PLACE_SHRINKAGE, PLACE_EXPONENT = 5, 0.75  # A place with more texts counts for somewhat more.
SVD_TOLERANCE = 1e-2
TEXTS_A_BATCH = 20_000


def with_texts(
    corpus: Corpus,
    tables: MentionTables,
    read: ReadTexts,
    config: FeaturesConfig,
    progress: Progress,
    embedder: TextEmbedder | None = None,
) -> Corpus:
    """Adds `embedder` and `text_vectors` to the corpus that was made from `tables`. No text is kept.

    The embedder is learned from the texts, unless one is given.
    """
    if not config.word_dimensions:
        return corpus
    count, reviews = len(corpus.visits), tables.reviews.filter(~pl.col("is_tip"))
    with progress.stage("Words of reviews", count) as advance, ThreadPoolExecutor(1) as reader:
        if embedder is None:
            rows = _teaching_rows(corpus)
            embedder = fit_embedder(read(reviews[rows]), corpus.visits["place"].to_numpy()[rows], config)
        if not embedder.words:
            return corpus
        vectors = np.zeros((count, len(embedder.mean)), np.int8)
        batches = np.array_split(np.arange(count), count // TEXTS_A_BATCH + 1)
        coming = reader.submit(read, reviews[batches[0]])
        for number, batch in enumerate(batches, 1):
            texts = coming.result()
            if number < len(batches):  # The next batch is fetched while this one is embedded.
                coming = reader.submit(read, reviews[batches[number]])
            vectors[batch] = embedder.embed(texts)
            advance(len(batch))
    return replace(corpus, embedder=embedder, text_vectors=vectors)


def _teaching_rows(corpus: Corpus) -> Ints:
    """Of the oldest reviews that mention anything, a few for each of the busiest places, and one for each author."""
    written = corpus.visits.with_row_index("row").filter(np.isfinite(corpus.polarity).sum(axis=1) > 0)
    oldest = written.sort("day", "place", "user").head(int(TEACHING_SHARE * len(written)))
    oldest = oldest.filter((pl.col("user") < 0) | pl.struct("user", "place").is_last_distinct())
    busiest = oldest.group_by("place").len().sort("len", "place", descending=True).head(TEACHING_PLACES)
    chosen = oldest.join(busiest, on="place", how="semi", maintain_order="left")
    return chosen.filter(pl.int_range(pl.len()).reverse().over("place") < TEXTS_A_PLACE)["row"].to_numpy()


def fit_embedder(texts: Sequence[str], places: Ints, config: FeaturesConfig) -> TextEmbedder:
    """`places` holds each text's place."""
    _, places, sizes = np.unique(places, return_inverse=True, return_counts=True)
    words = _common_words(texts, places, config.vocabulary)
    dimensions = min(config.word_dimensions, min(len(sizes), len(words)) // ROWS_A_DIMENSION)
    if dimensions < 2:
        return TextEmbedder.blank()
    unfitted = replace(TextEmbedder.blank(), words=words)
    numbers = [np.array(unfitted.word_numbers(text), np.int32) for text in texts]
    lengths, columns = np.array(list(map(len, numbers))), np.concatenate(numbers)
    rarity = np.log(len(texts) / np.bincount(columns))  # inverse document frequency
    weights = rarity[columns] / length_scale(lengths).repeat(lengths)
    by_text = csr_array((weights.astype(np.float32), columns, np.cumsum([0, *lengths])), (len(texts), len(words)))
    shares = (sizes[places] + PLACE_SHRINKAGE) ** -PLACE_EXPONENT
    by_place = csr_array((shares.astype(np.float32), (places, np.arange(len(texts))))) @ by_text
    if not by_place.count_nonzero():  # Every text has the same words.
        return TextEmbedder.blank()
    axes = svds(by_place, dimensions, tol=SVD_TOLERANCE, rng=np.random.default_rng(0))[2].T
    embedded = by_text @ axes
    spread = embedded.std(axis=0) + np.sqrt(TINY)  # Each dimension is scaled to count alike.
    return TextEmbedder(
        words, (rarity[:, None] * axes / spread).astype(np.float32, order="C"), embedded.mean(0) / spread
    )


def _common_words(texts: Sequence[str], places: Ints, most: int) -> list[str]:
    """Those that are used of the most places."""
    place_counts: Counter[bytes] = Counter()
    order = np.argsort(places, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(places[order])) + 1):
        place_counts.update(set().union(*(split_words(texts[row]) for row in rows)))
    ranked = sorted((-count, word) for word, count in place_counts.items() if count >= FEWEST_PLACES_A_WORD)
    return [word.decode() for _, word in ranked[:most]]
