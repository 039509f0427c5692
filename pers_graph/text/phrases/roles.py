"""Learns the role and sense of each word from the company that it keeps, and from the dictionary."""

from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from pers_graph.text.phrases import english
from pers_graph.text.phrases.lexicon import Role, Sense
from pers_graph.text.phrases.words import Words
from pers_graph.text.tokens import Bools, Ints

DICTIONARY_WEIGHT = 1.5  # the dictionary counts as this many sightings
PERSON_PRIOR = 0.5  # sightings as a person, for a word that the dictionary may mean so
CLEAR_OPINION = 1.0  # on VADER's scale, from -4 to 4

# These are shares of a word's uses.
SURE_NOUN, POSSIBLE_NOUN = 0.6, 0.04
OFTEN_GRADED = 0.04  # after "very" or "too"
SELDOM_JUDGED = 0.025  # as the subject of "is" or "was": below this, a noun is hardly a thing
SELDOM_LAST = 0.15  # as the last word of a phrase, which "gluten" seldom is
COMES_WITH = 0.075  # after "with" and no article, as in "with butter" or "with garlic sauce"
NAMES_THE_PLACE = 0.12  # after "this", as in "this hotel"
LIKE_A_PERSON, LIKE_A_LISTED_PERSON = 0.03, 0.004  # in "the X was friendly" or "the X said"

_CLOSED_CLASSES = {
    Role.SETTING: english.SETTING,
    Role.DETERMINER: english.DETERMINERS,
    Role.COPULA: english.COPULAS | english.LINKING_VERBS,
    Role.VERDICT: english.VERDICTS,
    Role.PRONOUN: english.PRONOUNS,
    Role.AND: english.CONJUNCTIONS,
    Role.OF: {"of"},
    Role.NONE: english.FUNCTION_WORDS,
}
word = pl.col("word")


def count_contexts(text: Words, ids: Ints, words: pl.Series) -> pl.DataFrame:
    """A row for each of `words`: how often it is seen, and seen in each context that gives its part of speech away."""

    def among(chosen: Collection[str]) -> Bools:
        return words.is_in(list(chosen)).to_numpy()

    def count(where: Bools) -> Ints:
        return np.bincount(ids[where], minlength=len(words))

    before, after = text.previous(ids), text.following(ids)
    ends_phrase = among(english.FUNCTION_WORDS) | ~words.str.contains(r"^\p{L}").to_numpy()
    determined, closed = among(english.DETERMINERS)[before], ends_phrase[after]
    is_subject, is_graded = among(english.COPULAS)[after], among(english.DEGREES)[before]
    has_manners = among(english.MANNERS)[before] | (is_subject & among(english.MANNERS)[text.following(after)])
    is_added = among(["with"])[np.where(ends_phrase[before], before, text.previous(before))]
    return pl.DataFrame(
        {
            "seen": np.bincount(ids, minlength=len(words)),
            "as_noun": count((determined & closed) | is_subject),
            "as_verb": count(among(english.BEFORE_VERBS)[before]),
            "as_adjective": count((is_graded | among(english.COPULAS)[before]) & closed),
            "as_modifier": count(determined & ~closed),
            "as_head": count(closed),
            "as_subject": count(is_subject),
            "as_graded": count(is_graded),
            "as_person": count(has_manners | among(english.AFTER_PEOPLE)[after]),
            "after_the": count(among(english.DEFINITE)[before]),
            "after_my": count(among(["my", "our"])[before]),
            "after_with": count(is_added & closed),
            "after_this": count(among(["this"])[before]),
        }
    )


def assign_roles(words: pl.DataFrame, valences: Mapping[str, float]) -> pl.DataFrame:
    """Adds role and sense to the columns of `count_contexts` and `Dictionary.look_up`, and stem and is_name."""
    valence = word.replace_strict(dict(valences), default=0.0, return_dtype=pl.Float64)
    role = _role(valence.abs() >= CLEAR_OPINION)
    for closed_role, members in reversed(_CLOSED_CLASSES.items()):
        role = pl.when(word.is_in(list(members))).then(closed_role).otherwise(role)
    return words.with_columns(role=role.cast(pl.UInt8), sense=_sense().cast(pl.UInt8))


