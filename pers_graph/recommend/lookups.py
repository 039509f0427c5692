"""Looks up places, users, aspects and clusters."""

import math
from collections.abc import Generator, Sequence
from itertools import product
from typing import Any

import msgspec
from msgspec.structs import asdict

from pers_graph.errors import unknown
from pers_graph.explain.evidence import AspectHistory
from pers_graph.graph.connection import Graph
from pers_graph.graph.quotes import read_quotes
from pers_graph.models import ModelCache
from pers_graph.recommend.options import check_page
from pers_graph.recommend.reads import TasteRow, to_evidence
from pers_graph.recommend.retrying import consistent
from pers_graph.results import AspectDetail, Cluster, PlaceDetail, Taste, UserDetail

PLACE_ASPECT_COLUMNS = (
    *("place_id", "aspect", "score", "positive", "negative", "lift", "stands_out", "percentile"),
    *("reason", "quote", "review_id", "name"),
)
INDEXED_LETTERS = 3  # Each more would double the number of look-ups.


def case_variants(text: str) -> list[str]:
    """Its first letters in every mix of cases, since Neo4j's indexes heed case."""
    cases = ({letter, letter.lower(), letter.upper()} for letter in text[:INDEXED_LETTERS])
    return sorted(set(map("".join, product(*cases))))


class Lookups:
    def __init__(self, graph: Graph, models: ModelCache) -> None:
        self.graph, self.models = graph, models

    @consistent
    def place(self, place_id: str) -> PlaceDetail:
        for found in self.graph.read("serve/place", id=place_id):
            evidence = to_evidence(found["found"])
            aspects = msgspec.convert(found["evidence"], list[AspectHistory])
            quotes = read_quotes(self.graph, found["build"], "aspect", [place_id])
            hours, attributes = (msgspec.json.decode(found[name] or "null") for name in ("hours", "attributes"))
            by_mentions = sorted(aspects, key=lambda each: (-each.positive - each.negative, each.aspect))
            return PlaceDetail(
                **asdict(evidence.place),
                open=evidence.open,
                state=found["state"],
                hours=hours,
                attributes=attributes,
                checkins=found["checkins"],
                reviews=found["reviews"],
                cluster=found["cluster"],
                aspects=[each.as_detail(quotes.get((place_id, each.aspect, each.praised), ())) for each in by_mentions],
                highlights=[each.as_highlight() for each in evidence.strongest(praised=True)],
                complaints=[each.as_highlight() for each in evidence.strongest(praised=False)],
            )
        raise unknown("place", place_id)

    @consistent
    def user(self, user_id: str) -> UserDetail:
        for name, reviews, rows, cluster, likes, cares, events in self.graph.read("serve/user", id=user_id):
            tastes = sorted((Taste(*row) for row in msgspec.convert(rows, list[TasteRow])), key=lambda t: -t.lift)
            return UserDetail(user_id, name, reviews, tastes, cluster, sorted(likes), cares, dict(events))
        raise unknown("user", user_id)

    @consistent
    def users(self, text: str, n: int) -> list[UserDetail]:
        check_page(n)
        found = self.graph.read("serve/users", text=text, starts=case_variants(text) if text else [], n=n)
        return [self.user(user_id) for user_id, _ in found]

    @consistent
    def aspects(self) -> list[AspectDetail]:
        model = self.models.served(self.graph)
        priors = model.priors
        terms = dict(map(tuple, self.graph.read("serve/terms", build=model.id)))
        return [
            AspectDetail(name, priors.aspects[name].label, round(share, 4), name in priors.citable, terms.get(name, []))
            for name, share in priors.mention_shares.items()
        ]

    @consistent
    def clusters(self) -> list[Cluster]:
        return [Cluster(*record) for record in self.graph.read("serve/clusters")]

    @consistent
    def classify(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, of one sentence or many, its polarity from -1 to 1 on each aspect that it mentions."""
        model = self.models.served(self.graph).text_model
        names = [aspect.name for aspect in model.aspects]
        return [
            {name: polarity for name, polarity in zip(names, row, strict=True) if not math.isnan(polarity)}
            for row in model.classify(texts).tolist()
        ]

    def place_aspects(self) -> Generator[dict[str, Any], None, None]:
        """A row for each KNOWN_FOR edge, with the keys of PLACE_ASPECT_COLUMNS."""
        self.models.served(self.graph)
        return (dict(record) for record in self.graph.stream("serve/place_aspects"))
