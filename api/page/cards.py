"""What a card says of a place, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pers_graph.client import Pers
from pers_graph.results import Item, PlaceDetail, Quote

from .wording import telling_categories

MOST_QUOTES = 2  # for a card that answers a wish; any other has one


@dataclass(frozen=True)
class Claim:
    kind: str  # wish, highlight or reason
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
    """How it meets the wish, its highlight, then its reason. Only the first keep their quotes."""
    claims = [Claim("wish", each.reason, None, each.quote) for each in item.evidence]
    most_quotes = MOST_QUOTES if claims else 1
    if item.highlight:
        claims.append(Claim("highlight", item.highlight.praise, item.highlight.aspect, item.highlight.quote))
    if item.reason:
        claims.append(Claim("reason", item.reason, item.aspect, item.quote))
    quoted: list[Quote] = []
    for index, claim in enumerate(claims):
        if claim.quote and claim.quote not in quoted and len(quoted) < most_quotes:
            quoted.append(claim.quote)
        else:
            claims[index] = replace(claim, quote=None)
    return claims
