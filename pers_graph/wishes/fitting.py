"""How well each place fits a wish.

A word's mentions at a place are set against what that much text predicts, and smoothed over topics, so that "laptop"
also draws on "wifi". The parts of a wish are joined as the logs of their chances.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pers_graph.text.tokens import Bools, Floats, Ints
from pers_graph.wishes.config import WishesConfig
from pers_graph.wishes.index import Mentions, Phrase, WishIndex
from pers_graph.wishes.listings import Listings
from pers_graph.wishes.meanings import TINY, TOPICAL, Meanings, excess, unit_length
from pers_graph.wishes.segment import Tone
from pers_graph.wishes.terms import stem
from pers_graph.wishes.understanding import Part, Thing

NOMINEES, RELATED = 60, 12  # The general vectors nominate words, and agreement in topics helps to choose among them.
TOPIC_WEIGHT, TEMPERATURE = 0.5, 0.4
# A related word is a synonym, and so counts as evidence, if it is this alike in vector and in topics.
SYNONYM_LIKENESS, SYNONYM_AGREEMENT, MOST_SYNONYMS = 0.68, 0.55, 4
# A word whose vector was pieced together must also be a form of the other, as "delivered" is of "delivers".
ENDING = re.compile(r"(?:e?d|ing|e?r|e?st|l?y|ness|e)$")
SIBLINGS = re.compile(r"day$|^(?:breakfast|brunch|lunch|dinner|wife|husband)$")  # alike, and yet no synonyms
USUAL_COMPLAINTS = 0.5  # A word such as "loud" is mostly a complaint, so whoever wishes for it wants those too.
LABEL_SUPPORT = 0.5  # The fit of the places with a label that only holds the word: "hot" is not meant by "Hot Dogs".
SEVERAL = 3  # people
TYPICAL_SHARE = 0.3  # of a place's reviewers: a thing rules it out then, even if the same goes for most places
SLOPE, UNWANTED_FIT = 0.7, 1.0
THIN_EVIDENCE = 0.2  # what a place loses if nobody speaks of a part; half as much for one person, and so on
PARTS_FOR_ONE_MISSING = 3  # A long wish forgives a missing part, but not one such as a cuisine.


@dataclass(frozen=True, eq=False)
class PartFit:
    part: Part
    said: dict[str, Mentions]  # by word or phrase: those that count as evidence
    labels: dict[str, Bools]  # [places] by category or attribute
    named: Bools  # [places]
    fit: Floats  # [places] in standard deviations
    topicality: float  # from 0 to 1: how much the topics explain of where it is mentioned
    people: Floats  # [places] who speak of it, roughly; 0 where more complain of it or deny it
    is_listed: Bools  # [places]

    @property
    def is_unknown(self) -> bool:
        return not self.is_listed.any() and not any(map(len, self.said.values()))


@dataclass(frozen=True, eq=False)
class WishFit:
    parts: list[PartFit]
    scores: Floats  # [places] at most 0
    fits: Bools  # [places]
    may_lack: int  # how many of the wanted parts that are `forgivable` a place may have no evidence of


def forgivable(part: PartFit) -> bool:
    return part.topicality < TOPICAL or part.is_unknown


class Fitter:
    def __init__(self, index: WishIndex, meanings: Meanings, listings: Listings, config: WishesConfig) -> None:
        self._index, self._meanings, self._listings, self._config = index, meanings, listings, config
        self._likeness: dict[Phrase, Floats] = {}  # [usual words]

    def fit(self, parts: Sequence[Part]) -> WishFit:
        config, places = self._config, self._index.places
        self._compare([thing.phrase for part in parts for thing in (*part.choices, *part.hints)])
        fitted = [self._fit_part(part) for part in parts]
        scores, fits, lacking = np.zeros(places, np.float32), np.ones(places, bool), np.zeros(places, int)
        for each in fitted:
            if not each.part.wanted:
                if not each.is_unknown:
                    scores -= each.topicality * np.logaddexp(0, each.fit - UNWANTED_FIT)
                    is_typical = each.people >= np.maximum(SEVERAL, TYPICAL_SHARE * self._index.contents.people)
                    fits &= (each.fit < config.most_unwanted) & ~each.is_listed & ~is_typical
                continue
            scores += self._log_chance(each.fit, each.topicality) - THIN_EVIDENCE / (1 + each.people) * ~each.is_listed
            for hint in each.part.hints:
                scores += self._log_chance(*self._fit_thing(hint)[:2])
            is_shown = each.is_listed | (each.people >= SEVERAL) | ((each.people > 0) & (each.fit >= config.least_fit))
            lacking += ~is_shown
            fits &= is_shown | forgivable(each)
        may_lack = sum(part.wanted for part in parts) // PARTS_FOR_ONE_MISSING
        return WishFit(fitted, scores, fits & (lacking <= may_lack), may_lack)

    def _compare(self, phrases: Sequence[Phrase]) -> None:
        """All at once, since reading the usual words' vectors is what takes time."""
        meanings = self._meanings
        if known := {phrase: numbers for phrase in phrases if (numbers := meanings.numbers(phrase))}:
            means = np.array([meanings.vectors[numbers].mean(axis=0, dtype=np.float32) for numbers in known.values()])
            self._likeness = dict(zip(known, (meanings.usual_vectors @ unit_length(means).T).T, strict=True))

    def _log_chance(self, fit: Floats, topicality: float) -> Floats:
        """A vague word counts for less."""
        chances: Floats = -(topicality**0.5) * np.logaddexp(0, SLOPE * (self._config.full_fit - fit))
        return chances

    def _fit_part(self, part: Part) -> PartFit:
        index, config = self._index, self._config
        said: dict[str, Mentions] = {}
        labels: dict[str, Bools] = {}
        named, fits, topicalities = np.zeros(index.places, bool), [], []
        for thing in part.choices:
            fit, topicality, synonyms = self._fit_thing(thing)
            said |= {" ".join(thing.phrase): thing.mentions} | {word: index.mentions((word,)) for word in synonyms}
            for label, places, is_exact in self._listings.labelled(thing.phrase):
                if places.any() and (is_exact or fit[places].mean() >= LABEL_SUPPORT):
                    labels[label] = places
            named |= self._listings.named(thing.phrase) & ((fit >= config.least_fit) | (not len(thing.mentions)))
            fits.append(fit)
            topicalities.append(topicality)
        is_labelled = np.any([np.zeros(index.places, bool), *labels.values()], axis=0)
        fit = np.max(fits, axis=0) + config.name_gain * named + config.label_gain * is_labelled
        every = Mentions.joined(list(said.values()))
        least = Tone.FAULTED if (every.tone == Tone.FAULTED).sum() > USUAL_COMPLAINTS * len(every) else Tone.NEUTRAL
        agrees = every.tone >= least
        people, against = (index.total(every, side) for side in (agrees, ~agrees))
        said = {text: mentions[mentions.tone >= least] for text, mentions in said.items()}
        return PartFit(
            part, said, labels, named, fit, max(topicalities), people * (people >= against), named | is_labelled
        )

    def _fit_thing(self, thing: Thing) -> tuple[Floats, float, list[str]]:
        """Each place's fit, the thing's topicality, and its synonyms."""
        meanings, config = self._meanings, self._config
        own = excess(self._index.count(thing.mentions, config.complaint_weight), self._index.contents)
        built = len(meanings.basis)  # Places that came later have only their own words.
        own_topics = topics = own[:built] @ meanings.basis
        related, weights, synonyms = self._related(thing, own_topics / (np.linalg.norm(own) + TINY))
        if len(related):
            topics = (1 - config.related_share) * own_topics + config.related_share * weights @ meanings.word_topics[
                related
            ]
        fit = own.copy()
        fit[:built] *= 1 - config.smoothing
        fit[:built] += meanings.basis @ (topics - (1 - config.smoothing) * own_topics)
        explained, unexplained = float(topics @ topics), max(float(own @ own - own_topics @ own_topics), 0)
        return (
            (fit - fit.mean()) / (fit.std() + TINY),
            float(np.sqrt(explained / (explained + unexplained + TINY))),
            synonyms,
        )

    def _related(self, thing: Thing, own_topics: Floats) -> tuple[Ints, Floats, list[str]]:
        """Usual words of like meaning, weights for them that add up to 1, and the synonyms among them."""
        meanings = self._meanings
        numbers = meanings.numbers(thing.phrase)
        if not numbers or not len(meanings.uses):
            return np.empty(0, np.int64), np.empty(0), []
        likeness = self._likeness[thing.phrase]
        words = np.argpartition(-likeness, min(NOMINEES, len(likeness) - 1))[:NOMINEES]
        merits = (
            likeness[words] + TOPIC_WEIGHT * (meanings.word_topics[words] @ own_topics) / meanings.word_norms[words]
        )
        best = np.argsort(-merits, kind="stable")[:RELATED]
        words, weights = words[best], np.exp((merits[best] - merits.max()) / TEMPERATURE)
        synonyms = []
        if len(thing.phrase) == 1:
            agreements = unit_length(meanings.word_topics[words]) @ unit_length(own_topics)
            is_alike = (likeness[words] >= SYNONYM_LIKENESS) & (
                (agreements >= SYNONYM_AGREEMENT) | (not len(thing.mentions))
            )
            synonyms = [meanings.words[word] for word in words[is_alike] if self._may_stand_for(word, numbers[0])]
        return words, weights / weights.sum(), synonyms[:MOST_SYNONYMS]

    def _may_stand_for(self, word: int, asked: int) -> bool:
        meanings = self._meanings
        one, other = meanings.words[word], meanings.words[asked]
        if stem(one) == stem(other) or meanings.is_name[word] or SIBLINGS.search(one):
            return False
        roots = {ENDING.sub("", stem(each)) for each in (one, other)}
        return bool(meanings.is_whole[[word, asked]].all()) or len(roots) == 1
