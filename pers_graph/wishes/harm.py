"""Rates how likely a sentence is an advertisement, an insult or an accusation, fast enough for a request.

It is a logistic regression on the mean and the maximum of the words' vectors, taught by the same examples as the
transformer that checks a build's quotes.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from pers_graph.explain.quotes.lexicon import WORD
from pers_graph.text.tokens import Floats
from pers_graph.wishes.meanings import Meanings

PENALTY = 0.002  # on the squares of the weights
_WORDS = re.compile(WORD)


def features(sentence: str, meanings: Meanings, asked: Collection[int] = ()) -> Floats:
    numbers = [number for number in meanings.numbers(_WORDS.findall(sentence.lower())) if number not in asked]
    vectors = meanings.vectors[numbers or [0]].astype(np.float32)
    return np.concatenate([vectors.sum(axis=0) / np.sqrt(len(vectors)), vectors.max(axis=0), [1]])


def risk(sentence: str, meanings: Meanings, asked: Collection[int] = ()) -> float:
    """The words that were `asked` for, given by their numbers, are not held against the sentence."""
    return float(1 / (1 + np.exp(-features(sentence, meanings, asked) @ meanings.harm_weights)))


def fit_weights(harmful: Sequence[str], harmless: Sequence[str], meanings: Meanings) -> Floats:
    """The two kinds count alike, however many there are of each."""
    from scipy.optimize import minimize
    from scipy.special import expit

    table = np.array([features(sentence, meanings) for sentence in (*harmful, *harmless)], np.float32)
    signs = np.repeat([1, -1], [len(harmful), len(harmless)])
    shares = np.where(signs > 0, 1 / len(harmful), 1 / len(harmless))

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signs * (table @ weights.astype(np.float32))
        slopes = (-signs * shares * expit(-margins)).astype(np.float32) @ table
        return shares @ np.logaddexp(0, -margins) + PENALTY * weights @ weights / 2, slopes + PENALTY * weights

    return np.asarray(minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B").x, np.float32)
