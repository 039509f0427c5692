"""Assembles a ranked list, its cards and its groups into the answer."""

from collections.abc import Sequence
from typing import NamedTuple

from pers_graph.explain import wording
from pers_graph.explain.cards import Card
from pers_graph.explain.graphs import Grouping
from pers_graph.explain.norms import Norms
from pers_graph.explain.reasons import Chooser, Tastes
from pers_graph.results import Because, Group, Item

MOST_STRENGTHS = 3


class Entry(NamedTuple):
    """One ranked place."""

    card: Card
    rank: int
    score: float
    distance_km: float | None
    because: Because | None


def bare_item(entry: Entry) -> Item:
    return Item(*entry.card.fields(), entry.rank, entry.score, entry.distance_km)


def present(
    entries: Sequence[Entry], groupings: Sequence[Grouping], tastes: Tastes, norms: Norms, lead: str | None = None
) -> tuple[list[Item], list[Group]]:
    """`lead` is an aspect that was asked for, and so is each item's reason."""
    grouped_under: list[set[str]] = [set() for _ in entries]
    for aspects, places in groupings:
        for place in places:
            grouped_under[place].update(aspects)
    chooser = Chooser(tastes, norms)
    items = [_item(entry, aspects, chooser, lead) for entry, aspects in zip(entries, grouped_under, strict=True)]
    rest = [place for place, aspects in enumerate(grouped_under) if not aspects]
    groups = [
        Group(
            list(aspects),
            wording.group_label([norms.aspects[name].aspect for name in aspects]),
            [entries[place].card.place_id for place in places],
        )
        for aspects, places in (*groupings, ((), rest))
        if places
    ]
    return items, groups


def _item(entry: Entry, grouped_under: set[str], chooser: Chooser, lead: str | None) -> Item:
    item = bare_item(entry)
    item.because = entry.because
    if fault := chooser.caveat(entry.card):
        item.caveat = fault.as_reason()
    reasons = chooser.reasons(entry.card)
    best = next((each for each in reasons if each.aspect == lead), None) or chooser.lead(reasons)
    if best:
        item.aspect, item.reason, item.positive, item.negative = best.aspect, best.reason, best.positive, best.negative
        item.quote, item.comparison = best.quoted(), best.comparison()
    elif reasons:
        strengths = sorted(reasons, key=lambda each: (each.negative - each.positive, each.aspect))[:MOST_STRENGTHS]
        item.reason, item.quote = wording.all_round([each.aspect for each in strengths]), strengths[0].quoted()
    item.other_reasons = [each.as_reason() for each in reasons if each is not best and each.aspect in grouped_under]
    return item
