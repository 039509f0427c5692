"""The sentences of reasons, caveats and groups."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from pers_graph.text.aspects import Aspect

OTHERS = "Others"
WHERE = {"city": "in town", "source": "listed"}
WORTH_COMPARING = 60  # below this percentile the counts say more
# Plural categories name either the places ("Bars") or what is had there ("Burgers").
GOODS = re.compile(
    r"(?i)\b(burger|sandwich|hot dog|wing|dessert|donut|bagel|smoothie|noodle|taco|cheesesteak|plate|chip|waffle"
    r"|cupcake|wrap|pretzel|art|sport|pet|book|gift|tire|flower|spirit|mag|service)e?s$"
)


def _places_of(category: str | None) -> str:
    if category is None:
        return "places"
    if goods := GOODS.search(category):
        return f"{category[: goods.end(1)]} places"
    if style := re.fullmatch(r"(.+) \((.+)\)", category):  # "American (New)"
        return f"{style[2]} {style[1]} places"
    return category if re.search(r"[^s']s$", category) else f"{category} places"


def reason(aspect: Aspect, claim: Mapping[str, Any]) -> str | None:
    """The sentence for a row of claims, or None where the evidence supports none."""
    if claim["faulted"]:
        tally = f"{claim['negative']} reviews fault {aspect.complaint}"
        return tally + (f", against {claim['positive']} in favour" if claim["positive"] else "")
    if not claim["praised"]:
        return None
    if (claim["percentile"] or 0) < WORTH_COMPARING:
        tally = f"{claim['positive']} reviews say so"
        return f"{aspect.label}: {tally}" + (f", against {claim['negative']}" if claim["negative"] else "")
    others = f"{_places_of(claim['peer_category'])} {WHERE.get(claim['peer_scope'], 'nearby')}"
    if claim["beaten"] == claim["peers"]:
        return f"{aspect.label}: the best of {claim['peers'] + 1:,} {others}"
    return f"{aspect.label}: better than {claim['percentile']}% of {others}"


def with_reasons(claims: pl.DataFrame, aspects: Mapping[str, Aspect]) -> pl.DataFrame:
    reasons = [reason(aspects[claim["aspect"]], claim) for claim in claims.iter_rows(named=True)]
    return claims.with_columns(reason=pl.Series(reasons, dtype=pl.String))


def group_label(aspects: Sequence[Aspect]) -> str:
    if len(aspects) < 2:
        return aspects[0].label if aspects else OTHERS
    return f"Praised for {_listed([aspect.name for aspect in aspects])}"


def all_round(aspects: Sequence[str]) -> str:
    return f"An all-rounder, praised for {_listed(aspects)}"


def _listed(aspects: Sequence[str]) -> str:
    *first, last = (aspect.replace("_", " ") for aspect in aspects)
    return f"{', '.join(first)} and {last}"
