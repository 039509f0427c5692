"""What is known of a place when it is explained."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import Any, Self

from msgspec import Struct, convert, field
from msgspec.structs import replace

from pers_graph.results import Comparison, Highlight, Place, PlaceAspect, Quote, Reason, Year


def quote_properties(quotes: Sequence[Quote]) -> dict[str, Any]:
    """For the edge of a claim: its best quote in full, and the reviews of all its quotes."""
    best = quotes[0] if quotes else None
    return {
        "quote": best and best.text,
        "quote_review": best and best.review_id,
        "quote_date": best and best.date and best.date.isoformat(),
        "quote_stars": best and best.stars,
        "quote_reviews": [quote.review_id for quote in quotes] or None,
    }


class Quoted(Struct, gc=False, omit_defaults=True, kw_only=True):
    """The properties of an edge that hold its best quote."""

    quote: str | None = None
    quote_review: str | None = None
    quote_date: dt.date | None = None
    quote_stars: float | None = None

    @classmethod
    def of(cls, properties: Mapping[str, Any]) -> Self:
        return convert({name: value for name, value in properties.items() if value is not None}, cls)

    def quoted(self) -> Quote | None:
        if self.quote_review is None or self.quote is None:
            return None
        return Quote(self.quote_review, self.quote, self.quote_date, self.quote_stars)


class AspectEvidence(Quoted):
    """The properties of a KNOWN_FOR edge that a list needs."""

    aspect: str
    positive: int
    negative: int
    score: float
    lift: float
    praise_logit: float = field(name="pull")  # the log odds that a happy visitor of usual tastes praises it clearly
    praised: bool
    stands_out: bool
    faulted: bool
    reason: str | None = None
    peer_category: str | None = None
    peer_scope: str | None = None
    peers: int = 0
    beaten: int = 0
    percentile: int = 0
    incidental: bool = False  # too slight a matter here for its name alone to say anything
    revised: bool = False  # by a write since the build

    def comparison(self) -> Comparison | None:
        if self.peer_scope is None:
            return None
        return Comparison(self.peer_category, self.peer_scope, self.peers, self.beaten, self.percentile)

    def narrowed_to(self, thing: "HighlightEvidence", reason: str) -> Self:
        """The claim about one thing of this aspect, with that thing's counts and quote."""
        proof = {name: getattr(thing, name) for name in Quoted.__struct_fields__}
        return replace(self, reason=reason, positive=thing.positive, negative=thing.negative, peer_scope=None, **proof)

    def as_reason(self) -> Reason:
        return Reason(self.aspect, self.reason or "", self.positive, self.negative, self.quoted(), self.comparison())


class AspectHistory(AspectEvidence):
    """With the properties that only a place's own page needs."""

    quote_reviews: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    positive_by_year: tuple[int, ...] = ()
    negative_by_year: tuple[int, ...] = ()
    peer_years: tuple[int, ...] = ()
    peer_positive_by_year: tuple[int, ...] = ()
    peer_negative_by_year: tuple[int, ...] = ()

    def as_detail(self, checked: Sequence[Quote]) -> PlaceAspect:
        """`checked` are the quotes that the build found for this aspect, of which a write may have outdated some."""
        of_peers = zip(self.peer_positive_by_year, self.peer_negative_by_year, strict=True)
        peers = dict(zip(self.peer_years, of_peers, strict=True))
        own = zip(self.years, self.positive_by_year, self.negative_by_year, strict=True)
        return PlaceAspect(
            aspect=self.aspect,
            positive=self.positive,
            negative=self.negative,
            score=self.score,
            lift=self.lift,
            praised=self.praised,
            stands_out=self.stands_out,
            faulted=self.faulted,
            reason=self.reason,
            quote=self.quoted(),
            comparison=self.comparison(),
            quotes=[quote for quote in checked if quote.review_id in self.quote_reviews],
            years=[Year(year, positive, negative, *peers.get(year, (None, None))) for year, positive, negative in own],
        )


class HighlightEvidence(Quoted):
    """The properties of a PRAISED_FOR or FAULTED_FOR edge."""

    text: str
    praised: bool
    positive: int
    negative: int
    share: float
    strength: float
    aspect: str | None = None

    def as_highlight(self) -> Highlight:
        return Highlight(self.text, self.aspect, self.positive, self.negative, self.quoted())


class PlaceEvidence(Struct):
    place: Place
    open: bool
    aspects: list[AspectEvidence]
    highlights: list[HighlightEvidence] = []

    def strongest(self, praised: bool) -> list[HighlightEvidence]:
        """Its highlights, or its complaints."""
        chosen = (each for each in self.highlights if each.praised == praised)
        return sorted(chosen, key=lambda each: (-each.strength, each.text))
