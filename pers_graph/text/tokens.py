"""Turns sentences into word ids, which is what the CNN reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Bools = NDArray[np.bool_]

PAD, UNKNOWN = 0, 1
SPECIAL_WORDS = ("<pad>", "<unknown>")
EMOJI = r"\x{2600}-\x{27BF}\x{2B50}\x{1F300}-\x{1F3FA}\x{1F400}-\x{1FAFF}"
EMOJI_MODIFIERS = r"\x{FE0F}\x{200D}\x{1F3FB}-\x{1F3FF}"  # style, joiner and skin tones

_WORD = "|".join(
    [
        r"[a-zß-ɏ]+(?:'[a-z]+)?",
        r"[0-9]+",
        r"[:;]-?[()]|:d(?-u:\b)|<3",
        r"[!?$,;:()&/—]|\.\.\.",
        rf"[{EMOJI}]",
        rf"[^\x00-\x{{24F}}\x{{2000}}-\x{{206F}}{EMOJI}{EMOJI_MODIFIERS}]+",  # a word in another script
    ]
)
# One spelling for each mark. A hyphen inside a word is no mark: it only splits the word.
_SPELLINGS = {"\u2019": "'", "…": "...", " - ": "—", "--": "—", "\u2013": "—"}


def split_words(sentences: pl.Series) -> pl.Series:
    """A list of lower-case words, marks and emoji for each sentence."""
    return sentences.str.to_lowercase().str.replace_many(_SPELLINGS).str.extract_all(_WORD)


def flatten(lists: pl.Series) -> tuple[pl.Series, Ints]:
    """All the words of `split_words`, and how many each sentence has."""
    lengths = lists.list.len().to_numpy().astype(np.int64)
    return lists.filter(lengths > 0).explode(), lengths


def words_in(texts: Iterable[str]) -> list[str]:
    """The distinct words, in the order of their first use."""
    words, _ = flatten(split_words(pl.Series(list(texts), dtype=pl.String)))
    return words.unique(maintain_order=True).to_list()


@dataclass(frozen=True)
class Sequences:
    """Runs of ids, such as the words of sentences. Run i is `ids[starts[i]:][:lengths[i]]`."""

    ids: Ints
    starts: Ints
    lengths: Ints

    @classmethod
    def end_to_end(cls, ids: Ints, lengths: Ints) -> "Sequences":
        return cls(ids, np.cumsum(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | Bools) -> "Sequences":
        return Sequences(self.ids, self.starts[chosen], self.lengths[chosen])

    def positions(self) -> Ints:
        """Where in `ids` each member of each run is, one run after another."""
        shift = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return np.asarray(np.arange(self.lengths.sum()) + np.repeat(shift, self.lengths))

    def packed(self) -> "Sequences":
        """A copy that holds no ids but those of its runs."""
        return Sequences.end_to_end(self.ids[self.positions()], self.lengths)

    def grid(self) -> tuple[Ints, Bools]:
        """The positions as [runs, longest], and which of them are not padding."""
        steps = np.arange(self.lengths.max())
        real = steps < self.lengths[:, None]
        return np.where(real, self.starts[:, None] + steps, 0), real

    def total(self, value_of_id: NDArray[np.number | np.bool_]) -> Floats:
        """The sum of each run's values."""
        running = np.concatenate([[0], np.cumsum(value_of_id[self.ids])])
        return np.asarray(running[self.starts + self.lengths] - running[self.starts])


class Vocabulary:
    """Words in the order of their ids, starting with SPECIAL_WORDS."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([*SPECIAL_WORDS, *words]))
        self._enum = pl.Enum(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def mask(self, words: Iterable[str]) -> Bools:
        """[vocabulary], true at these words."""
        return self._enum.categories.is_in(list(words)).to_numpy()

    def ids(self, words: pl.Series) -> Ints:
        return words.cast(self._enum, strict=False).to_physical().fill_null(UNKNOWN).to_numpy().astype(np.int32)

    def encode(self, sentences: Sequence[str]) -> Sequences:
        words, lengths = flatten(split_words(pl.Series(sentences, dtype=pl.String)))
        return Sequences.end_to_end(self.ids(words), lengths)
