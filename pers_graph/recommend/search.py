"""Finds places by name, aspect, category, city and distance."""

from itertools import product

from msgspec.structs import asdict

from pers_graph.graph.connection import Graph
from pers_graph.graph.values import point
from pers_graph.models import ModelCache
from pers_graph.recommend.lists import require_aspects
from pers_graph.recommend.options import SearchOptions
from pers_graph.recommend.reads import to_evidence
from pers_graph.recommend.retrying import consistent
from pers_graph.results import Found

INDEXED_LETTERS = 3  # Each more would double the number of look-ups.


def case_variants(text: str) -> list[str]:
    """Its first letters in every mix of cases, since Neo4j's indexes heed case."""
    cases = ({letter, letter.lower(), letter.upper()} for letter in text[:INDEXED_LETTERS])
    return sorted(set(map("".join, product(*cases))))


@consistent
def search_places(graph: Graph, models: ModelCache, options: SearchOptions) -> list[Found]:
    if options.aspect is not None:
        require_aspects(models.served(graph), [options.aspect])
    records = graph.read(
        _query(options),
        starts=case_variants(options.city or ""),
        point=point(options.lat, options.lon),
        metres=options.radius_km and options.radius_km * 1000,
        name=options.name,
        aspect=options.aspect,
        category=options.category,
        city=options.city,
        closed=options.closed,
        n=options.n,
        offset=options.offset,
    )
    found = [(to_evidence(row), km, reason) for row, km, reason in records]
    return [Found(**asdict(each.place), open=each.open, distance_km=km, reason=reason) for each, km, reason in found]


def _query(options: SearchOptions) -> str:
    """The one that starts from the most selective index."""
    if options.radius_km is not None:
        return "serve/search_near"
    if options.city is not None:
        return "serve/search_city"
    return "serve/search" if options.aspect is None else "serve/search_aspect"
