"""Finds aspect terms: nouns that are frequent, or that a dependency rule shows to be the target of an opinion."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Token

from pers_graph.downloads import conda_package
from pers_graph.progress import Advance

_MODEL, _VERSION = "en_core_web_sm", "3.8.0"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
FREQUENT = 100  # mentions, in a corpus of 50,000 reviews or more


@dataclass(frozen=True)
class Term:
    text: str
    forms: frozenset[str]  # as written: "taco", "tacos"
    count: int  # estimated for the whole corpus


def load_parser(cache: Path) -> Language:
    package = conda_package(f"spacy-model-{_MODEL}", _VERSION, _SHA256, cache)
    return spacy.load(package / "site-packages" / _MODEL / f"{_MODEL}-{_VERSION}", exclude=["ner"])


def find_terms(
    parser: Language,
    sentences: Sequence[str],
    *,
    word_counts: Mapping[str, float],
    corpus_size: int,
    opinion_words: Container[str],
    advance: Advance,
) -> list[Term]:
    """Parse a few `sentences` to learn which words are nouns, and count them by the corpus's `word_counts`."""
    forms: defaultdict[str, set[str]] = defaultdict(set)
    uses, noun_uses, targets = Counter[str](), Counter[str](), set[str]()
    for parsed in parser.pipe(sentences, batch_size=128):
        for token in parsed:
            uses[token.lower_] += 1
            if token.pos_ == "NOUN" and token.is_alpha and len(token) > 1:
                noun_uses[token.lower_] += 1
                forms[token.lemma_.lower()].add(token.lower_)
                if _is_opinion_target(token, opinion_words):
                    targets.add(token.lemma_.lower())
        advance(1)

    threshold = min(FREQUENT, max(2, corpus_size / 500))
    terms = []
    for lemma, seen in sorted(forms.items()):
        written = frozenset(form for form in seen if noun_uses[form] >= uses[form] / 2)
        count = round(sum(word_counts.get(form, 0) for form in written))
        if count >= threshold or (count and lemma in targets):
            terms.append(Term(lemma, written, count))
    return terms


def _is_opinion_target(noun: Token, opinion_words: Container[str]) -> bool:
    opinions = [child for child in noun.children if child.dep_ == "amod"]  # "great tacos"
    if noun.dep_ == "nsubj":  # "the tacos were great"
        opinions += [child for child in noun.head.children if child.dep_ == "acomp"]
    elif noun.dep_ == "dobj":  # "we loved the tacos"
        opinions.append(noun.head)
    elif noun.dep_ == "conj" and _is_opinion_target(noun.head, opinion_words):  # "... and the salsa"
        return True
    return any(opinion.lemma_.lower() in opinion_words for opinion in opinions)
