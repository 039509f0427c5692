"""Finds noun phrases in a run of words, by the role of each word and of its neighbours."""

import numpy as np
import polars as pl

from pers_graph.text.phrases.lexicon import LONGEST_PHRASE, PhraseLexicon, Role, Sense
from pers_graph.text.phrases.words import Words
from pers_graph.text.tokens import Bools, Ints

# The roles that a word's spelling gives away, if the lexicon lacks it.
_SPELT_AS = {Role.MODIFIER: r"[^e]ed$", Role.NONE: r"\P{Latin}|^.{1,2}$|.{25}|ly$"}
_INTRODUCING = (Role.DETERMINER, Role.OPINION)
_DESCRIBING = (Role.GRADED, Role.MODIFIER)


def find_phrases(text: Words, lexicon: PhraseLexicon) -> pl.DataFrame:
    """A row for each phrase that names a thing.

    The columns are sentence, phrase, the positions `first` and `last` of its words, and `pronoun`, the position of an
    "it" that stands for it, or null. `is_judged_here` is true where the grammar shows that its own sentence judges it,
    and `is_target` where that or the next does, and it cannot be a person's name.
    """
    ids = lexicon.vocabulary.ids(text.words)
    in_compound, ends_name = _match_compounds(text, ids, lexicon)
    role = np.where(in_compound, np.uint8(Role.NOUN), lexicon.words["role"].to_numpy()[ids])
    new = np.flatnonzero(role == Role.NEW)
    for guessed, spelling in _SPELT_AS.items():
        role[new[text.words.gather(new).str.contains(spelling).to_numpy()]] = guessed
    first, last, is_noun = _chunk(text, role)

    before, after = text.previous(role), text.following(role)
    introduced = _among(before[first], _INTRODUCING)
    opening = first - introduced
    opening -= _among(before[opening], _INTRODUCING)  # "the great tacos"
    governor, second_after = before[opening], text.following(after)[last]

    senses = lexicon.words["sense"].to_numpy()
    sense = senses[ids[last]]
    qualified = (last > first) & is_noun[last - 1] & (senses[ids[last - 1]] >= Sense.THING)
    qualified &= senses[ids[first]] != Sense.NAME
    tells = (sense >= Sense.THING) | ((sense == Sense.VAGUE) & qualified) | ((sense != Sense.EMPTY) & in_compound[last])
    may_be_a_name = ends_name[last] | ((role[last] == Role.NEW) & ~introduced)
    measures = (after[last] == Role.OF) & (second_after != Role.DETERMINER)  # "a bowl of soup"
    kept = tells & ~may_be_a_name & ~measures & (governor != Role.SETTING)

    pronoun = _pronouns(role, last)
    is_judged = (after[last] == Role.COPULA) | (governor == Role.VERDICT)
    is_judged |= (pronoun >= 0) & (text.sentence_of(pronoun) == text.sentence_of(last))
    is_described = (before[first] == Role.OPINION) | (role[first] == Role.GRADED)
    is_judged |= is_described & (governor != Role.COPULA)  # In "it was a nasty shock", no shock is judged.
    # "We loved the fries and the shakes" and "the fries and shakes were good" judge both.
    with_next = (after[last[:-1]] == Role.AND) & (opening[1:] == last[:-1] + 2)
    shares_verb = with_next & (after[last[1:]] == Role.COPULA) & (opening[:-1] == text.sentence_start(opening[:-1]))
    is_judged[:-1] |= shares_verb
    is_judged[1:] |= with_next & (governor[:-1] == Role.VERDICT)
    # A person's name takes no "the", so one that is also a word, such as Rose, is never a target.
    is_target = (is_judged | (pronoun >= 0)) & (introduced | (role[first] == Role.GRADED))

    first, last = np.maximum(first, last - LONGEST_PHRASE + 1)[kept], last[kept]
    return pl.DataFrame(
        {
            "sentence": text.sentence_of(last),
            "phrase": _spell_out(text.words, first, last),
            "first": first,
            "last": last,
            "is_judged_here": is_judged[kept],
            "is_target": is_target[kept],
            "pronoun": pl.Series(pronoun[kept]).replace(-1, None),
        }
    )


def _among(roles: Ints, chosen: tuple[Role, ...]) -> Bools:
    return np.logical_or.reduce([roles == np.uint8(role) for role in chosen])  # type: ignore[no-any-return]


def _chunk(text: Words, role: Ints) -> tuple[Ints, Ints, Bools]:
    """The first and last word of each run of adjectives and nouns that ends in a noun, and which words are nouns."""
    before = text.previous(role)
    shown_as_noun = _among(before, _INTRODUCING + _DESCRIBING) | (text.following(role) == Role.COPULA)
    is_noun = _among(role, (Role.NOUN, Role.NEW)) | ((role == Role.WEAK_NOUN) & shown_as_noun)
    member = is_noun | _among(role, _DESCRIBING)
    starts = np.flatnonzero(member & ~text.previous(member))

    nouns = np.flatnonzero(is_noun)
    run = np.searchsorted(starts, nouns, side="right") - 1
    is_last = np.diff(run, append=-1) != 0
    return starts[run[is_last]], nouns[is_last], is_noun


def _pronouns(role: Ints, last: Ints) -> Ints:
    """Where a phrase is taken up at once, as in "I had the brisket. It was tender.", or else -1."""
    padded = np.append(role, np.zeros(3, role.dtype))
    at = last + 1 + (padded[last + 1] != Role.PRONOUN)  # past a comma or an "and"
    return np.where((padded[at] == Role.PRONOUN) & (padded[at + 1] == Role.COPULA), at, -1)


def _match_compounds(text: Words, ids: Ints, lexicon: PhraseLexicon) -> tuple[Bools, Bools]:
    """Which words are part of a compound, and which end one that is a name."""
    can_start = np.zeros(lexicon.words.height, bool)
    can_start[lexicon.compounds["first"].to_numpy()] = True
    at, second = np.flatnonzero(can_start[ids]), text.following(ids)
    runs = pl.DataFrame({"at": at, "first": ids[at], "second": second[at], "third": text.following(second)[at]})
    inside, ends_name = np.zeros((2, len(ids)), bool)
    for size, columns in ((2, ["first", "second"]), (3, ["first", "second", "third"])):
        found = runs.join(lexicon.compounds.filter(pl.col("third").is_null() == (size == 2)), on=columns)
        inside[found.filter(~pl.col("is_name"))["at"].to_numpy()[:, None] + np.arange(size)] = True
        ends_name[found.filter("is_name")["at"].to_numpy() + size - 1] = True
    return inside, ends_name


def _spell_out(words: pl.Series, first: Ints, last: Ints) -> pl.Series:
    positions = [pl.Series(first + step).set(pl.Series(first + step > last), None) for step in range(LONGEST_PHRASE)]
    parts = [pl.lit(words.gather(each)) for each in positions]
    return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
