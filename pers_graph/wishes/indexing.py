"""Makes a segment of texts that the text model has parsed, so that no text is split or read twice."""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.aspects.mentions import NEUTRAL_BAND
from pers_graph.text.model import AspectSentimentModel
from pers_graph.text.parsed import ParsedTexts
from pers_graph.text.phrases.words import Words
from pers_graph.text.tokens import UNKNOWN, Bools, Floats, Ints
from pers_graph.wishes.segment import WORD_BITS, Segment, Tone, merge, run_starts
from pers_graph.wishes.terms import NEGATIONS, NO_TERM, term_of

NEGATION_REACH = 3  # words, as in "don't have a patio"
# A quote's merit by its length in words: a fragment proves little, and a long sentence is seldom about one thing.
QUOTE_LENGTHS, QUOTE_FITS = (3, 8, 18, 34), (0, 1, 1, 0)
NEUTRAL_MERIT = 0.3  # of a sentence with no opinion, such as "They have live jazz on Fridays."
HIGHEST_MERIT = np.iinfo(np.uint8).max

Analysed = tuple[pl.DataFrame, pl.DataFrame, Segment]


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def index_parsed(parsed: ParsedTexts, model: AspectSentimentModel, texts: Sequence[str]) -> Segment:
    """`texts` holds at least `parsed.rows`."""
    words, numbers = _distinct_words(parsed, model)
    terms, term_numbers = np.unique(np.array([NO_TERM, *map(term_of, words)]), return_inverse=True)
    term_numbers = term_numbers[1:].astype(np.min_scalar_type(len(terms)))[numbers]
    sentence = np.repeat(np.arange(len(parsed.lengths), dtype=np.uint32), parsed.lengths)
    place_in_sentence = np.arange(len(numbers)) - parsed.encoded.starts[sentence]
    # The last place stays empty, so that no phrase runs on into the next sentence.
    kept = np.flatnonzero((term_numbers > 0) & (place_in_sentence < 2**WORD_BITS - 1) & parsed.english[sentence])
    kept = kept[term_numbers[kept].argsort(kind="stable")]
    counts = np.bincount(term_numbers[kept], minlength=len(terms))

    polarity = parsed.word_polarities()
    tones = np.uint8(Tone.NEUTRAL) + (polarity > NEUTRAL_BAND) - (polarity < -NEUTRAL_BAND)
    tones[_follow_negations(parsed, words, numbers)] = Tone.DENIED
    return Segment(
        terms[counts > 0],
        run_starts(counts[counts > 0]),
        sentence[kept] << WORD_BITS | place_in_sentence[kept].astype(np.uint32),
        tones[kept],
        parsed.sentences["row"].to_numpy().astype(np.uint32) - np.uint32(parsed.rows.start),
        parsed.sentences.select("start", "end").to_numpy(order="c").astype(np.uint32),
        _merits(parsed, sentence, polarity),
        np.array([checksum(texts[row]) for row in parsed.rows], np.uint32),
    )


def _distinct_words(parsed: ParsedTexts, model: AspectSentimentModel) -> tuple[list[str], Ints]:
    """And which of them each word of the texts is. Only words that the model does not know are compared as text."""
    ids = parsed.encoded.ids
    is_unknown = ids == UNKNOWN
    is_used = np.bincount(ids, minlength=len(model.words)) > 0
    is_used[UNKNOWN] = False
    known = [model.words[number] for number in np.flatnonzero(is_used).tolist()]
    numbers, unknown = (np.cumsum(is_used) - 1)[ids], parsed.words.filter(is_unknown)
    numbers[is_unknown] = len(known) + unknown.rank("dense").to_numpy().astype(np.int64) - 1
    return known + unknown.unique().sort().to_list(), numbers


def _follow_negations(parsed: ParsedTexts, words: list[str], numbers: Ints) -> Bools:
    """[words] A mark or "but" ends a negation's reach."""
    neighbours = Words(parsed.words, parsed.lengths)
    reached = np.array([word in NEGATIONS for word in words], bool)[numbers]
    carries = np.array([word[0].isalnum() and word not in ("but", "only") for word in words], bool)[numbers]
    follows = np.zeros(len(numbers), bool)
    for _ in range(NEGATION_REACH):
        reached = neighbours.previous(reached) & carries
        follows |= reached
    return follows


def _merits(parsed: ParsedTexts, sentence: Ints, polarity: Floats) -> NDArray[np.uint8]:
    count = len(parsed.lengths)
    kindness = np.bincount(sentence, polarity, count) / np.maximum(parsed.lengths, 1)
    complains = np.bincount(sentence[polarity < -NEUTRAL_BAND], minlength=count) > 0
    merit = np.interp(parsed.lengths, QUOTE_LENGTHS, QUOTE_FITS) * np.interp(kindness, (0, 1), (NEUTRAL_MERIT, 1))
    return np.asarray(HIGHEST_MERIT * merit * ~complains, np.uint8)


def analyse_and_index(model: AspectSentimentModel, texts: Sequence[str]) -> Analysed:
    """What `model.analyse` returns, and the texts' segment, from one pass over them."""
    parts = model.map_parsed(lambda parsed: (*model.opinions_in(parsed), index_parsed(parsed, model, texts)), texts)
    mentions, phrases, segments = zip(*parts, strict=True)
    return pl.concat(mentions), pl.concat(phrases), merge(segments)


def index_texts(model: AspectSentimentModel, texts: Sequence[str]) -> Segment:
    return merge(model.map_parsed(lambda parsed: index_parsed(parsed, model, texts), texts))
