"""How well a sentence reads when it is quoted alone."""

import numpy as np
import polars as pl

from pers_graph.text.tokens import Floats, Sequences

_COMMON_WORDS = 250

_LEANS_ON_CONTEXT = (
    r"(?i-u)^(?:and|but|so|or|also|plus|then|however|though|although|which|because|anyway|anyways|otherwise|yet|"
    r"it|it's|its|that|that's|he|she|both|these|those|too|not to mention|other than)\b"
)
_NOT_A_REPORT = r"(?i-u)\b(?:if|heard|hoping|hope|wish|supposed|used to|next time|other places?)\b|\?"
_UNFIT = r"(?i-u)http|www\.|@|\b(?:fuck|shit|bitch|ass\b|asshole|damn|crap|wtf|orgasm)|[<>|=*_~]"


def readability(sentence: pl.Expr) -> pl.Expr:
    """From 0 to 1, by form alone: length, a clean start and end, and nothing that needs its context."""
    length = sentence.str.len_chars().cast(pl.Float32)
    fit = ((length - 12) / 38).clip(0.02, 1) * ((220 - length) / 80).clip(0.02, 1)
    faults = [
        (sentence.str.contains(_UNFIT), 0.05),
        (sentence.str.contains(_LEANS_ON_CONTEXT), 0.4),
        (sentence.str.contains(_NOT_A_REPORT), 0.4),
        (~sentence.str.contains(r"^[A-Z]"), 0.4),
        (~sentence.str.contains(r"[^.][.!]$|!$"), 0.7),
        (~sentence.str.contains(r"[a-z]{3}"), 0.3),
        (sentence.str.contains(r'^[^(]*\)|\([^)]*$|^[^"]*"[^"]*$'), 0.4),
    ]
    for found, factor in faults:
        fit = fit * pl.when(found).then(factor).otherwise(1.0)
    return fit


def specificity(sentences: Sequences) -> Floats:
    """From 0.6 to 1, rising with the words that are not the corpus's commonest, which come first in its vocabulary."""
    is_rare = np.arange(sentences.ids.max(initial=0) + 1) >= _COMMON_WORDS
    return 0.6 + 0.1 * np.minimum(sentences.total(is_rare), 4)
