"""Tells English sentences from others by a vote of their words."""

from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from pers_graph.text.tokens import UNKNOWN, Vocabulary
from pers_graph.text.training.wordnet import WordNet

_OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt", "sv", "da", "pl")


def english_votes(vocabulary: Vocabulary, wordnet: WordNet) -> NDArray[np.int8]:
    """[vocabulary]. A sentence is English unless its words' votes add up to less than zero.

    Function words vote most strongly, so that a list of foreign dishes in an English sentence is still read.
    """
    english, foreign = _stop_words("en"), set().union(*map(_stop_words, _OTHER_LANGUAGES))

    def vote(word: str) -> int:
        if not word[0].isalpha():
            return 0
        if word.split("'")[0] in english or word.endswith("n't"):
            return 0 if word in foreign else 4
        if word in foreign:
            return 0 if len(word) > 3 and wordnet.morphy(word) else -3
        return 2 if wordnet.morphy(word.removesuffix("'s")) else -1

    votes = np.array(list(map(vote, vocabulary.words)), dtype=np.int8)
    votes[UNKNOWN] = -2
    return votes


def _stop_words(language: str) -> set[str]:
    return set(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)
