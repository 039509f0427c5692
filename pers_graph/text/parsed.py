"""A batch of texts as the CNN has read them, and the answers that come from that."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pers_graph.text.quantised import ASPECTS, POLARITY, Logits
from pers_graph.text.quotes import readability, specificity
from pers_graph.text.tokens import Bools, Floats, Ints, Sequences

# What it adds, in logits, that a sentence answers "What did you like?" or "What did you dislike?". It turns a bare
# "The staff" into an opinion, but does not overturn "Nothing, the staff were lovely".
_HALF_TO_MENTION, _HALF_TO_POLARITY = 1.5, 2.0
_SPAN_NAMES_ASPECT = -2.0  # a span needs less than a sentence does, where the opinion's words also count
_FOCUS = -0.25  # a quote that is about one thing proves that thing best: this is the power of its count of aspects


@dataclass(frozen=True, eq=False)
class ParsedTexts:
    names: list[str]  # of the aspects
    rows: range  # the texts' numbers
    sentences: pl.DataFrame  # as from `split_sentences`
    words: pl.Series  # of all the sentences, in order
    encoded: Sequences
    english: Bools  # [sentences]; the others are not read
    logits: Logits

    @property
    def lengths(self) -> Ints:
        """How many words each sentence has."""
        return self.encoded.lengths

    def polarities(self) -> Floats:
        """[texts, aspects]: from -1 to 1, and NaN where the aspect is not mentioned."""
        return self._by_text(*self._found())

    def mentions(self) -> pl.DataFrame:
        """A row for each text and each aspect that it mentions, in the order of both.

        `row` is the text's number, `polarity` its overall view, and `mentions` a count of sentences.
        `text[start:end]` is the sentence that best shows that view, and `quotable` rates it from 0 to 1.
        """
        sentence, aspect, confidence, polarity = found = self._found()
        overall = self._by_text(*found)[self._text_of(sentence), aspect]
        focus = np.bincount(sentence)[sentence] ** _FOCUS * specificity(self.encoded)[sentence]
        merit = focus * (2 * confidence - 1) * polarity * np.sign(overall)
        return (
            self.sentences.select("row", "start", "end", form=readability(pl.col("sentence")))[sentence]
            .with_columns(aspect=aspect, polarity=overall, merit=merit)
            .with_columns(quotable=pl.col("form") * pl.col("merit"))
            .group_by("row", "aspect")
            .agg(
                pl.col("polarity").first(),
                pl.col("start", "end", "quotable").get(pl.col("quotable").arg_max()),
                mentions=pl.len(),
            )
            .sort("row", "aspect")
            .select(
                pl.col("row").cast(pl.Int64),
                pl.lit(pl.Series(self.names)).gather(pl.col("aspect")).alias("aspect"),
                pl.col("polarity").cast(pl.Float32),
                pl.col("mentions", "start", "end").cast(pl.Int64),
                pl.col("quotable").clip(0, 1).cast(pl.Float32),
            )
        )

    def opinions(self, first: Ints, stop: Ints) -> tuple[Ints, Floats]:
        """The aspect (-1 for none) and the polarity of each span `words[first:stop]`, which lies in one sentence."""
        sentence = np.searchsorted(self.encoded.starts, first, side="right") - 1
        mean = self._reduce(np.add, first, stop)[:, POLARITY] / (stop - first)[:, None]
        # The word before a phrase sees its start, and is often where the network marks the aspect.
        cues = self._reduce(np.maximum, np.maximum(first - 1, self.encoded.starts[sentence]), stop)[:, ASPECTS]
        is_read = self.english[sentence]
        aspect = np.where(is_read & (cues.max(axis=1) > _SPAN_NAMES_ASPECT), cues.argmax(axis=1), -1)
        return aspect, np.where(is_read, self._polarity(mean, sentence), 0).astype(np.float32)

    def word_polarities(self) -> Floats:
        """[words]: the opinion, from -1 to 1, that each word is part of."""
        return self._polarity(self.logits.words[:, POLARITY], np.repeat(np.arange(len(self.lengths)), self.lengths))

    def _reduce(self, operation: np.ufunc, first: Ints, stop: Ints) -> Floats:
        """[spans, outputs]"""
        spans = Sequences(self.encoded.ids, first, stop - first)
        return operation.reduceat(self.logits.words[spans.positions()], np.cumsum(spans.lengths) - spans.lengths)

    def _found(self) -> tuple[Ints, Ints, Floats, Floats]:
        """Each mention's sentence, aspect, probability and polarity."""
        in_half = self.sentences["half"].to_numpy() != 0
        logits = self.logits.mentioned + _HALF_TO_MENTION * in_half[:, None]
        sentence, aspect = np.nonzero(logits > 0)
        confidence = 1 / (1 + np.exp(-logits[sentence, aspect]))
        return sentence, aspect, confidence, self._polarity(self.logits.polarity[sentence, aspect], sentence)

    def _polarity(self, logits: Floats, sentence: Ints) -> Floats:
        """The chance of praise less that of a complaint, so it is near 0 if there is no opinion.

        In a half, the chance of no opinion goes to that half's side.
        """
        half = self.sentences["half"].to_numpy()[sentence]
        praise = np.exp(logits[:, 0] + _HALF_TO_POLARITY * (half > 0))
        complaint = np.exp(logits[:, 1] + _HALF_TO_POLARITY * (half < 0))
        return np.asarray((praise - complaint + half) / (1 + praise + complaint))

    def _text_of(self, sentence: Ints) -> Ints:
        return self.sentences["row"].to_numpy().astype(np.int64)[sentence] - self.rows.start

    def _by_text(self, sentence: Ints, aspect: Ints, confidence: Floats, polarity: Floats) -> Floats:
        """[texts, aspects]: the mean polarity of the mentions, weighted by confidence."""
        cell, cells = self._text_of(sentence) * len(self.names) + aspect, len(self.rows) * len(self.names)
        with np.errstate(invalid="ignore"):
            means = np.bincount(cell, confidence * polarity, cells) / np.bincount(cell, confidence, cells)
        return means.reshape(len(self.rows), len(self.names))
