"""What is known of a place when its list is explained."""

from collections.abc import Mapping
from typing import Any, Self

from msgspec import Struct, convert, field

from pers_graph.results import Comparison, Place, PlaceAspect, Quote, Reason


class AspectEvidence(Struct, gc=False, omit_defaults=True):
    """The properties of a KNOWN_FOR edge."""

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
    quote: str | None = None
    quote_review: str | None = None
    peer_category: str | None = None
    peer_scope: str | None = None
    peers: int = 0
    beaten: int = 0
    percentile: int = 0
    revised: bool = False  # by a write since the build

    @classmethod
    def of(cls, claim: Mapping[str, Any]) -> Self:
        return convert({name: value for name, value in claim.items() if value is not None}, cls)

    def quoted(self) -> Quote | None:
        return Quote(self.quote_review, self.quote) if self.quote_review and self.quote else None

    def comparison(self) -> Comparison | None:
        if self.peer_scope is None:
            return None
        return Comparison(self.peer_category, self.peer_scope, self.peers, self.beaten, self.percentile)

    def as_reason(self) -> Reason:
        return Reason(self.aspect, self.reason or "", self.positive, self.negative, self.quoted(), self.comparison())

    def as_detail(self) -> PlaceAspect:
        return PlaceAspect(
            self.aspect,
            self.positive,
            self.negative,
            self.score,
            self.lift,
            self.praised,
            self.stands_out,
            self.faulted,
            self.reason,
            self.quoted(),
            self.comparison(),
        )


class PlaceEvidence(Struct):
    place: Place
    open: bool
    aspects: list[AspectEvidence]
