"""Finds the places whose name, categories or attributes say what a wish asks for."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pers_graph.directory.labels import ABSENT
from pers_graph.directory.places import Directory
from pers_graph.names import match_key, name_words
from pers_graph.text.tokens import Bools, Ints
from pers_graph.wishes.index import Phrase
from pers_graph.wishes.terms import NEGATIONS, STOP_WORDS, stem, word_set

_INSIDE_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SAY_NOTHING = STOP_WORDS | word_set("food restaurants business good accepts allowed options")


class Listings:
    """Answers are [places], as a build numbers them. `numbers` gives that number for each row of the directory."""

    def __init__(self, directory: Directory, numbers: Ints, places: int) -> None:
        self._directory, self._numbers, self._places = directory, numbers, places

    def named(self, phrase: Phrase) -> Bools:
        rows = self._directory.current.copy()
        for word in set(name_words(" ".join(phrase))) - STOP_WORDS:
            rows &= self._directory.names.bearing({word, stem(word), f"{stem(word)}s"})
        return self._of_rows(rows)

    def labelled(self, phrase: Phrase) -> Iterator[tuple[str, Bools, bool]]:
        """Each category or attribute that has the words, its places, and whether it has no other word."""
        asked = _stems(" ".join(phrase))
        for labels in (self._directory.categories, self._directory.attributes):
            for label, rows in labels.spellings():
                stems, joined = _label_stems(label)
                if asked and (asked <= stems or asked == joined):
                    marked = np.zeros(len(self._numbers), bool)
                    marked[np.array(rows)] = True
                    yield label, self._of_rows(marked & self._directory.current), asked in (stems, joined)

    def _of_rows(self, rows: Bools) -> Bools:
        places = np.zeros(self._places, bool)
        places[self._numbers[rows & (self._numbers >= 0) & (self._numbers < self._places)]] = True
        return places


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in name_words(text) if word not in _SAY_NOTHING)


@lru_cache(maxsize=16_384)
def _label_stems(label: str) -> tuple[frozenset[str], frozenset[str]]:
    """Of its words, and of all as one word, since "WiFi" is one. Of `Ambience=romantic` only the value counts."""
    text = label.rpartition("=")[2]
    if match_key(text) in (*ABSENT, "true") or NEGATIONS.intersection(name_words(text)):
        return frozenset(), frozenset()
    return _stems(_INSIDE_CAMEL_CASE.sub(" ", text)) | (_stems(text) - {stem(text)}), frozenset({stem(text)})
