"""What a card says of a place, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pers_graph.client import Pers
from pers_graph.results import Item, PlaceDetail, Quote

from .wording import telling_categories

MOST_QUOTES = 2


@dataclass(frozen=True)
class Claim:
    kind: str  # wish, unmet (a part of it), highlight or reason
    text: str
    aspect: str | None
    quote: Quote | None


@dataclass(frozen=True)
class Card:
    item: Item
    detail: PlaceDetail
    categories: list[str]
    claims: list[Claim]


def category_sizes(pers: Pers) -> dict[str, int]:
    return {category.name: category.places for category in pers.categories()}


def make_cards(pers: Pers, items: Sequence[Item], sizes: dict[str, int]) -> list[Card]:
    return [Card(item, pers.place(item.place_id), telling_categories(item, sizes), claims_of(item)) for item in items]


def claims_of(item: Item) -> list[Claim]:
    """How it meets the wish, its highlight unless that says the same, then its reason. The first keep their quotes."""
    claims = [
        Claim("wish" if each.people or each.listed else "unmet", each.reason, None, each.quote)
        for each in item.evidence
    ]
    proven = {each.part.lower() for each in item.evidence if each.quote}
    if item.highlight and item.highlight.text.lower() not in proven:
        claims.append(Claim("highlight", item.highlight.praise, item.highlight.aspect, item.highlight.quote))
    if item.reason:
        is_quoted = any(claim.quote for claim in claims)
        claims.append(Claim("reason", item.reason, item.aspect, None if is_quoted else item.quote))
    quoted: list[Quote] = []
    for index, claim in enumerate(claims):
        if claim.quote and claim.quote not in quoted and len(quoted) < MOST_QUOTES:
            quoted.append(claim.quote)
        else:
            claims[index] = replace(claim, quote=None)
    return claims
