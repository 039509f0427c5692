"""Finds the category that a visitor would name a place by, and the wider categories that hold it.

Sources list a place under many: a trattoria is also among Caterers, Event Planning & Services, Bars and Restaurants.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from statistics import fmean
from typing import Self

import polars as pl

INSIDE = 0.9  # A category lies inside a larger one that holds this share of its places.
FEWEST_TO_TELL = 5  # With fewer places that may be chance, unless the larger one is known to hold others.
BROAD = 0.3  # A category with a larger share of all places says little of any.
SIDELINE = 0.12  # A category is a sideline if it is the only narrow one of a smaller share of its places.
STEM_LETTERS = 5  # "Steakhouses" is named by "steak", and "Italian" by "Italy".
IN_THE_NAME = 0.5  # A place's own name counts as much as this share of its reviews.
UNNAMED = 0.1  # A category that a smaller share of reviews names counts as unsaid.
SIDELINE_NAMED = 0.2  # A sideline is the main category only if a larger share names it.
BORNE_OUT = 0.5  # A place is of the kind in its name, listed or not, if this share of its reviews call it so too.
HEADING_HOLDS = 4  # A heading holds at least this many other categories.
# Plural categories name either the places ("Bars") or what is had there ("Burgers").
GOODS = re.compile(
    r"(?i)\b(burger|sandwich|hot dog|wing|dessert|donut|bagel|smoothie|noodle|taco|cheesesteak|plate|chip|waffle"
    r"|cupcake|wrap|pretzel|art|sport|pet|book|gift|tire|flower|spirit|mag|service)e?s$"
)

SampleTexts = Callable[[Sequence[int]], Iterable[pl.DataFrame]]  # for some places: tables of place and text


@dataclass(frozen=True)
class Categories:
    parents: dict[str, str]  # for a category, the next wider one
    main: list[str | None]  # for each place
    broad: frozenset[str]  # the headings, and any that too many places share for it to say much
    # Such as "Food" or "Shopping", which hold many kinds of place and name none.
    headings: frozenset[str] = field(default=frozenset(), kw_only=True)
    # For a few places, a kind that their source leaves out although everyone calls them so.
    unlisted: dict[int, str] = field(default_factory=dict, kw_only=True)

    @classmethod
    def fit(cls, places: pl.DataFrame, sample_texts: SampleTexts) -> Self:
        """A place's main category is the narrow one that its name and reviews use, and that often stands alone."""
        listed: list[list[str]] = [sorted(set(names or ())) for names in places["categories"].to_list()]
        sizes = Counter(name for names in listed for name in names)
        inside = _nesting(listed, sizes)
        held = Counter(wide for _, wide in inside)
        narrow = [[wide for wide in names if not any((each, wide) in inside for each in names)] for names in listed]
        broad = frozenset(name for name, size in sizes.items() if size > BROAD * len(listed))
        outermost = set(held) - {name for name, wide in inside if wide not in broad}
        as_narrow = Counter(name for names in narrow for name in names)
        headings = frozenset(
            name
            for name in outermost
            if held[name] >= HEADING_HOLDS and as_narrow[name] < sizes[name] / 2 and not names_places(name)
        )
        alone = Counter(names[0] for names in narrow if len(names) == 1)
        stands_alone = {name: (alone[name] + 1) / (size + FEWEST_TO_TELL) for name, size in sizes.items()}
        sidelines = {name for name, share in stands_alone.items() if share < SIDELINE}
        narrow = [[name for name in names if name not in headings] for names in narrow]
        undecided = {place: names for place, names in enumerate(narrow) if len(names) > 1 or sidelines & set(names)}
        called = _called(places["name"], listed, [name for name in sizes if name not in held])
        asked = undecided | {place: [*narrow[place], name] for place, name in called.items()}
        named = _naming(asked, places["name"], sample_texts)

        def widest(place: int) -> str | None:
            return max(listed[place], key=lambda name: (name not in headings, sizes[name]), default=None)

        def choose(place: int) -> str | None:
            if place not in undecided:
                return narrow[place][0] if narrow[place] else widest(place)
            best = max(narrow[place], key=lambda name: named[place, name] * math.sqrt(stands_alone[name]))
            return best if best not in sidelines or named[place, best] > SIDELINE_NAMED else widest(place)

        unlisted = {
            place: name
            for place, name in called.items()
            if named[place, name] >= max([IN_THE_NAME + BORNE_OUT, *(named[place, each] for each in narrow[place])])
        }
        main = [widest(place) if place in unlisted else choose(place) for place in range(len(listed))]
        # "Hotels" lie inside both "Hotels & Travel" and "Event Planning & Services". The best parent is stored last.
        by_fitness = sorted(inside, key=lambda pair: (bool(_stems(pair[0]) & _stems(pair[1])), -sizes[pair[1]], pair))
        return cls(dict(by_fitness), main, broad | headings, headings=headings, unlisted=unlisted)

    def widening(self, place: int) -> list[str]:
        """The category that the place is compared in first, then each wider one."""
        chain, name = [], self.unlisted.get(place, self.main[place])
        while name is not None:
            chain.append(name)
            name = self.parents.get(name)
        return chain


