"""Turns sentences into clauses of word ids, which is what the CNN reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]

PAD, UNKNOWN = 0, 1
SPECIAL_WORDS = ("<pad>", "<unknown>")
LONGEST_CLAUSE, _SHORTEST_CLAUSE = 64, 2

# An opinion often turns at these words, so each starts a clause.
_TURNS = ("but", "however", "although", "though", "whereas", "except", "yet", ";")
# "Although it is small, ..." turns at the comma instead.
_CONCESSIONS = ("although", "though", "while", "despite")
_WORD = r"[a-zß-ɏ]+(?:'[a-z]+)?|[0-9]+|[!?$,;(]|[:;]-?[()]|[^\x00-\x{24F}\x{2000}-\x{206F}]+"


def split_words(sentences: pl.Series) -> pl.Series:
    """A list of lower-case words and marks for each sentence."""
    return sentences.str.to_lowercase().str.replace_all("\u2019", "'", literal=True).str.extract_all(_WORD)


def plain(texts: Sequence[str]) -> list[str]:
    """Each text's words, with a space between them."""
    return split_words(pl.Series(texts, dtype=pl.String)).list.join(" ").to_list()


@dataclass(frozen=True)
class Clauses:
    """Runs of word ids. Clause i is `ids[starts[i]:][:lengths[i]]` and comes from sentence `sentence[i]`."""

    ids: Ints
    starts: Ints
    lengths: Ints
    sentence: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | NDArray[np.bool_]) -> "Clauses":
        return Clauses(self.ids, self.starts[chosen], self.lengths[chosen], self.sentence[chosen])

    def __add__(self, other: "Clauses") -> "Clauses":
        return Clauses(
            np.concatenate([self.ids, other.ids]),
            np.concatenate([self.starts, other.starts + len(self.ids)]),
            np.concatenate([self.lengths, other.lengths]),
            np.concatenate([self.sentence, other.sentence]),
        )

    def padded(self, margin: int) -> Ints:
        """[longest + 2 * margin, clauses], with PAD before and after each clause."""
        position = np.arange(-margin, self.lengths.max() + margin)[:, None]
        inside = (position >= 0) & (position < self.lengths)
        return np.where(inside, self.ids.take(self.starts + position, mode="clip"), PAD)

    def flattened(self) -> tuple[Ints, Ints]:
        """Every word of every clause, and the clause that each belongs to."""
        owners = np.repeat(np.arange(len(self)), self.lengths)
        shift = self.starts - (np.cumsum(self.lengths) - self.lengths)
        return self.ids[np.arange(len(owners)) + shift[owners]], owners

    def total(self, value_of_word: NDArray[np.number | np.bool_]) -> Floats:
        """The sum of each clause's words' values, [clauses]."""
        running = np.concatenate([[0], np.cumsum(value_of_word[self.ids])])
        return np.asarray(running[self.starts + self.lengths] - running[self.starts])


class Vocabulary:
    """Words in the order of their ids, starting with SPECIAL_WORDS."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._enum = pl.Enum(self.words)
        self._turns, self._concessions, self._commas = map(self.mask, (_TURNS, _CONCESSIONS, [","]))

    def __len__(self) -> int:
        return len(self.words)

    def mask(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """[vocabulary], true at these words."""
        return self._enum.categories.is_in(list(words)).to_numpy()

    def whole(self, words: pl.Series) -> Clauses:
        """Each list of `split_words` as one clause, even an empty one."""
        lengths = words.list.len().to_numpy().astype(np.int64)
        flat = words.filter(lengths > 0).explode()
        ids = flat.cast(self._enum, strict=False).to_physical().fill_null(UNKNOWN).to_numpy().astype(np.int32)
        return Clauses(ids, np.cumsum(lengths) - lengths, lengths, np.arange(len(lengths)))

    def cut(self, sentences: Clauses) -> Clauses:
        """Cut the result of `whole` where an opinion may turn. Empty sentences have no clause."""
        ids = sentences.ids
        sentence_of_word = np.repeat(np.arange(len(sentences)), sentences.lengths)
        words_before = np.arange(len(ids)) - sentences.starts[sentence_of_word]
        words_left = sentences.lengths[sentence_of_word] - words_before

        commas = np.flatnonzero(self._commas[ids])
        first_commas = commas[np.diff(sentence_of_word[commas], prepend=-1) > 0]
        first_words = ids[first_commas - words_before[first_commas]]
        turns = self._turns[ids]
        turns[first_commas[self._concessions[first_words]]] = True

        leaves_two_clauses = np.minimum(words_before, words_left) >= _SHORTEST_CLAUSE
        starts = np.flatnonzero((turns & leaves_two_clauses) | (words_before % LONGEST_CLAUSE == 0))
        return Clauses(ids, starts, np.diff(starts, append=len(ids)), sentence_of_word[starts])
