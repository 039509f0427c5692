"""Labels for the CNN. The teacher gives them, and the aspects' words and terms, the stars and VADER also vote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from pers_graph.progress import Advance
from pers_graph.text.aspects import Aspect
from pers_graph.text.tokens import Floats, Sequences, Vocabulary
from pers_graph.text.training.composed import CONTRASTS, from_templates, join_pairs
from pers_graph.text.training.labelled import COMPLAINT, NEUTRAL, PRAISE, TINY, WHOLE, Labelled, stacked
from pers_graph.text.training.mentions import contain, mention_chances, word_forms
from pers_graph.text.training.sample import Sample
from pers_graph.text.training.teacher import Teacher
from pers_graph.text.training.written import label_examples, read_examples

_SHORTEST, _LONGEST = 2, 40  # words in a sentence that is worth the teacher's time
_SHARE_FOR_AN_ASPECT = 0.03  # of all the sentences' weight, added to those with its words


# In logits, beside the teacher's: how much the stars and VADER move the odds of praise against complaint.
_STARS, _VADER = 3.2, 0.7
_USUAL_LIKING = 0.6
_WRITTEN_REPEATS = 2
_FROM_TEMPLATES, _FEWEST_SINGLE = 5_000, 21_000  # templates also make up for what a small corpus lacks
_JOINED_A_SENTENCE = 1


def choose_sentences(sample: Sample, aspects: Sequence[Aspect], most: int, rng: np.random.Generator) -> Sample:
    """Distinct sentences for the teacher: random, but with more of rare aspects, complaints and contrasts."""
    sentences, vocabulary = sample.sentences, sample.vocabulary
    negative = [word for word, valence in SentimentIntensityAnalyzer().lexicon.items() if valence < 0]
    weight = 1.0 + (sentences.total(vocabulary.mask([*negative, *NEGATE])) > 0)
    for aspect in aspects:
        hit = sentences.total(vocabulary.mask([form.rpartition(" ")[2] for form in word_forms(aspect)])) > 0
        weight += hit * (_SHARE_FOR_AN_ASPECT * len(sentences) / max(hit.sum(), 1))
    weight *= 1 + (sentences.total(vocabulary.mask(CONTRASTS)) > 0)
    # Sentences of the same words have the same sum of their words' random numbers.
    _, distinct = np.unique(sentences.total(rng.integers(2**32, size=len(vocabulary))), return_index=True)
    fit = distinct[(sentences.lengths[distinct] >= _SHORTEST) & (sentences.lengths[distinct] <= _LONGEST)]
    return sample[fit[np.argsort(rng.exponential(size=len(fit)) / weight[fit])[:most]]]


def make_labels(
    chosen: Sample,
    aspects: Sequence[Aspect],
    terms: Sequence[Sequence[str]],
    teacher: Teacher,
    rng: np.random.Generator,
    advance: Advance,
) -> Labelled:
    """The chosen sentences, the packaged and the user's examples, and sentences composed from all of those."""
    vocabulary, names = chosen.vocabulary, [aspect.name for aspect in aspects]
    own = [aspect for aspect in aspects if aspect.is_own]
    examples = label_examples(read_examples(), names, vocabulary)
    # The teacher reads only the examples whose labels leave something open: a user's own aspect, or a word's polarity.
    is_open = np.logical_or.reduceat(~examples.word_polarity.any(axis=1), examples.sentences.starts) | bool(own)
    written = examples[is_open]
    advance(len(examples) - len(written))
    given = vocabulary.encode([text for aspect in aspects for text in (*aspect.seeds, *aspect.examples)])
    sentences = _concatenated([written.sentences, given, chosen.sentences.packed()])
    taught, vectors = teacher.label(sentences, vocabulary, advance)

    columns = [teacher.names.index(name) if name in teacher.names else WHOLE for name in names]
    has_own_word = contain(taught.sentences, vocabulary, [form for aspect in own for form in word_forms(aspect)])
    mentioned = [
        mention_chances(taught, vectors, vocabulary, aspect, its_terms, column, has_own_word)
        for aspect, its_terms, column in zip(aspects, terms, columns, strict=True)
    ]
    liking = np.concatenate([np.full(len(written) + len(given), np.nan), chosen.liking])
    lean = _STARS * np.nan_to_num(liking - _USUAL_LIKING) + _VADER * _valence(taught.sentences, vocabulary)
    labels = Labelled(
        taught.sentences,
        np.stack([*mentioned, taught.mentioned[:, WHOLE]], axis=1),
        _leaning(taught.polarity[:, [*columns, WHOLE]], lean[:, None]),
        _leaning(taught.word_polarity, np.repeat(lean, taught.sentences.lengths)),
    )

    is_written = np.arange(len(labels)) < len(written)
    written = _filled_in(written, labels[is_written], [aspect.is_own for aspect in aspects])
    natural = stacked([*[written, examples[~is_open]] * _WRITTEN_REPEATS, labels[~is_written]])
    count = max(_FROM_TEMPLATES, _FEWEST_SINGLE - len(natural))
    composed = from_templates(count, {aspect.name: aspect.seeds for aspect in own}, int(rng.integers(2**32)))
    filled = label_examples(composed, names, vocabulary, bare_mention=1)
    for column, aspect in enumerate(aspects):
        if aspect.is_own:  # Its words may also be among the things of a packaged aspect.
            has_word = contain(filled.sentences, vocabulary, word_forms(aspect))
            filled.mentioned[has_word, column], filled.polarity[has_word, column] = 1, filled.polarity[has_word, WHOLE]
    single = stacked([natural, filled])
    return stacked([single, join_pairs(single, _JOINED_A_SENTENCE * len(single), names, vocabulary, rng)])


def _concatenated(sets: Sequence[Sequences]) -> Sequences:
    return Sequences.end_to_end(np.concatenate([s.ids for s in sets]), np.concatenate([s.lengths for s in sets]))


def _filled_in(written: Labelled, taught: Labelled, is_own: Sequence[bool]) -> Labelled:
    """The examples keep their own labels, and take the teacher's for what those do not say."""
    mentioned = np.where([*is_own, False], np.maximum(written.mentioned, taught.mentioned), written.mentioned)
    polarity = np.where(written.polarity.any(axis=2, keepdims=True), written.polarity, taught.polarity)
    words = np.where(written.word_polarity.any(axis=1, keepdims=True), written.word_polarity, taught.word_polarity)
    return replace(written, mentioned=mentioned, polarity=polarity, word_polarity=words)


def _valence(sentences: Sequences, vocabulary: Vocabulary) -> Floats:
    vader, words = SentimentIntensityAnalyzer(), np.array(vocabulary.words, dtype=object)
    texts = map(" ".join, np.split(words[sentences.ids], sentences.starts[1:]))
    return np.array([vader.polarity_scores(text)["compound"] for text in texts])


def _leaning(polarity: Floats, lean: Floats) -> Floats:
    """Shift the odds of praise against complaint. The chance that there is no opinion stays."""
    odds = np.log((polarity[..., PRAISE] + TINY) / (polarity[..., COMPLAINT] + TINY))
    praise, opinion = expit(odds + lean), 1 - polarity[..., NEUTRAL]
    return np.stack([opinion * praise, opinion * (1 - praise), 1 - opinion], axis=-1, dtype=np.float32)
