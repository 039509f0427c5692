"""Reads texts with a trained model: which aspects they mention, and what they think of each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from pers_graph import artifacts
from pers_graph.text.aspects import Aspect, fingerprint
from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.quotes import readability, specificity
from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import Clauses, Floats, Ints, Vocabulary, split_words

TERM_COLUMNS = pl.Schema({"aspect": pl.String, "term": pl.String, "count": pl.Int64})
_SENTENCES_A_TASK, _TEXTS_A_TASK = 10_000, 2_000

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class AspectSentimentModel:
    aspects: list[Aspect]
    terms: pl.DataFrame  # TERM_COLUMNS, each aspect's most frequent first
    words: list[str]
    english: Ints  # [vocabulary]: each word's vote that its sentence is in English
    cnn: QuantisedCnn

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.aspects)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    def save(self, folder: Path) -> None:
        artifacts.save(self, folder)

    @classmethod
    def open(cls, folder: Path) -> "AspectSentimentModel":
        return artifacts.load(cls, folder)

    def classify(self, sentences: Sequence[str]) -> Floats:
        """[sentences, aspects]: polarity from -1 to 1, and NaN where the aspect is not mentioned."""

        def polarities(part: pl.Series, _start: int) -> Floats:
            confidence, polarity = self._judge(self._encode(part))
            return np.where(confidence > 0.5, polarity, np.nan)

        return np.concatenate(_in_parts(polarities, sentences, _SENTENCES_A_TASK))

    def read(self, texts: Sequence[str]) -> pl.DataFrame:
        """A row for each text and each aspect that it mentions, in the order of both.

        `row` is the text's index, `polarity` its overall view, and `mentions` a count of sentences.
        `text[start:end]` is the sentence that best shows that view, and `quotable` rates it from 0 to 1.
        """
        return pl.concat(_in_parts(self._read, texts, _TEXTS_A_TASK))

    def _encode(self, sentences: pl.Series) -> Clauses:
        return self.vocabulary.whole(split_words(sentences))

    def _judge(self, sentences: Clauses) -> tuple[Floats, Floats]:
        """The probability of a mention, and its polarity: both [sentences, aspects]."""
        clauses = self.vocabulary.cut(sentences)
        clauses = clauses[(sentences.total(self.english) >= 0)[clauses.sentence]]
        mentioned, praised = self.cnn.logits(clauses)
        mentioned = 0.5 + 0.5 * np.tanh(mentioned / 2)

        # An aspect takes its polarity from the clauses that mention it.
        first = np.flatnonzero(np.diff(clauses.sentence, prepend=-1))
        say = mentioned + 0.05
        praised = np.add.reduceat(say * praised, first) / np.add.reduceat(say, first)
        confidence, polarity = np.zeros((2, len(sentences), len(self.aspects)), dtype=np.float32)
        confidence[clauses.sentence[first]] = np.maximum.reduceat(mentioned, first)
        polarity[clauses.sentence[first]] = np.tanh(praised / 2)
        return confidence, polarity

    def _read(self, texts: pl.Series, first_row: int) -> pl.DataFrame:
        sentences = split_sentences(texts)
        encoded = self._encode(sentences["sentence"])
        confidences, polarities = self._judge(encoded)
        found = confidences > 0.5
        sentence, aspect = np.nonzero(found)
        # A quote that is about one thing proves that thing best.
        focus = found.sum(axis=1)[sentence] ** -0.25 * specificity(encoded, len(self.vocabulary))[sentence]
        mentions = (
            sentences.select("row", "start", "end", form=readability(pl.col("sentence")))[sentence]
            .with_columns(aspect=aspect, confidence=confidences[found], polarity=polarities[found], focus=focus)
            .lazy()
        )
        confidence, polarity, review = pl.col("confidence"), pl.col("polarity"), ("row", "aspect")
        overall = (confidence * polarity).sum().over(review) / confidence.sum().over(review)
        agreement = polarity * pl.col("overall").sign()
        quotable = pl.col("form") * pl.col("focus") * (2 * confidence - 1) * agreement
        names = pl.Series([aspect.name for aspect in self.aspects])
        return (
            mentions.with_columns(overall=overall)
            .with_columns(quotable=quotable)
            .group_by(review)
            .agg(
                pl.col("overall").first(),
                pl.col("start", "end", "quotable").get(pl.col("quotable").arg_max()),
                mentions=pl.len(),
            )
            .sort(review)
            .select(
                pl.col("row").cast(pl.Int64) + first_row,
                pl.lit(names).gather(pl.col("aspect")).alias("aspect"),
                pl.col("overall").cast(pl.Float32).alias("polarity"),
                pl.col("mentions", "start", "end").cast(pl.Int64),
                pl.col("quotable").clip(0, 1).cast(pl.Float32),
            )
            .collect(engine="in-memory")
        )


def _in_parts(work: Callable[[pl.Series, int], Result], texts: Sequence[str], size: int) -> list[Result]:
    """Call `work` with each slice and its start. Threads are enough: NumPy and polars release the GIL."""
    column = pl.Series(texts, dtype=pl.String).fill_null("")
    if len(column) <= size:
        return [work(column, 0)]
    # These threads fill the cores already, and those of BLAS would only make them wait for each other.
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool, threadpool_limits(1, user_api="blas"):
        return list(pool.map(lambda start: work(column.slice(start, size), start), range(0, len(column), size)))
