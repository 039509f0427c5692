"""Trains a reader on a sample of reviews: sentences, terms, categories, labels, and the CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from torch.nn import functional as F
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.categories import WordNet, categorise
from pers_graph.text.cnn import Cnn
from pers_graph.text.corpus import read_corpus
from pers_graph.text.encoder import Encoder
from pers_graph.text.examples import packaged_examples
from pers_graph.text.labels import make_labels
from pers_graph.text.language import english_votes
from pers_graph.text.reader import TERM_COLUMNS, Reader
from pers_graph.text.terms import find_terms, load_parser

SAMPLE_REVIEWS = 120_000


def train_reader(
    sample: pl.DataFrame, aspects: Sequence[Aspect], *, corpus_size: int, cache: Path, seed: int, progress: Progress
) -> Reader:
    """`sample` has `text` and `stars` (which may be null), drawn at random from `corpus_size` reviews."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    with progress.stage("Sentences"):
        encoder = Encoder(cache)
        own = [text for aspect in aspects for text in (*aspect.words, *aspect.examples)]
        corpus = read_corpus(sample, [*own, *(each.text for each in packaged_examples()), *encoder.whole_words()])
    parsed = corpus.sentences.shuffle(seed).head(2000).to_list()
    with progress.stage("Aspect terms", len(parsed)) as advance:
        counts = corpus.word_counts() * (corpus_size / max(len(sample), 1))
        terms = find_terms(
            load_parser(cache),
            parsed,
            word_counts=dict(zip(corpus.vocabulary.words, counts.tolist(), strict=True)),
            corpus_size=corpus_size,
            opinion_words=SentimentIntensityAnalyzer().lexicon,
            advance=advance,
        )
    with progress.stage("Categories"):
        wordnet = WordNet(cache)
        placed = categorise(terms, aspects, wordnet, encoder)
        english = english_votes(corpus.vocabulary, wordnet)
    chosen = rng.permutation(len(corpus.clauses))[: min(12_000, len(corpus.clauses) // 4)]
    with progress.stage("Labels", len(chosen)) as advance:
        labels = make_labels(corpus, chosen, aspects, placed, encoder, advance)
    steps = 200 + len(chosen) // 30
    with progress.stage("CNN", steps) as advance:
        cnn = Cnn(F.normalize(encoder.word_vectors(corpus.vocabulary.words)) * 8, 2 * len(aspects))
        cnn.vectors.requires_grad_(False)
        optimiser = torch.optim.Adam(cnn.parameters(), 3e-3)
        for _ in range(steps):
            batch = rng.integers(len(labels.clauses), size=256)
            mentioned, praised = cnn.head(F.dropout(cnn(labels.clauses[batch]), 0.3)).chunk(2, dim=1)
            loss = F.binary_cross_entropy_with_logits(mentioned, labels.mentioned[batch])
            loss += F.binary_cross_entropy_with_logits(praised, labels.praised[batch, None].expand_as(praised)) / 2
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            advance(1)
    rows = [
        (aspect.name, term.text, term.count)
        for aspect, each in zip(aspects, placed, strict=True)
        for term in sorted(each, key=lambda term: -term.count)[:30]
    ]
    table = pl.DataFrame(rows, schema=TERM_COLUMNS, orient="row")
    return Reader(list(aspects), table, corpus.vocabulary, english, cnn.fold())
