"""What is usual in a data set. A build freezes it, and places and users are measured against it."""

from typing import Literal

from msgspec import Struct

from pers_graph.text.aspects import Aspect

Linking = Literal["standout", "paper"]
RAREST_CITABLE_SHARE = 0.006


class AspectNorm(Struct, frozen=True):
    aspect: Aspect
    mention_share: float  # of all mentions
    praise_share: float  # of all praise
    praise_rate: float  # of the reviews that praise anything

    @property
    def citable(self) -> bool:
        return self.mention_share >= RAREST_CITABLE_SHARE


class Norms(Struct, frozen=True):
    aspects: dict[str, AspectNorm]
    linking: Linking  # which KNOWN_FOR edges the three methods use