def names_places(category: str) -> bool:
    """Whether it is the plural for its own places, as "Sushi Bars" is, and "Italian" and "Home Services" are not."""
    return bool(re.fullmatch(r"[^&,/]*[^s']s", category)) and not GOODS.search(category)


def _nesting(listed: list[list[str]], sizes: Counter[str]) -> set[tuple[str, str]]:
    """Each pair of a category and a wider one that it lies inside."""
    shared = Counter(pair for names in listed for pair in permutations(names, 2))
    inside = {(a, b) for (a, b), both in shared.items() if both >= INSIDE * sizes[a] and sizes[b] > sizes[a]}
    wide_ones = {wide for name, wide in inside if sizes[name] >= FEWEST_TO_TELL}
    return {(name, wide) for name, wide in inside if wide in wide_ones}


def _called(place_names: pl.Series, listed: list[list[str]], categories: list[str]) -> dict[int, str]:
    """The places whose name holds one of the categories that they are not listed under, as "Garden Buffet" does."""
    by_singular = {name.lower().removesuffix("s"): name for name in categories if names_places(name)}
    return {
        place: by_singular[word]
        for place, name in enumerate(place_names)
        for word in (name or "").lower().split()
        if word in by_singular and by_singular[word] not in listed[place]
    }


def _stems(name: str) -> set[str]:
    return {word.removesuffix("s")[:STEM_LETTERS] for word in re.findall(r"[^\W\d_]{3,}", name.lower())}


def _naming(
    undecided: dict[int, list[str]], place_names: pl.Series, sample_texts: SampleTexts
) -> dict[tuple[int, str], float]:
    """For each place and category: how much more often than elsewhere its reviews and its name use that word."""
    stems = {name: _stems(name) for names in undecided.values() for name in names}
    known = sorted(set().union(*stems.values()))
    shares: dict[int, dict[str, float]] = {place: {} for place in undecided}
    for texts in sample_texts(list(undecided)):
        words = pl.col("text").str.to_lowercase().str.extract_all(r"\p{L}{3,}")
        stem = pl.col("stem").str.strip_suffix("s").str.head(STEM_LETTERS)
        used = texts.select("place", texts=pl.len().over("place"), number=pl.int_range(pl.len()), stem=words)
        used = used.explode("stem").with_columns(stem).filter(pl.col("stem").is_in(known)).unique()
        for place, word, share in used.group_by("place", "stem").agg(pl.len() / pl.first("texts")).iter_rows():
            shares[place][word] = share
    totals: Counter[str] = Counter()
    for own in shares.values():
        totals.update(own)

    def telling_words(name: str) -> list[str]:
        """The rarest word of each part of a category: "sushi" for "Sushi Bars", and both of "Coffee & Tea"."""
        parts = filter(None, map(_stems, re.split(r"[&/,]", name)))
        return [min(part, key=lambda word: (not totals[word], totals[word], word)) for part in parts]

    def excess(place: int, word: str) -> float:
        here = shares[place].get(word, 0)
        elsewhere = (totals[word] - here) / len(shares)
        in_reviews = max(here - elsewhere, 0) * (1 - elsewhere)
        return in_reviews + IN_THE_NAME * (word in _stems(place_names[place] or ""))

    words_of = {name: telling_words(name) for name in stems}
    by_category: dict[str, dict[int, float]] = {}
    for place, names in undecided.items():
        for name in names:
            by_category.setdefault(name, {})[place] = max((excess(place, w) for w in words_of[name]), default=0)
    named: dict[tuple[int, str], float] = {}
    for name, of_places in by_category.items():
        # Silence tells against "Pizza", which reviews of such places always say, but not against "American (New)".
        usually_unsaid = fmean(share < UNNAMED for share in of_places.values())
        named |= {(place, name): share + UNNAMED * usually_unsaid for place, share in of_places.items()}
    return named
