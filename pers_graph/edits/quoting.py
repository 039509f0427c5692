"""Gives claims their quotes. A build checks new ones, and a write only keeps those that a build has checked."""

from typing import Protocol

import polars as pl

from pers_graph.aspects.mentions import MentionTables
from pers_graph.explain.quotes.candidates import CLAIM
from pers_graph.graph.connection import Runner
from pers_graph.graph.quotes import About, read_quotes
from pers_graph.results import Quote

Quotes = dict[tuple[int, str, bool], list[Quote]]  # by the columns of CLAIM, best first; no list is empty


class Quoter(Protocol):
    def choose(self, candidates: pl.DataFrame, about: About) -> Quotes:
        """`candidates` has the columns of `aspect_candidates`. A claim with no fit sentence gets no quote."""


class KeepingQuoter:
    """For a write. A checked quote stays for as long as its review counts toward the claim and is not blocked."""

    def __init__(self, runner: Runner, build: str, tables: MentionTables) -> None:
        self._runner, self._build, self._tables = runner, build, tables

    def choose(self, candidates: pl.DataFrame, about: About) -> Quotes:
        reviews = self._tables.reviews["review"].gather(candidates["row"])
        agreeing = set(candidates.select(*CLAIM, reviews).iter_rows())
        places = {self._tables.place_ids[place]: place for place in candidates["place"].unique()}
        quotes: Quotes = {}
        for (place_id, subject, is_praise), checked in read_quotes(self._runner, self._build, about, places).items():
            claim = places[place_id], subject, is_praise
            if kept := [quote for quote in checked if (*claim, quote.review_id) in agreeing]:
                quotes[claim] = kept
        return quotes
