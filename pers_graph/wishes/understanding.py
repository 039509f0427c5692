"""Turns a wish into parts. The reviews tell how its words are spelt, and which of them make set phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pers_graph.directory.name_index import LETTERS_FOR_ONE_SLIP, LETTERS_FOR_TWO_SLIPS
from pers_graph.errors import BadInput
from pers_graph.wishes.index import Mentions, Phrase, WishIndex
from pers_graph.wishes.meanings import Meanings
from pers_graph.wishes.parsing import Word, parse, split_wish
from pers_graph.wishes.segment import Tone
from pers_graph.wishes.terms import NO_TERM, term_of, word_set

MOST_THINGS = 16
# These only qualify the thing that follows: "fast wifi" is one wish, whereas "quiet sushi" is two.
QUALIFIERS = word_set("beautiful big comfortable comfy easy fast free fresh huge large lovely proper real small strong")
COMMONER = 60  # A slip is at least this many times rarer than the word that was meant.
# A short word lies one letter from many others, so it is no slip if this share of reviews has it: "pint", not "point".
SHORT_WORD, REAL_SHARE = 6, 1e-4
LONGEST_PHRASE = 4  # words
# Words in a row are a set phrase if they make up these shares of the uses of their rarest and their commonest word.
RAREST_SHARE, COMMONEST_SHARE, FEWEST_USES = 0.04, 0.002, 3
IDIOM_DENIALS = 0.4  # "Break the bank" is so often denied that the "won't" before it rules nothing out.


@dataclass(frozen=True, eq=False)
class Thing:
    """A word or a set phrase of a wish."""

    phrase: Phrase
    mentions: Mentions


@dataclass(frozen=True, eq=False)
class Part:
    """A place needs evidence of one of its `choices`. `hints`, such as the verb of "bring the kids", only rank."""

    text: str
    wanted: bool
    choices: list[Thing]
    hints: list[Thing]


def understand(wish: str, index: WishIndex, meanings: Meanings) -> list[Part]:
    typed = parse(split_wish(wish))
    words = parse([_mended(word.text, index, meanings) if word.tells else word.text for word in typed])
    spans = list(_find_phrases(words, index, meanings))
    if len(spans) > MOST_THINGS:
        raise BadInput(f"want may name {MOST_THINGS} things at most.")
    parts: list[Part] = []
    hints: list[Thing] = []
    start = None  # of the part that is being gathered
    for number, (first, stop) in enumerate(spans):
        word, phrase = words[first], tuple(each.text for each in words[first:stop])
        thing, start = Thing(phrase, index.mentions(phrase)), first if start is None else start
        has_next = number + 1 < len(spans) and words[spans[number + 1][0]].clause == word.clause
        if has_next and len(phrase) == 1 and _is_minor(phrase[0], meanings):
            hints.append(thing)
            continue
        if word.wanted and _is_one_wording(words[first:stop], meanings):
            hints, thing = [*hints, thing], Thing(phrase[-1:], index.mentions(phrase[-1:]))
        part = Part(" ".join(each.text for each in words[start:stop]), word.wanted, [thing], hints)
        hints, start = [], None
        if not part.wanted and _is_idiom(thing):
            part = _affirmed(part)
        if word.is_alternative and part.wanted and parts and parts[-1].wanted and _opens_clause(spans, number, words):
            last = parts.pop()
            part = Part(f"{last.text} or {part.text}", True, last.choices + part.choices, last.hints + part.hints)
        parts.append(part)
    return _without_repeats(parts)


def _is_minor(word: str, meanings: Meanings) -> bool:
    return word in QUALIFIERS or bool(meanings.is_minor[meanings.numbers([word])].any())


def _is_one_wording(words: Sequence[Word], meanings: Meanings) -> bool:
    """People have many other ways to say "bring my dog", so its last word is evidence enough."""
    return _is_minor(words[0].text, meanings) and words[-1].tells and not all(word.tells for word in words[1:-1])


def _mended(word: str, index: WishIndex, meanings: Meanings) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = (len(word) >= LETTERS_FOR_ONE_SLIP) + (len(word) >= LETTERS_FOR_TWO_SLIPS)
    if not slips or term_of(word) == NO_TERM or meanings.is_whole[meanings.numbers([word])].any():
        return word
    uses = index.uses((word,))
    if len(word) <= SHORT_WORD and uses > REAL_SHARE * len(index.reviews.key):
        return word
    commoner = meanings.usual_words[: int((meanings.uses > COMMONER * uses).sum())]
    # Among words equally near, the first is the commonest. A word that several people write needs a closer match.
    nearest = process.extractOne(word, commoner, scorer=OSA.distance, score_cutoff=1 if uses >= FEWEST_USES else slips)
    return nearest[0] if nearest and (not uses or nearest[0][0] == word[0]) else word


def _find_phrases(words: Sequence[Word], index: WishIndex, meanings: Meanings) -> Iterator[tuple[int, int]]:
    """Where each thing starts and stops, the longest first."""
    first = 0
    while first < len(words):
        stops = range(min(first + LONGEST_PHRASE, len(words)), first + 1, -1)
        stop = next((stop for stop in stops if _is_set_phrase(words[first:stop], index, meanings)), first + 1)
        if any(word.tells and term_of(word.text) != NO_TERM for word in words[first:stop]):
            yield first, stop
        first = stop


def _is_set_phrase(words: Sequence[Word], index: WishIndex, meanings: Meanings) -> bool:
    phrase = tuple(word.text for word in words)
    if NO_TERM in (term_of(phrase[0]), term_of(phrase[-1])) or len({word.wanted for word in words}) > 1:
        return False
    if "or" in phrase or not any(word.tells for word in words) or not all(word[0].isalnum() for word in phrase):
        return False
    if not words[0].tells and len(words) <= 2:  # "good pizza"
        return False
    if not words[-1].tells and meanings.is_topical(phrase[0]):  # "Thai food" is just Thai, unlike "fast food".
        return False
    uses = [index.uses((word,)) for word in phrase if term_of(word) != NO_TERM]
    needed = max(FEWEST_USES, RAREST_SHARE * min(uses), COMMONEST_SHARE * max(uses))
    return needed <= min(uses) and index.uses(phrase) >= needed


def _is_idiom(thing: Thing) -> bool:
    return len(thing.phrase) > 1 and (thing.mentions.tone == Tone.DENIED).sum() > IDIOM_DENIALS * len(thing.mentions)


def _affirmed(part: Part) -> Part:
    """Its denials are what is wanted."""
    (thing,) = part.choices
    tones = thing.mentions.tone.copy()
    tones[tones == Tone.DENIED] = Tone.PRAISED
    return Part(f"not {part.text}", True, [Thing(thing.phrase, replace(thing.mentions, tone=tones))], [])


def _opens_clause(spans: Sequence[tuple[int, int]], number: int, words: Sequence[Word]) -> bool:
    return words[spans[number - 1][0]].clause != words[spans[number][0]].clause


def _without_repeats(parts: Sequence[Part]) -> list[Part]:
    """In "a bar, but no wine bar" the second "bar" rules nothing out."""
    firsts: dict[tuple[int, ...], Part] = {}
    for part in parts:
        firsts.setdefault(tuple(term_of(word) for thing in part.choices for word in thing.phrase), part)
    return list(firsts.values())