def _role(judges: pl.Expr) -> pl.Expr:
    # The columns noun, verb, adjective and adverb say how much the dictionary has the word used as each.
    listed = pl.sum_horizontal("noun", "verb", "adjective", "adverb")
    is_gerund = pl.col("is_participle") & word.str.ends_with("ing")
    is_past = (pl.col("is_participle") & ~is_gerund) | ((listed == 0) & word.str.contains("[^e]ed$"))
    is_novel = (listed == 0) & ~is_past & ~word.str.ends_with("ly")  # a dish, a brand or slang

    def evidence(part: str, also_possible: pl.Expr | bool) -> pl.Expr:
        prior = DICTIONARY_WEIGHT * pl.col(part) / listed.clip(1)
        return pl.when((pl.col(part) > 0) | also_possible).then(pl.col(f"as_{part}") + prior).otherwise(0)

    noun = evidence("noun", is_gerund | is_novel) + DICTIONARY_WEIGHT * is_novel
    verb = evidence("verb", False)
    adjective = evidence("adjective", pl.col("is_participle") | (listed == 0))
    noun_share = noun / (noun + verb + adjective).clip(1e-9)

    listed_as_adjective = pl.col("adjective") > pl.col("noun")
    leads_nouns = listed_as_adjective & (pl.col("as_modifier") > pl.col("as_noun")) & ~pl.col("is_participle")
    describes = (pl.col("adjective") > 0) & (adjective > verb) & ~pl.col("is_participle")
    is_graded = pl.col("as_graded") > OFTEN_GRADED * pl.col("seen")
    kind_of_adjective = pl.when(is_graded).then(Role.GRADED).otherwise(Role.MODIFIER)
    modifies, possesses = pl.col("as_modifier") > pl.col("as_verb"), word.str.ends_with("'s")
    rules: list[tuple[pl.Expr, pl.Expr | Role]] = [
        (~word.str.contains(r"^\p{Latin}{2,}(?:'s)?$"), Role.NONE),
        (pl.col("is_name") | (possesses & modifies), Role.MODIFIER),
        (possesses | (pl.col("adverb") > pl.max_horizontal("noun", "adjective")), Role.NONE),
        (listed_as_adjective & (pl.col("is_comparative") | judges), Role.OPINION),
        (leads_nouns, kind_of_adjective),
        (noun_share >= SURE_NOUN, Role.NOUN),
        (judges & (adjective > verb), Role.OPINION),
        (is_past & modifies, Role.MODIFIER),
        (describes, kind_of_adjective),
        ((noun_share >= POSSIBLE_NOUN) & ~is_past, Role.WEAK_NOUN),
    ]
    return pl.coalesce(*(pl.when(holds).then(role) for holds, role in rules), Role.NONE)


def _sense() -> pl.Expr:
    def total(column: str) -> pl.Expr:
        return pl.sum(column).over("stem")

    def among(nouns: Collection[str]) -> pl.Expr:
        return word.is_in(list(nouns)) | pl.col("stem").is_in(list(nouns))

    # The dictionary takes a slider for a person and knows no barista, so the corpus has a say.
    is_person = (
        pl.col("is_person")
        | (pl.col("may_be_person") & (total("as_person") + PERSON_PRIOR >= LIKE_A_LISTED_PERSON * total("seen")))
        | ((pl.col("noun") == 0) & (total("as_person") > LIKE_A_PERSON * total("seen") + 1))
    )
    names_the_place = (pl.col("after_this") > NAMES_THE_PLACE * pl.col("seen") + 1).any().over("stem")
    seldom_judged = total("as_subject") + 1 < SELDOM_JUDGED * total("as_head")
    seldom_last = total("as_head") + 1 < SELDOM_LAST * total("seen")
    is_the_visitors = total("after_my") > total("after_the") + 1  # "my car", "our table"
    return (
        pl.when(among(english.EMPTY_NOUNS) | names_the_place | (is_person & ~pl.col("is_name")))
        .then(Sense.EMPTY)
        .when("is_name")
        .then(Sense.NAME)
        .when(among(english.VAGUE_NOUNS) | seldom_judged | seldom_last | is_the_visitors)
        .then(Sense.VAGUE)
        .when(total("after_with") > COMES_WITH * total("as_head") + 1)
        .then(Sense.TRIMMING)
        .otherwise(Sense.THING)
    )
