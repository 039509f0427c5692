"""Finds places by name, whatever its case, accents and punctuation, and despite small slips."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pers_graph.directory.labels import Flags
from pers_graph.names import name_words

# How well a name fits, best first.
PHRASE, EVERY_WORD, WITHIN_A_WORD, WITH_SLIPS, NO_FIT = range(5)
SMALL_WORDS = {"the", "and"}  # A name may lack them, or have "&".
LETTERS_FOR_ONE_SLIP, LETTERS_FOR_TWO_SLIPS = 4, 8
LAST_CHARACTER = "\U0010ffff"


class NameIndex:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}  # by each word, and by the whole name as one word
        self._words: list[str] = []  # sorted
        self._by_length: dict[int, list[str]] = {}
        self._text = ""  # a line for each name, with a space before each word
        self._line_ends = np.empty(0, np.int64)

    def __len__(self) -> int:
        return len(self._line_ends)

    def extend(self, names: Sequence[str | None]) -> None:
        lines = []
        for row, name in enumerate(names, len(self)):
            words = name_words(name or "")
            lines.append(f" {' '.join(words)}\n")
            for word in {*words, "".join(words)}:
                if word not in self._rows:
                    self._rows[word] = array("i")
                    self._words.append(word)
                    self._by_length.setdefault(len(word), []).append(word)
                self._rows[word].append(row)
        if lines:
            self._words.sort()
            self._line_ends = np.append(self._line_ends, len(self._text) + np.cumsum(list(map(len, lines))))
            self._text += "".join(lines)

    def fit(self, name: str, among: Flags) -> NDArray[np.int8]:
        """[rows] how well each name fits. Slips are considered only if nothing `among` them fits without."""
        fit = np.full(len(self), NO_FIT, np.int8)
        if not (words := name_words(name)):
            return fit
        phrase, joined = " ".join(words), "".join(words)
        needed = set(words) - SMALL_WORDS or set(words)
        fit[self._containing(phrase)] = WITHIN_A_WORD
        fit[self._with_every(needed, among, slips=False)] = EVERY_WORD
        fit[self._containing(f" {phrase}")] = PHRASE
        fit[self.bearing(self._starting_with(joined))] = PHRASE
        fit[~among] = NO_FIT
        if (fit == NO_FIT).all():
            fit[self._with_every(needed, among, slips=True)] = WITH_SLIPS
            if len(words) > 1:
                fit[self._with_every([joined], among, slips=True)] = WITH_SLIPS
        return fit

    def _with_every(self, words: Iterable[str], among: Flags, slips: bool) -> Flags:
        for word in words:
            if among.any():
                among = among & self.bearing(self._starting_with(word) + (self._resembling(word) if slips else []))
        return among

    def _containing(self, text: str) -> NDArray[np.intp]:
        starts = [found.start() for found in re.finditer(f"{re.escape(text)}.*", self._text)]
        return self._line_ends.searchsorted(np.array(starts, np.int64), side="right")

    def _starting_with(self, start: str) -> list[str]:
        return self._words[bisect_left(self._words, start) : bisect_left(self._words, start + LAST_CHARACTER)]

    def _resembling(self, word: str) -> list[str]:
        """A slip is a letter that is wrong, missing, extra or swapped with the next."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        slips = (len(word) >= LETTERS_FOR_ONE_SLIP) + (len(word) >= LETTERS_FOR_TWO_SLIPS)
        return [
            known
            for length in range(len(word) - slips, len(word) + slips + 1)
            for known, _, _ in process.extract(
                word, self._by_length.get(length, ()), scorer=OSA.distance, score_cutoff=slips, limit=None
            )
        ]

    def bearing(self, words: Iterable[str]) -> Flags:
        """[rows] the names that have any of these very words."""
        marked = np.zeros(len(self), bool)
        marked[np.frombuffer(b"".join(self._rows.get(word, b"") for word in words), np.intc)] = True
        return marked
