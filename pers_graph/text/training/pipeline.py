"""Trains the model on a sample of reviews: sentences, terms, categories, labels, and the CNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.config import TextConfig
from pers_graph.text.model import TERM_COLUMNS, AspectSentimentModel
from pers_graph.text.phrases.dictionary import Dictionary
from pers_graph.text.phrases.training import learn_lexicon
from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import words_in
from pers_graph.text.training.categories import categorise
from pers_graph.text.training.composed import TEMPLATES
from pers_graph.text.training.encoder import MINILM, Encoder
from pers_graph.text.training.fitting import fit_cnn, starting_vectors
from pers_graph.text.training.labels import choose_sentences, make_labels
from pers_graph.text.training.language import english_votes
from pers_graph.text.training.mentions import word_forms
from pers_graph.text.training.sample import MOST_SENTENCES, Sample, encode_sample
from pers_graph.text.training.teacher import Teacher
from pers_graph.text.training.terms import Term, find_terms, load_parser
from pers_graph.text.training.wordnet import WordNet
from pers_graph.text.training.written import read_examples, texts_of

TOP_TERMS = 30
_PARSED_SENTENCES = 3_000
_LABELS_A_STEP = 37  # so each label is seen about five times
_SENTENCES_TO_CONFIRM = 60_000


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
    rng, opinion_words = np.random.default_rng(seed), SentimentIntensityAnalyzer().lexicon

    with progress.stage("Sentences"):
        encoder = Encoder(MINILM, cache)
        packaged = [*texts_of(read_examples()), TEMPLATES.read_text(encoding="utf-8")]
        general = words_in([*packaged, *NEGATE, *filter(str.isalpha, opinion_words), *encoder.whole_words()])
        given = words_in(text for aspect in aspects for text in (*aspect.seeds, *aspect.examples))
        sentences = split_sentences(reviews["text"]).head(MOST_SENTENCES)
        sample = encode_sample(sentences, reviews["stars"], [*general, *given])
        vocabulary = sample.vocabulary

    parsed = sentences["sentence"].unique(maintain_order=True).shuffle(seed).head(_PARSED_SENTENCES).to_list()
    with progress.stage("Aspect terms", len(parsed)) as advance:
        counts = sample.word_counts() * (corpus_size / max(sentences["row"].n_unique(), 1))
        terms = find_terms(
            load_parser(cache),
            parsed,
            word_counts=dict(zip(vocabulary.words, counts.tolist(), strict=True)),
            corpus_size=corpus_size,
            opinion_words=opinion_words,
            advance=advance,
        )

    with progress.stage("Categories"):
        wordnet = WordNet(cache)
        placed = categorise(terms, aspects, wordnet, encoder)
        english = english_votes(vocabulary, wordnet)
        sample = sample[sample.sentences.total(english) >= 0]

    with progress.stage("Phrases"):
        lexicon = learn_lexicon(sentences, Dictionary(wordnet.open), opinion_words)

    with progress.stage("Teacher"):
        teacher = Teacher(config.teacher, cache)
        meanings = [encoder.word_vectors(vocabulary.words), teacher.word_vectors(vocabulary.words, general)]

    chosen = choose_sentences(sample, aspects, config.labelled_sentences, rng)
    with progress.stage("Labels", len(chosen.sentences) + len(read_examples())) as advance:
        forms = [[form for term in its_terms for form in term.forms] for its_terms in placed]
        labels = make_labels(chosen, aspects, forms, teacher, rng, advance)

    steps = min(config.steps, len(labels) // _LABELS_A_STEP)
    with progress.stage("CNN", steps) as advance, torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        naming = [vocabulary.mask([*word_forms(aspect), *its]) for aspect, its in zip(aspects, forms, strict=True)]
        vectors = starting_vectors(sample, aspects, meanings)
        cnn = fit_cnn(vectors, np.stack(naming, axis=1), labels, sample, steps, rng, advance)
        top_terms = _confirmed_terms(placed, aspects, sample, cnn)
    return AspectSentimentModel(list(aspects), top_terms, vocabulary.words, english, cnn, lexicon)


def _confirmed_terms(
    placed: Sequence[Sequence[Term]], aspects: Sequence[Aspect], sample: Sample, cnn: QuantisedCnn
) -> pl.DataFrame:
    """Each aspect's most frequent terms, of those that the CNN mostly reads as that aspect: not a hot "dog"."""
    sentences = sample.sentences[np.arange(min(len(sample.sentences), _SENTENCES_TO_CONFIRM))].packed()
    verdicts = np.sign(cnn.logits(sentences).mentioned)
    balance = np.zeros((len(sample.vocabulary), len(aspects)))  # uses that are read as the aspect, less the others
    np.add.at(balance, sentences.ids, np.repeat(verdicts, sentences.lengths, axis=0))
    rows = []
    for column, (aspect, terms) in enumerate(zip(aspects, placed, strict=True)):
        confirmed = [term for term in terms if balance[sample.vocabulary.mask(term.forms), column].sum() > 0]
        confirmed.sort(key=lambda term: -term.count)
        rows += [(aspect.name, term.text, term.count) for term in confirmed[:TOP_TERMS]]
    return pl.DataFrame(rows, schema=TERM_COLUMNS, orient="row")
