"""Which of the sentences that may be shown prove their claim at a glance. These are tried first."""

from collections.abc import Sequence

import polars as pl

from pers_graph.text.aspects import Aspect

_SLOPPY = r" [.,!]|\.\.|\bi\b"
_ONE_OF_A_SERIES = r"(?i)\b(?:also|as well|too[.!]|again|either|instead|that said|(?:in|had|got|ordered) this\b)"
_MARK = "§"  # stands for the thing. No sentence that may be shown holds it.
_PRAISING = (
    "amazing|awesome|beautiful|best|comfortable|comfy|delicious|excellent|fabulous|fantastic|good|gorgeous|great"
    "|incredible|lovely|nice|outstanding|perfect|superb|tasty|wonderful|yummy"
)
_LIKING = r"lov|liked|enjoy|recommend|favou?rite|fan\b|must|fresh|flavou?rful|tender|clean|yum|delish|to die for|fun\b"
_FAULTING = "awful|bad|horrible|long|poor|terrible|worst"
# "The brisket here is tender", "great smoked brisket" or "we loved their brisket"
_IS_SUBJECT = (
    r"(?:^|[,;:-] |\b(?:and|that) )(?:(?:the|their|my|our|a) )?(?:[\w'-]+ ){0,2}"
    rf"{_MARK} (?:here )?(?:is|was|are|were) "
)
_IS_ONLY_PLACED = rf"{_MARK} (?:is|was|are|were) (?:on|in|at|from|available|served|included)\b"
_IS_DESCRIBED = rf"\b(?:{_PRAISING}|{_FAULTING}) (?:\w+ )?{_MARK}(?:[.,!]| (?:and|i|in|ever|here|on)\b)"
_IS_LIKED = rf"\b(?:lov|lik|enjoy|recommend)\w* (?:the|their) (?:\w+ )?{_MARK}(?:[.,!]| (?:and|here)\b)"


def stands_alone(sentence: pl.Expr) -> pl.Expr:
    """Whether a sentence is complete and tidy, and does not carry on from the one before."""
    return sentence.str.contains(r"[.!][)\"”]?$") & ~sentence.str.contains(f"{_SLOPPY}|{_ONE_OF_A_SERIES}")


def names_aspect(sentence: pl.Expr, subject: pl.Expr, aspects: Sequence[Aspect]) -> pl.Expr:
    """Whether a sentence uses one of the words of the aspect that is its subject."""
    return pl.any_horizontal(
        (subject == aspect.name) & sentence.str.contains(rf"(?i)\b(?:{'|'.join(map(pl.escape_regex, aspect.seeds))})")
        for aspect in aspects
    )


def judges_thing(sentence: pl.Expr, phrase: pl.Expr) -> pl.Expr:
    """Whether a sentence holds the whole phrase, and says in so many words what it is like."""

    def mark(pairs: pl.Series) -> pl.Series:
        marked = [text.replace(thing, _MARK) for text, thing in pairs.struct.unnest().iter_rows()]
        return pl.Series(marked, dtype=pl.String)

    text = sentence.str.to_lowercase().str.replace_all(" & ", " and ", literal=True)
    pairs = pl.struct(text=text, thing=phrase.str.to_lowercase().str.strip_suffix("s"))
    marked = pairs.map_batches(mark, pl.String).str.replace_all(f"{_MARK}s", _MARK, literal=True)
    return marked.str.contains("|".join([_IS_SUBJECT, _IS_DESCRIBED, _IS_LIKED])) & ~marked.str.contains(
        _IS_ONLY_PLACED
    )


def has_praise(sentence: pl.Expr) -> pl.Expr:
    """The least that is asked of a sentence that does not judge its thing: that it is more than a report."""
    return sentence.str.contains(rf"(?i)\b(?:{_PRAISING}|{_LIKING})")
