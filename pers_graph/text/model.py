"""The aspect sentiment model: which aspects a text mentions, and what it thinks of each."""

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
from pers_graph.text.parsed import ParsedTexts
from pers_graph.text.phrases.lexicon import PhraseLexicon
from pers_graph.text.phrases.opinions import phrase_opinions
from pers_graph.text.quantised import QuantisedCnn
from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import Bools, Floats, Ints, Sequences, Vocabulary, flatten, split_words

TERM_COLUMNS = pl.Schema({"aspect": pl.String, "term": pl.String, "count": pl.Int64})
DIGITS = 3
_BYTES_A_TASK = 1_500_000  # about 20,000 sentences

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class AspectSentimentModel:
    aspects: list[Aspect]
    terms: pl.DataFrame  # TERM_COLUMNS, each aspect's most frequent first
    words: list[str]
    english: Ints  # [words]: each word's vote that its sentence is in English
    cnn: QuantisedCnn
    lexicon: PhraseLexicon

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

    def classify(self, texts: Sequence[str]) -> Floats:
        """[texts, aspects]: polarity from -1 to 1, and NaN where the aspect is not mentioned."""
        return np.concatenate(self.map_parsed(ParsedTexts.polarities, texts)).round(DIGITS)

    def read(self, texts: Sequence[str]) -> pl.DataFrame:
        """What `ParsedTexts.mentions` returns, for any number of texts."""
        return pl.concat(self.map_parsed(ParsedTexts.mentions, texts))

    def analyse(self, texts: Sequence[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
        """What `read` and `phrase_opinions` return, in one pass over the texts."""
        parts = self.map_parsed(self.opinions_in, texts)
        return pl.concat(mentions for mentions, _ in parts), pl.concat(phrases for _, phrases in parts)

    def opinions_in(self, parsed: ParsedTexts) -> tuple[pl.DataFrame, pl.DataFrame]:
        return parsed.mentions(), phrase_opinions(parsed, self.lexicon)

    def count_foreign(self, texts: Sequence[str], read: pl.Series) -> int:
        """How many texts are in another language, but for the rows `read`, in which some English was found."""
        unread = [texts[row] for row in np.setdiff1d(np.arange(len(texts)), read.to_numpy())]
        return int((~self._in_english(self.vocabulary.encode(unread))).sum())

    def parse(self, texts: Sequence[str] | pl.Series, first_row: int = 0) -> ParsedTexts:
        sentences = split_sentences(texts).with_columns(pl.col("row") + first_row)
        words, lengths = flatten(split_words(sentences["sentence"]))
        encoded = Sequences.end_to_end(self.vocabulary.ids(words), lengths)
        english = self._in_english(encoded)
        logits = self.cnn.logits(Sequences(encoded.ids, encoded.starts, lengths * english))
        names, rows = [aspect.name for aspect in self.aspects], range(first_row, first_row + len(texts))
        return ParsedTexts(names, rows, sentences, words, encoded, english, logits)

    def map_parsed(self, work: Callable[[ParsedTexts], Result], texts: Sequence[str]) -> list[Result]:
        """Parse the texts in parts, and call `work` on each. Threads are enough: NumPy and polars release the GIL."""
        column = pl.Series(texts, dtype=pl.String).fill_null("")
        task_of_text = column.str.len_bytes().to_numpy().cumsum() // _BYTES_A_TASK
        bounds = [0, *(np.flatnonzero(np.diff(task_of_text)) + 1).tolist(), len(column)]

        def task(start: int, stop: int) -> Result:
            return work(self.parse(column[start:stop], start))

        if len(bounds) == 2:
            return [task(*bounds)]
        # These threads fill the cores already, and those of BLAS would only make them wait for each other.
        with ThreadPoolExecutor(pl.thread_pool_size()) as pool, threadpool_limits(1, user_api="blas"):
            return list(pool.map(task, bounds[:-1], bounds[1:]))

    def _in_english(self, encoded: Sequences) -> Bools:
        return encoded.total(self.english) >= 0
