"""The sentences of reasons, caveats and groups."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pers_graph.aspects.categories import GOODS, names_places
from pers_graph.text.aspects import Aspect

OTHERS = "Others"
WHERE = {"city": "in town", "source": "listed"}
WORTH_COMPARING = 60  # below this percentile the counts say more
# Some sources name one place of the kind, with no further capitals: "Coffee shop", "Private room in home".
ONE_KIND = re.compile(r"(\w+ [a-z/ ]*?[a-rt-z])( in [a-z ]+)?")


def _places_of(category: str | None) -> str:
    if category is None:
        return "places"
    if kind := ONE_KIND.fullmatch(category):
        return re.sub(r"(?<=[^aeiou])ys$", "ies", re.sub(r"(?<=ch|sh|ss)s$", "es", f"{kind[1]}s")) + (kind[2] or "")
    if goods := GOODS.search(category):
        return f"{category[: goods.end(1)]} places"
    if style := re.fullmatch(r"(.+) \((.+)\)", category):  # "American (New)"
        return f"{style[2]} {style[1]} places"
    return category if names_places(category) else f"{category} places"


def one_of(category: str) -> str:
    """Such as "Mexican place" or "Bakery"."""
    if ONE_KIND.fullmatch(category):
        return category
    return re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub(r"ies$", "y", _places_of(category)))


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"


def _said_so(in_favour: int, against: int) -> str:
    return f"{in_favour:,} of {in_favour + against:,} people said so" if against else f"{_people(in_favour)} said so"


def reason(aspect: Aspect, claim: Mapping[str, Any]) -> str | None:
    """The sentence for a row of claims, or None where the evidence supports none."""
    if claim["faulted"]:
        lately = claim["faulted_lately"]
        against, in_favour = (claim[f"recent_{side}" if lately else side] for side in ("negative", "positive"))
        tally = f"{_people(against)} {'lately ' if lately else ''}faulted {aspect.complaint}"
        return tally + (f", against {in_favour:,} in favour" if in_favour else "")
    if not claim["praised"]:
        return None
    if (claim["percentile"] or 0) < WORTH_COMPARING:
        return f"{aspect.label}: {_said_so(claim['positive'], claim['negative'])}"
    kind = "similar places" if claim["peers_mixed"] else _places_of(claim["peer_category"])
    others = f"{kind.lower() if kind.isalpha() else kind} {WHERE.get(claim['peer_scope'], 'nearby')}"
    if claim["beaten"] == claim["peers"]:
        return f"{aspect.label}: the best of {claim['peers'] + 1:,} {others}"
    return f"{aspect.label}: better than {claim['percentile']}% of {others}"


def liked_for(thing: str, in_favour: int, against: int) -> str:
    return f"Liked for its {thing}: {_said_so(in_favour, against)}"


def complaint(thing: str, against: int, in_favour: int) -> str:
    return f"{_people(against)} complain of the {thing}" + (f", against {in_favour:,} in favour" if in_favour else "")


def group_label(aspects: Sequence[Aspect]) -> str:
    if len(aspects) < 2:
        return aspects[0].label if aspects else OTHERS
    return f"Praised for {_listed([aspect.name for aspect in aspects])}"


def all_round(aspects: Sequence[str]) -> str:
    return f"An all-rounder, praised for {_listed(aspects)}"


def _listed(aspects: Sequence[str]) -> str:
    *first, last = (aspect.replace("_", " ") for aspect in aspects)
    return f"{', '.join(first)} and {last}"
