"""Trains a reader on a sample of reviews: sentences, terms, categories, labels, and the CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.categories import WordNet, categorise
from pers_graph.text.corpus import Corpus, read_corpus
from pers_graph.text.encoder import MINILM, Encoder
from pers_graph.text.examples import packaged_examples
from pers_graph.text.fitting import count_steps, fit_cnn, starting_vectors
from pers_graph.text.folded import FoldedCnn
from pers_graph.text.labels import choose_clauses, make_labels
from pers_graph.text.language import english_votes
from pers_graph.text.reader import TERM_COLUMNS, Reader
from pers_graph.text.teacher import Teacher
from pers_graph.text.terms import Term, find_terms, load_parser

SAMPLE_REVIEWS = 80_000
TOP_TERMS = 30
_PARSED_SENTENCES = 3_000
_CLAUSES_TO_CONFIRM = 100_000


def train_reader(
    sample: pl.DataFrame, aspects: Sequence[Aspect], *, corpus_size: int, cache: Path, seed: int, progress: Progress
) -> Reader:
    """`sample` has `text` and `stars` (which may be null), drawn at random from `corpus_size` reviews."""
    rng = np.random.default_rng(seed)

    with progress.stage("Sentences"):
        encoder = Encoder(MINILM, cache)
        known = [text for aspect in aspects for text in (*aspect.seeds, *aspect.examples)]
        known += [example.text for example in packaged_examples()] + encoder.whole_words()
        corpus = read_corpus(sample, known)

    parsed = corpus.sentences.unique(maintain_order=True).shuffle(seed).head(_PARSED_SENTENCES).to_list()
    with progress.stage("Aspect terms", len(parsed)) as advance:
        counts = corpus.word_counts() * (corpus_size / max(corpus.reviews, 1))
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
        corpus = corpus.in_english(english)

    with progress.stage("Teacher"):
        teacher = Teacher(cache)

    chosen = choose_clauses(corpus, aspects, rng)
    with progress.stage("Labels", len(chosen) + len(packaged_examples())) as advance:
        labels = make_labels(corpus, chosen, aspects, placed, teacher, advance)

    with progress.stage("CNN", count_steps(labels)) as advance, torch.random.fork_rng():
        torch.manual_seed(seed)
        cnn = fit_cnn(starting_vectors(corpus.vocabulary, aspects, encoder), labels, corpus, rng, advance)
        top_terms = _confirmed_terms(placed, aspects, corpus, cnn)
    return Reader(list(aspects), top_terms, corpus.vocabulary, english, cnn)


def _confirmed_terms(
    placed: Sequence[Sequence[Term]], aspects: Sequence[Aspect], corpus: Corpus, cnn: FoldedCnn
) -> pl.DataFrame:
    """Each aspect's most frequent terms, of those that the CNN mostly reads as that aspect: not a hot "dog"."""
    clauses = corpus.clauses[np.arange(min(len(corpus.clauses), _CLAUSES_TO_CONFIRM))]
    words, owners = clauses.flattened()
    balance = np.zeros((len(corpus.vocabulary), len(aspects)))  # uses that are read as the aspect, less the others
    np.add.at(balance, words, np.sign(cnn.logits(clauses)[0])[owners])
    rows = []
    for column, (aspect, terms) in enumerate(zip(aspects, placed, strict=True)):
        confirmed = [term for term in terms if balance[corpus.vocabulary.mask(list(term.forms)), column].sum() > 0]
        confirmed.sort(key=lambda term: -term.count)
        rows += [(aspect.name, term.text, term.count) for term in confirmed[:TOP_TERMS]]
    return pl.DataFrame(rows, schema=TERM_COLUMNS, orient="row")
