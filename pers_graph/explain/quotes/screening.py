"""The rules on a quote's wording. They are strict, since a claim usually has many other sentences to choose from."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from pers_graph.aspects.voices import person
from pers_graph.explain.quotes.lexicon import WORD, Lexicon
from pers_graph.text.quotes import readability

LEAST_READABLE = 0.45
_WORDS = re.compile(WORD)
_NUMBER_WORD = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
_CONTACT = (
    r"\d{4}|\d[\d ().-]{5,}\d|www|\w\.(?:com|net|org|io|co|biz|info)\b|\bdot (?:com|net|org)\b"
    rf"|\b(?:{_NUMBER_WORD}[ ,-]+){{3}}|\b(?:call|text|email|message|contact|follow|dm) (?:me|us|now|my)\b"
    r"|\b(?:promo|coupon|discount|referral) code|\b(?:my|our) (?:blog|site|website|page|channel|shop|store|link)\b"
)
_ODD_SIGNS = r"""[^\p{Latin}0-9 .,!;:'\u2019"“”()$€£%&/\u2013—-]|!!!| {3}|\b[b-z] [a-z] [a-z]\b"""
_COARSE = (
    r"fuck|shit|bitch|damn|\b(?:(?:bad|kick|dumb|jack|smart|half)?ass(?:es|ed|hole\w*)?|arse\w*|crap\w*|piss\w*|hell"
    r"|hella|suck\w*|bastard\w*|dicks?|cocks?|cunts?|prick\w*|douche\w*|whore\w*|slut\w*|hookers?|strippers?|tits|boob\w*"
    r"|sex\w*|porn\w*|\w*gasm\w*|wtf|omfg|af|eff\w?n\w?|fr[ei]\w?[gk]+in\w?|retard\w*|ghetto|nazis?|fag\w*|gays?|dykes?"
    r"|trann\w+|nigg\w+|chinks?|gooks?|japs?|spics?|wetbacks?|gringos?|rednecks?|hicks?|midgets?|idiot\w*|moron\w*"
    r"|stupid|dumb|crack|rape\w*)\b"
)
_GROUPS = (
    r"\b(?:white|black|brown|fat|old|ugly|hot|cute|foreign) (?:people|folks?|guys?|girls?|lad(?:y|ies)|wom[ae]n|m[ae]n"
    r"|chicks?|waitress\w*|servers?|staff)\b|\b(?:foreigners?|immigrants?|illegals?|eye candy)\b|\bfor an? (?-i:[A-Z])"
)
_BODIES_AND_ORIGINS = r"\b(?:cleavage|skirts|skimpy|scantily|bikinis?|accents?|english|racis[tm]s?|homeless|bums)\b"
_ACCUSATIONS = r"\b(?:thie(?:f|ves)|stolen?|crooks?|criminals?|scam\w*|fraud\w*|liars?|drugs?|pills|poison\w*)\b"
# A sentence that turns, or tells of the past or of elsewhere, can be read against its claim.
_TWO_SIDED = (
    r"\b(?:but|tho|though|although|however|except|despite|unless|until (?:i|we)|otherwise|aside from|other than"
    r"|at least|concern)\b"
)
_LUKEWARM = (
    r"\b(?:decent\w*|ok(?:ay)?|alright|average|adequate|nothing special|no (?:issues?|problems?))\b"
    r"|(?:not|n.t) (?:too |that |half |so )?bad\b"
)
_LEANING = r"^(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|lastly|finally|still|again|next|oh|ok|yes|no),"
# Neither an address nor "this location", which means this branch, says that a place is well situated.
_ADDRESS = (
    r"^(?:it.s |it is )?(?:located|situated)\b|\b(?:this|that|either|other|each|new|old|previous|original) location"
)
# The lexicon cannot tell these first names from ordinary words.
_NAME_OR_WORD = re.compile(
    "amber|angel|april|art|august|bill|bob|brandy|buck|candy|chase|cherry|chip|chuck|cliff|crystal|daisy|dawn|dean|don"
    "|drew|faith|frank|gene|ginger|grace|grant|guy|heather|holly|hope|hunter|ivy|jack|jade|jay|joy|june|lily|mark|matt"
    "|max|may|miles|nick|olive|pat|pearl|penny|ray|rich|rob|rocky|rose|ruby|rusty|sandy|sherry|sue|summer|wade|will"
)
_SHORT_FORMS = frozenset({"i", "tv", "bbq", "ok", "ac", "wifi"})


class Setting(NamedTuple):
    """The proper nouns that a quote of a place may hold."""

    name: str | None
    terms: Iterable[str]  # its city and categories, and the phrase that is claimed


def is_well_worded(sentence: pl.Expr) -> pl.Expr:
    """Whether a sentence reads well alone, takes one side, and has none of the words and signs above."""
    is_unclear = sentence.str.contains("(?i)" + "|".join([_TWO_SIDED, _LUKEWARM, _LEANING, _ADDRESS]))
    return (readability(sentence) >= LEAST_READABLE) & ~is_unclear & ~has_unfit_words(sentence)


def has_unfit_words(text: pl.Expr) -> pl.Expr:
    unfit = "|".join([_CONTACT, _ODD_SIGNS, _COARSE, _GROUPS, _BODIES_AND_ORIGINS, _ACCUSATIONS])
    return text.str.contains(f"(?i){unfit}")


def telling_words(sentence: str, setting: Setting, lexicon: Lexicon) -> list[str] | None:
    """The words that not just any review would hold. None if any word may be a name, or is not an ordinary one."""
    if setting.name:
        sentence = re.sub(rf"(?i)\b{re.escape(setting.name)}(?!\w)", "it", sentence)
    allowed = {word for term in setting.terms for word in _WORDS.findall(term.lower())} | _SHORT_FORMS
    telling = []
    for position, written in enumerate(_WORDS.findall(sentence)):
        word = written.lower()
        if word in allowed:
            continue
        may_be_a_name = written != word and (_NAME_OR_WORD.fullmatch(word) or (position > 0 and not written.isupper()))
        if may_be_a_name or word not in lexicon.ordinary:
            return None
        if word not in lexicon.common:
            telling.append(word)
    return telling


def not_borne_out(sentences: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """The rows of `sentences` with one of their telling `words` that no other person's review of the place holds."""
    theirs = reviews.select("place", writer=person, words=pl.col("text").str.to_lowercase().str.extract_all(WORD))
    wanted = sentences.with_columns(author=person).explode("words")
    found = wanted.join(theirs.explode("words"), on=["place", "words"]).filter(pl.col("writer") != pl.col("author"))
    return wanted.join(found, on=["row", "words"], how="anti")
