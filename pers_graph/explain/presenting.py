"""Assembles a ranked list, its evidence and its groups into the answer."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import asdict

from pers_graph.explain import wording
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.graphs import Grouping
from pers_graph.explain.highlights import HighlightChooser, Praised
from pers_graph.explain.reasons import Explainer, ReasonChooser, Tastes
from pers_graph.results import Because, Group, Item

MOST_STRENGTHS = 3


class Entry(NamedTuple):
    """One ranked place."""

    evidence: PlaceEvidence
    rank: int
    score: float
    distance_km: float | None
    because: Because | None


def bare_item(entry: Entry) -> Item:
    return Item(**asdict(entry.evidence.place), rank=entry.rank, score=entry.score, distance_km=entry.distance_km)


def present(
    entries: Sequence[Entry],
    groupings: Sequence[Grouping],
    tastes: Tastes,
    explainer: Explainer,
    lead: str | None = None,
    praised: Praised = (),
) -> tuple[list[Item], list[Group]]:
    """`lead` is an aspect that was asked for, and so is each item's reason."""
    grouped_under: list[set[str]] = [set() for _ in entries]
    for aspects, places in groupings:
        for place in places:
            grouped_under[place].update(aspects)
    chooser = ReasonChooser(tastes, explainer, lead)
    things = HighlightChooser(praised, chooser.wanted, explainer.config.highlights)
    items = [
        _item(entry, aspects, chooser, things, lead) for entry, aspects in zip(entries, grouped_under, strict=True)
    ]
    rest = [place for place, aspects in enumerate(grouped_under) if not aspects]
    groups = [
        Group(
            list(aspects),
            wording.group_label([explainer.priors.aspects[name] for name in aspects]),
            [entries[place].evidence.place.place_id for place in places],
        )
        for aspects, places in (*groupings, ((), rest))
        if places
    ]
    return items, groups


def _item(
    entry: Entry, grouped_under: set[str], chooser: ReasonChooser, things: HighlightChooser, lead: str | None
) -> Item:
    item = bare_item(entry)
    item.because = entry.because
    if highlight := things.highlight(entry.evidence):
        item.highlight = highlight.as_highlight()
    item.caveat = things.caveat(entry.evidence, chooser.caveat(entry.evidence))
    reasons = chooser.reasons(entry.evidence, highlight)
    best = next((each for each in reasons if each.aspect == lead), None) or chooser.lead(reasons, highlight)
    if best:
        item.aspect, item.reason, item.positive, item.negative = best.aspect, best.reason, best.positive, best.negative
        item.quote, item.comparison = best.quoted(), best.comparison()
    elif len(reasons) > 1:
        strengths = sorted(reasons, key=lambda each: (each.negative - each.positive, each.aspect))[:MOST_STRENGTHS]
        item.reason = wording.all_round([each.aspect for each in strengths])
        item.quote = next(filter(None, (each.quoted() for each in strengths)), None)
    # A claim that is too vague to lead with still explains why the place is in that aspect's group.
    given = {each.aspect for each in reasons}
    vague = (each for each in entry.evidence.aspects if each.incidental and each.praised and each.aspect not in given)
    others = (each for each in (*reasons, *vague) if each is not best and each.aspect in grouped_under)
    item.other_reasons = [each.as_reason() for each in others]
    return item
