"""Names, for each place of a list, a liked place behind it, but only where it can say what the two share."""

from collections import Counter, deque
from collections.abc import Iterable

from pers_graph.explain import wording
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.reasons import NEARBY_ITEMS, Explainer
from pers_graph.results import Because

LINKING_HIGHLIGHTS = 3  # Only a place's first few highlights are what it is known for.
RARE_BITS = 6  # Places of different kinds are linked only by a thing that under 1 in 2 ** 6 reviews names: not "soup".


def linked(place: PlaceEvidence, liked: Iterable[PlaceEvidence], explainer: Explainer) -> list[Because]:
    """Those of the liked places that have something telling in common with the place, in their order."""
    links = ((each.place, _link(place, each, explainer)) for each in liked)
    by_name: dict[str, Because] = {}  # Two branches of a chain would read as one place named twice.
    for each, link in links:
        if link:
            by_name.setdefault(each.name or each.place_id, Because(each.place_id, each.name, link))
    return list(by_name.values())


def _link(place: PlaceEvidence, liked: PlaceEvidence, explainer: Explainer) -> str | None:
    here, there = place.place, liked.place
    if here.name and here.name == there.name:
        return "another of its branches"
    # Each must be listed as the other's kind, so that a bakery and a steakhouse are not two Cafes.
    is_alike = here.category in there.categories and there.category in here.categories
    is_alike = is_alike and explainer.broad_categories.isdisjoint([here.category, there.category])
    if {each.text for each in place.highlights}.intersection(each.text for each in liked.highlights):
        theirs = {each.text for each in liked.strongest(praised=True)[:LINKING_HIGHLIGHTS]}
        for each in place.strongest(praised=True)[:LINKING_HIGHLIGHTS]:
            if each.text in theirs and (is_alike or each.strength >= RARE_BITS * each.share):
                return f"also known for its {each.text}"
    if is_alike and here.category:
        return f"another {wording.one_of(here.category)}"
    return None


class BecauseChooser:
    """Goes down one list, and keeps it from naming the same liked place over and over."""

    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer
        self._named: deque[str | None] = deque(maxlen=NEARBY_ITEMS)

    def choose(self, place: PlaceEvidence, liked: Iterable[PlaceEvidence]) -> Because | None:
        """`liked` are the places without which the ranker would have put this one lower, the weightiest first."""
        times, most = Counter(self._named), self._explainer.config.reasons.max_same_because
        fresh = [each for each in linked(place, liked, self._explainer) if times[each.place_id] < most]
        chosen = min(fresh, key=lambda each: times[each.place_id], default=None)
        self._named.append(chosen.place_id if chosen else None)
        return chosen
