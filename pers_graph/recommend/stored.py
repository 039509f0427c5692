"""RECOMMENDED edges as a cache of the default list: to their properties, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

from pers_graph.aspects.claims import is_linked
from pers_graph.aspects.config import Linking
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.graphs import Grouping
from pers_graph.explain.presenting import Entry
from pers_graph.explain.shingles import cluster_id
from pers_graph.recommend.reads import StoredEntry
from pers_graph.results import Because, Item, Recommendations


def to_edges(
    answer: Recommendations, entries: Sequence[Entry], groupings: Mapping[str, Sequence[Grouping]]
) -> list[tuple[str, dict[str, Any]]]:
    """`by_METHOD` names the groups that hold the place; `METHOD_slots` has a group number and a position for each."""
    edges: list[dict[str, Any]] = [
        {
            "rank": item.rank,
            "length": len(answer.items),
            "score": item.score,
            "aspect": item.aspect,
            "reason": item.reason,
            "highlight": item.highlight and item.highlight.text,
            "distance_km": item.distance_km,
            "because": item.because and item.because.place_id,
            "because_name": item.because and item.because.name,
            "because_link": item.because and item.because.link,
            **_quoted_claim(item, entry.evidence),
        }
        for item, entry in zip(answer.items, entries, strict=True)
    ]
    for method, groups in groupings.items():
        for number, (aspects, places) in enumerate(groups):
            for position, place in enumerate(places):
                edges[place].setdefault(f"by_{method}", []).append(cluster_id(aspects))
                edges[place].setdefault(f"{method}_slots", []).extend((number, position))
    return [(item.place_id, edge) for item, edge in zip(answer.items, edges, strict=True)]


def _quoted_claim(item: Item, evidence: PlaceEvidence) -> dict[str, str | None]:
    """Which edge holds the item's quote, if not that of its aspect. A copy of the quote would outlive an erasure."""
    if item.quote is None:
        return {}
    aspects = [each.aspect for each in evidence.aspects if each.praised and each.quoted() == item.quote]
    if item.aspect in aspects:
        return {}
    if item.aspect is None and aspects:
        return {"quoted_aspect": aspects[0]}
    for thing in evidence.highlights:
        if thing.praised and thing.quoted() == item.quote:
            return {"quoted_aspect": thing.aspect, "quoted_term": thing.text}
    return {}


def to_entries(stored: Sequence[StoredEntry]) -> list[Entry]:
    return [
        Entry(
            e.evidence,
            e.rank,
            e.score,
            e.distance_km,
            Because(e.because, e.because_name, e.because_link) if e.because else None,
        )
        for e in stored
    ]


def _outdated(entry: StoredEntry, method: str, linking: Linking) -> bool:
    evidence = entry.evidence.aspects
    if method == "core":  # Cores depend only on which edges there are, and hold them all.
        return {each.aspect for each in evidence if is_linked(each, linking)} != set(entry.groups or ())
    return any(each.revised for each in evidence) if evidence else bool(entry.groups)


def to_groupings(stored: Sequence[StoredEntry], method: str, linking: Linking) -> list[Grouping] | None:
    """None if a write has changed the evidence that they were made from."""
    if any(_outdated(entry, method, linking) for entry in stored):
        return None
    slots = sorted(
        (entry.slots[2 * index], entry.slots[2 * index + 1], name, place)
        for place, entry in enumerate(stored)
        if entry.groups and entry.slots
        for index, name in enumerate(entry.groups)
    )
    groups: dict[str, list[int]] = {}
    for _, _, name, place in slots:
        groups.setdefault(name, []).append(place)
    return [Grouping(tuple(name.split("+")), places) for name, places in groups.items()]
