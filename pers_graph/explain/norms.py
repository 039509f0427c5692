"""What is usual in a data set. A build freezes it, and places and users are measured against it."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pers_graph.text.aspects import Aspect

Linking = Literal["standout", "paper"]
Array = NDArray[Any]
RAREST_CITABLE_SHARE = 0.006
PRIOR = 20  # mentions' worth of pull toward the usual shares


class AspectNorm(Struct, frozen=True):
    aspect: Aspect
    mention_share: float  # of all mentions
    praise_share: float  # of all praise
    # The forecast of whether a happy review praises this aspect clearly: the usual chance, and a logistic regression.
    usual_chance: float = 0.5
    intercept: float = 0.0
    place_weights: tuple[float, ...] = ()  # on `Norms.log_lifts`
    user_weights: tuple[float, ...] = ()

    @property
    def citable(self) -> bool:
        return self.mention_share >= RAREST_CITABLE_SHARE


class Norms(Struct, frozen=True, dict=True):
    aspects: dict[str, AspectNorm]
    linking: Linking  # which KNOWN_FOR edges the three methods use

    @cached_property
    def _shares(self) -> Array:
        return np.array([(norm.mention_share, norm.praise_share) for norm in self.aspects.values()]).T

    @cached_property
    def user_weights(self) -> Array:
        return np.array([norm.user_weights for norm in self.aspects.values()])

    def lifts(self, counts: Array) -> Array:
        """[..., 2, aspects] of mentions and praise: each aspect's share over the usual share, shrunk toward 1."""
        lifts: Array = (counts / self._shares + PRIOR) / (counts.sum(-1, keepdims=True) + PRIOR)
        return lifts

    def log_lifts(self, counts: Array) -> Array:
        """[..., 2 * aspects]."""
        logs: Array = np.log(self.lifts(counts)).reshape(*counts.shape[:-2], 2 * len(self.aspects))
        return logs
