"""Splits a wish into clauses by its grammar alone: what is wanted, what is ruled out, and what are alternatives."""

import re
import unicodedata
from dataclasses import dataclass

from pers_graph.text.phrases.english import FUNCTION_WORDS
from pers_graph.wishes.terms import NEGATIONS, NO_TERM, term_of, word_set

_RULING_OUT = NEGATIONS | word_set("except excluding avoid avoiding minus hate dislike sans anything_but other_than")
_RULING_OUT |= word_set("instead_of rather_than apart_from tired_of sick_of allergic_to away_from shouldn't")
_NO_MATTER = word_set("don't_mind don't_care doesn't_matter not_just not_only nothing_but can't_wait")
# These end a clause, and with it what a "not" applies to.
_TURNS = word_set("but though yet just only with that where while which so because please , ; ! ? ( ) — .")
_JOINS = word_set("and & plus for at in near when after before by")  # These end a clause, but a "not" carries on.
_CHOICES = word_set("or nor /")
# How people ask, as against what they ask for.
_ASKING = word_set(
    """amazing awesome best bit can craving decent delicious eat eating eatery excellent fancy_a fancy_some
    feel feeling feel_like find food good grab great hoping idea in_the_mood kind let's like looking love
    make meal need needs nice offer offers place places really recommend restaurant restaurants serve serves serving
    show someplace sort spot spots stuff take tasty thing things tonight type want wanted wants"""
)
_SAYINGS = word_set("all_you_can_eat take_out take_away")  # They tell much, though none of their words does.
_GRAMMAR = _TURNS | FUNCTION_WORDS - word_set("inside outside")
_TOKEN = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|[.!?,;()&/—]")
_LONGEST_FORMULA = 4  # words; above, a _ joins those of one formula


@dataclass(frozen=True)
class Word:
    text: str
    clause: int
    wanted: bool
    is_alternative: bool  # Its clause follows an "or".
    tells: bool  # It says something of the place, which "with" or "somewhere" does not.


def split_wish(wish: str) -> list[str]:
    """Much as `split_words` does, which takes too long to start for one line."""
    return _TOKEN.findall(unicodedata.normalize("NFC", wish).lower().replace("\u2019", "'").replace(" - ", ","))


def parse(tokens: list[str]) -> list[Word]:
    words: list[Word] = []
    clause, wanted, is_alternative, has_told = 0, True, False, False
    for token in _with_formulas(tokens):
        is_grammar = True
        if token in _RULING_OUT:
            clause, wanted, is_alternative, has_told = clause + 1, False, False, False
        elif token in _TURNS | _NO_MATTER and (has_told or token in _NO_MATTER):  # "not that loud" goes on
            clause, wanted, is_alternative, has_told = clause + 1, True, False, False
        elif token in _JOINS | _CHOICES:
            # "No pizza or pasta" rules out both, but "not loud and cheap" only the first.
            wanted = wanted or (has_told and token not in _CHOICES)
            clause, is_alternative = clause + 1, token in _CHOICES
        else:
            is_grammar = token in _ASKING or token in _GRAMMAR or term_of(token) == NO_TERM
        has_told |= not is_grammar
        words += [Word(text, clause, wanted, is_alternative, not is_grammar) for text in token.split("_")]
    return words


def _with_formulas(tokens: list[str]) -> list[str]:
    formulas, joined = _RULING_OUT | _NO_MATTER | _ASKING | _SAYINGS, []
    while tokens:
        size = next((size for size in range(_LONGEST_FORMULA, 1, -1) if "_".join(tokens[:size]) in formulas), 1)
        joined.append("_".join(tokens[:size]))
        tokens = tokens[size:]
    return joined
