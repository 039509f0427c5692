"""Trains the model on a sample of reviews: sentences, terms, categories, labels, and the CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.config import TextConfig
from pers_graph.text.model import TERM_COLUMNS, AspectSentimentModel
from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.training.categories import WordNet, categorise
from pers_graph.text.training.encoder import MINILM, Encoder
from pers_graph.text.training.examples import packaged_examples
from pers_graph.text.training.fitting import count_steps, fit_cnn, starting_vectors
from pers_graph.text.training.labels import choose_clauses, make_labels
from pers_graph.text.training.language import english_votes
from pers_graph.text.training.sample import Sample, read_sample
from pers_graph.text.training.teacher import Teacher
from pers_graph.text.training.terms import Term, find_terms, load_parser

TOP_TERMS = 30
_PARSED_SENTENCES = 3_000
_CLAUSES_TO_CONFIRM = 100_000


def train_model(
    reviews: pl.DataFrame,
    aspects: Sequence[Aspect],
    config: TextConfig,
    *,
    corpus_size: int,
    cache: Path,
    seed: int,
    progress: Progress,
) -> AspectSentimentModel:
    """`reviews` has `text` and `stars` (which may be null), drawn at random from `corpus_size` reviews."""
    rng = np.random.default_rng(seed)

    with progress.stage("Sentences"):
        encoder = Encoder(MINILM, cache)
        known = [text for aspect in aspects for text in (*aspect.seeds, *aspect.examples)]
        known += [example.text for example in packaged_examples()] + encoder.whole_words()
        sample = read_sample(reviews, known)

    parsed = sample.sentences.unique(maintain_order=True).shuffle(seed).head(_PARSED_SENTENCES).to_list()
    with progress.stage("Aspect terms", len(parsed)) as advance:
        counts = sample.word_counts() * (corpus_size / max(sample.reviews, 1))
        terms = find_terms(
            load_parser(cache),
            parsed,
            word_counts=dict(zip(sample.vocabulary.words, counts.tolist(), strict=True)),
            corpus_size=corpus_size,
            opinion_words=SentimentIntensityAnalyzer().lexicon,
            advance=advance,
        )

    with progress.stage("Categories"):
        wordnet = WordNet(cache)
        placed = categorise(terms, aspects, wordnet, encoder)
        english = english_votes(sample.vocabulary, wordnet)
        sample = sample.in_english(english)

    with progress.stage("Teacher"):
        teacher = Teacher(config.teacher, cache)

    chosen = choose_clauses(sample, aspects, config.labelled_sentences, rng)
    with progress.stage("Labels", len(chosen) + len(packaged_examples())) as advance:
        labels = make_labels(sample, chosen, aspects, placed, teacher, advance)

    steps = count_steps(labels, config.steps)
    with progress.stage("CNN", steps) as advance, torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        cnn = fit_cnn(starting_vectors(sample.vocabulary, aspects, encoder), labels, sample, steps, rng, advance)
        top_terms = _confirmed_terms(placed, aspects, sample, cnn)
    return AspectSentimentModel(list(aspects), top_terms, sample.vocabulary.words, english, cnn)


def _confirmed_terms(
    placed: Sequence[Sequence[Term]], aspects: Sequence[Aspect], sample: Sample, cnn: QuantisedCnn
) -> pl.DataFrame:
    """Each aspect's most frequent terms, of those that the CNN mostly reads as that aspect: not a hot "dog"."""
    clauses = sample.clauses[np.arange(min(len(sample.clauses), _CLAUSES_TO_CONFIRM))]
    words, owners = clauses.flattened()
    balance = np.zeros((len(sample.vocabulary), len(aspects)))  # uses that are read as the aspect, less the others
    np.add.at(balance, words, np.sign(cnn.logits(clauses)[0])[owners])
    rows = []
    for column, (aspect, terms) in enumerate(zip(aspects, placed, strict=True)):
        confirmed = [term for term in terms if balance[sample.vocabulary.mask(list(term.forms)), column].sum() > 0]
        confirmed.sort(key=lambda term: -term.count)
        rows += [(aspect.name, term.text, term.count) for term in confirmed[:TOP_TERMS]]
    return pl.DataFrame(rows, schema=TERM_COLUMNS, orient="row")
