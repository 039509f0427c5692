"""Learns the meanings of words from an index. Only a build does this, since it needs the pretrained encoder."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from pers_graph.explain.quotes.checking import HARM, HARMS
from pers_graph.explain.quotes.screening import has_unfit_words
from pers_graph.text.model import AspectSentimentModel
from pers_graph.text.phrases.english import EMPTY_NOUNS, VAGUE_NOUNS
from pers_graph.text.phrases.lexicon import Role
from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import Floats, Ints
from pers_graph.text.training.encoder import MINILM, Encoder
from pers_graph.text.training.written import read_examples, texts_of
from pers_graph.wishes.config import WishesConfig
from pers_graph.wishes.harm import fit_weights
from pers_graph.wishes.index import WishIndex
from pers_graph.wishes.meanings import TINY, Meanings, excess, unit_length
from pers_graph.wishes.terms import NO_TERM, term_of

MOST_USUAL_WORDS, FEWEST_USES = 10_000, 3
TEACHING_WORDS, TEACHING_PLACES = 4_000, 4_000  # The commonest and the busiest teach the topics.
ROWS_A_TOPIC = 3  # With fewer places or words, fewer topics are used.
SPARE_TOPICS, POWER_STEPS = 32, 2  # of the randomised SVD (Halko, Martinsson and Tropp, 2011)
EVENING = 0.5  # 1 would give every word the same say in the topics, and 0 leave it to those that vary most
CELLS_A_BLOCK = 4_000_000
# A word whose vector lies this close to the mean of these is taken for a person's name.
FIRST_NAMES = ("steve", "karen", "mike", "jennifer", "carlos", "amanda", "kevin", "maria", "brian", "lisa")
NAME_LIKENESS = 0.36


def learn_meanings(
    index: WishIndex, model: AspectSentimentModel, sample: list[str], config: WishesConfig, cache: Path
) -> Meanings:
    """`sample` holds some favourable reviews, which show what harmless sentences are like here."""
    words, uses = _words_by_use(index, model)
    encoder = Encoder(MINILM, cache)
    vectors = unit_length(encoder.word_vectors(words).numpy())
    counts = _count_mentions(index, words[: len(uses)], config)
    basis = _find_basis(counts[:TEACHING_WORDS], index, config.topics)
    word_topics, word_norms = _project(counts, index, basis)
    roles = model.lexicon.look_up(pl.Series(words))["role"].to_numpy()
    meanings = Meanings(
        config=config,
        words=words,
        vectors=vectors.astype(np.float16),
        is_whole=encoder.spell(words).lengths == 1,
        is_minor=(roles == Role.NONE) | np.isin(words, list(VAGUE_NOUNS | EMPTY_NOUNS)),
        is_name=vectors @ unit_length(encoder.word_vectors(FIRST_NAMES).numpy().mean(axis=0)) > NAME_LIKENESS,
        uses=uses,
        usual_vectors=vectors[: len(uses)],
        word_topics=word_topics,
        word_norms=word_norms,
        basis=basis,
        harm_weights=np.empty(0, np.float32),
    )
    examples = read_examples(HARMS)
    harmful = texts_of([example for example in examples if any(HARM in clause.signs for clause in example)])
    harmless = sorted({*texts_of(examples), *split_sentences(sample)["sentence"]}.difference(harmful))
    return replace(meanings, harm_weights=fit_weights(harmful, harmless, meanings))


def _words_by_use(index: WishIndex, model: AspectSentimentModel) -> tuple[list[str], Ints]:
    """The text model's words, the usual ones first, and how often each of those is used."""
    table = pl.DataFrame({"word": model.words, "term": list(map(term_of, model.words))})
    uses = pl.concat(pl.DataFrame({"term": each.terms, "uses": np.diff(each.starts)}) for each in index.segments)
    word, term = pl.col("word"), pl.col("term")
    # The model lists the commonest spelling first.
    is_usual = (pl.col("uses") >= FEWEST_USES) & (term != NO_TERM) & term.is_first_distinct() & ~has_unfit_words(word)
    table = (
        table.filter(word.str.contains(r"^\p{L}+$"))
        .join(uses.group_by("term").sum(), on="term", how="left", maintain_order="left")
        .with_columns(uses=pl.when(is_usual).then("uses").otherwise(0))
        .sort("uses", descending=True, maintain_order=True)
    )
    return table["word"].to_list(), table.filter(pl.col("uses") > 0)["uses"].head(MOST_USUAL_WORDS).to_numpy()


def _count_mentions(index: WishIndex, words: list[str], config: WishesConfig) -> csr_array:
    """[words, places] as a request counts them."""
    blocks = [csr_array((0, index.places), dtype=np.float32)]
    size = max(CELLS_A_BLOCK // index.places, 1)
    for start in range(0, len(words), size):
        rows = [index.count(index.mentions((word,)), config.complaint_weight) for word in words[start : start + size]]
        blocks.append(csr_array(np.array(rows)))
    return csr_array(vstack(blocks))


def _find_basis(counts: csr_array, index: WishIndex, topics: int) -> Floats:
    """[places, topics] The busiest places teach which words go together, and then all are placed by their words."""
    busiest = np.sort(np.argsort(-index.contents.shares, kind="stable")[:TEACHING_PLACES])
    totals = counts.sum(axis=1)
    table = excess(counts[:, busiest].toarray(), index.contents, busiest, totals)
    scales = (np.linalg.norm(table, axis=1, keepdims=True) + TINY) ** -EVENING
    table *= scales
    topics = min(topics, min(table.shape) // ROWS_A_TOPIC)
    axes = np.random.default_rng(0).standard_normal((len(table), topics + SPARE_TOPICS), np.float32)
    for _ in range(POWER_STEPS):
        axes = np.linalg.qr(table @ (table.T @ axes))[0]
    axes = scales * axes @ np.linalg.svd(axes.T @ table, full_matrices=False)[0][:, :topics]
    placed = np.zeros((index.places, topics), np.float32)
    for words, block in _excess_in_blocks(counts, index):
        placed += block.T @ axes[words]
    return np.ascontiguousarray(np.linalg.qr(placed)[0], np.float32)


def _project(counts: csr_array, index: WishIndex, basis: Floats) -> tuple[Floats, Floats]:
    topics, norms = np.zeros((counts.shape[0], basis.shape[1]), np.float32), np.zeros(counts.shape[0], np.float32)
    for words, block in _excess_in_blocks(counts, index):
        topics[words], norms[words] = block @ basis, np.linalg.norm(block, axis=1) + TINY
    return topics, norms


def _excess_in_blocks(counts: csr_array, index: WishIndex) -> Iterator[tuple[slice, Floats]]:
    size = max(CELLS_A_BLOCK // index.places, 1)
    for start in range(0, counts.shape[0], size):
        words = slice(start, start + size)
        yield words, excess(counts[words].toarray(), index.contents)
