"""The index, on a few texts that the town's text model reads."""

import numpy as np
import pytest

from pers_graph.wishes.indexing import index_texts
from pers_graph.wishes.segment import WORD_BITS, Tone, merge
from pers_graph.wishes.terms import NO_TERM, term_of

TEXTS = [
    "We loved the crêpes. The coffee was awful.",
    "",
    "They have no patio. A crepe costs little, and the zorblat was wonderful.",
    "The patio is lovely.",
]


@pytest.fixture(scope="module")
def text_model(town):
    return town.service.models.served(town.service.graph).text_model


def uses(segment, word):
    """Each as its review's number, its sentence and its tone."""
    positions, tones = segment.postings(term_of(word))
    sentences = positions >> WORD_BITS
    return list(zip(segment.sentence_reviews[sentences], map(tuple, segment.spans[sentences]), tones, strict=True))


def same(one, other):
    return all(np.array_equal(value, getattr(other, name)) for name, value in vars(one).items())


@pytest.mark.parametrize(
    "words",
    [("fry", "fries"), ("smoothie", "smoothies"), ("sandwich", "sandwiches"), ("cafe", "cafés"), ("kid", "kid's")],
)
def test_forms_of_a_word_share_a_term(words):
    assert term_of(words[0]) == term_of(words[1]) != NO_TERM


def test_words_that_only_look_alike_do_not():
    assert len(set(map(term_of, ["diner", "dinner", "bar", "bass", "base", "dessert", "desert"]))) == 7


def test_a_word_leads_to_its_sentences_with_their_tone(text_model):
    segment = index_texts(text_model, TEXTS)
    said = {
        word: [(TEXTS[row][a:b], tone) for row, (a, b), tone in uses(segment, word)] for word in ("patio", "coffee")
    }
    assert said["patio"] == [("They have no patio.", Tone.DENIED), ("The patio is lovely.", Tone.PRAISED)]
    assert said["coffee"] == [("The coffee was awful.", Tone.FAULTED)]
    assert [row for row, _, _ in uses(segment, "crepe")] == [0, 2]
    assert [row for row, _, _ in uses(segment, "zorblat")] == [2]


def test_merging_and_dropping_equal_indexing_afresh(text_model):
    whole = index_texts(text_model, TEXTS)
    assert same(merge([index_texts(text_model, TEXTS[:1]), index_texts(text_model, TEXTS[1:])]), whole)
    assert same(whole.keeping(np.array([True, True, False, True])), index_texts(text_model, [*TEXTS[:2], TEXTS[3]]))
    assert same(whole.keeping(np.zeros(4, bool)), index_texts(text_model, []))
