"""Places, users, aspects and clusters by id or by search."""

from collections.abc import Generator, Sequence
from itertools import product
from typing import Any

import msgspec
from neo4j.spatial import WGS84Point

from pers_graph.errors import BadInput
from pers_graph.explain.cards import Card, Evidence
from pers_graph.graph.people import TasteRow
from pers_graph.results import AspectDetail, Cluster, Found, PlaceDetail, Taste, UserDetail
from pers_graph.service.ask import Ask
from pers_graph.service.base import Service, consistent, unknown
from pers_graph.service.lists import require_aspects

PLACE_ASPECT_COLUMNS = (
    *("place_id", "aspect", "score", "positive", "negative", "lift", "stands_out", "percentile"),
    *("reason", "quote", "review_id", "name"),
)


def _starts(text: str) -> list[str]:
    """Its first letters in every mix of cases, since Neo4j's indexes heed case."""
    return sorted(set(map("".join, product(*({letter, letter.lower(), letter.upper()} for letter in text[:3])))))


class Lookups(Service):
    @consistent
    def place(self, place_id: str) -> PlaceDetail:
        for found in self.graph.read("serve/place", id=place_id):
            card, evidence = msgspec.convert((found["card"], found["evidence"]), tuple[Card, list[Evidence]])
            hours, attributes = (msgspec.json.decode(found[name] or "null") for name in ("hours", "attributes"))
            by_mentions = sorted(evidence, key=lambda each: (-each.positive - each.negative, each.aspect))
            return PlaceDetail(
                *card.fields(),
                *(card.open, found["state"], hours, attributes, found["checkins"], found["reviews"]),
                *(found["cluster"], [each.as_detail() for each in by_mentions]),
            )
        raise unknown("place", place_id)

    @consistent
    def search(
        self,
        name: str | None = None,
        *,
        aspect: str | None = None,
        category: str | None = None,
        city: str | None = None,
        lat: float | None = None,
        lon: float | None = None,
        radius_km: float | None = None,
        closed: bool = False,
        n: int = 20,
        offset: int = 0,
    ) -> list[Found]:
        """Places by their score for `aspect`, else by distance, else by how often they are reviewed."""
        Ask(n=n, offset=offset, lat=lat, lon=lon, radius_km=radius_km)  # the same limits as a list's
        if radius_km is not None and lat is None:
            raise BadInput("radius_km needs lat and lon.")
        if aspect is not None:
            require_aspects(self.models.served(self.graph), [aspect])
        indexed = {"serve/search_near": radius_km, "serve/search_city": city, "serve/search_aspect": aspect}
        records = self.graph.read(
            next((query for query, given in indexed.items() if given is not None), "serve/search"),
            starts=_starts(city or ""),
            point=None if lat is None or lon is None else WGS84Point((lon, lat)),
            metres=radius_km and radius_km * 1000,
            name=name,
            aspect=aspect,
            category=category,
            city=city,
            closed=closed,
            n=n,
            offset=offset,
        )
        cards = msgspec.convert([record["card"] for record in records], list[Card])
        return [
            Found(*card.fields(), card.open, km, reason) for card, (_, km, reason) in zip(cards, records, strict=True)
        ]

    @consistent
    def user(self, user_id: str) -> UserDetail:
        for name, reviews, rows, cluster in self.graph.read("serve/user", id=user_id):
            tastes = sorted((Taste(*row) for row in msgspec.convert(rows, list[TasteRow])), key=lambda t: -t.lift)
            return UserDetail(user_id, name, reviews, tastes, cluster)
        raise unknown("user", user_id)

    @consistent
    def users(self, text: str = "", n: int = 20) -> list[UserDetail]:
        """Active users whose id is `text` or whose name starts with it."""
        Ask(n=n)
        found = self.graph.read("serve/users", text=text, starts=_starts(text) if text else [], n=n)
        return [self.user(user_id) for user_id, _ in found]

    @consistent
    def aspects(self) -> list[AspectDetail]:
        model = self.models.served(self.graph)
        terms = dict(map(tuple, self.graph.read("serve/terms", build=model.id)))
        return [
            AspectDetail(name, norm.aspect.label, round(norm.mention_share, 4), norm.citable, terms.get(name, []))
            for name, norm in model.norms.aspects.items()
        ]

    @consistent
    def clusters(self) -> list[Cluster]:
        return [Cluster(*record) for record in self.graph.read("serve/clusters")]

    @consistent
    def classify(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, of one sentence or many, its polarity from -1 to 1 on each aspect that it mentions."""
        found: list[dict[str, float]] = [{} for _ in texts]
        mentions = self.models.served(self.graph).reader.read(texts)
        for row, aspect, polarity in mentions.select("row", "aspect", "polarity").iter_rows():
            found[row][aspect] = round(polarity, 3)
        return found

    def place_aspects(self) -> Generator[dict[str, Any], None, None]:
        """A row for each KNOWN_FOR edge, with the keys of PLACE_ASPECT_COLUMNS."""
        self.models.served(self.graph)
        return (dict(record) for record in self.graph.stream("serve/place_aspects"))
