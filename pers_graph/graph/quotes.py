"""The quotes that a build has checked, which are QUOTES edges from a place to its reviews."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from pers_graph.graph.connection import Runner
from pers_graph.results import Quote

About = Literal["aspect", "term"]  # the kind of claim


def read_quotes(
    runner: Runner, build: str, about: About, place_ids: Iterable[str]
) -> dict[tuple[str, str, bool], list[Quote]]:
    """By place, subject and whether they praise it; the best first, and none that is blocked."""
    quotes: dict[tuple[str, str, bool], list[Quote]] = {}
    for place, subject, is_praise, quote in runner.read(
        "serve/quotes", build=build, about=about, places=list(place_ids)
    ):
        quotes.setdefault((place, subject, is_praise), []).append(msgspec.convert(quote, Quote))
    return quotes
