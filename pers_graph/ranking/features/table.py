"""Features that carry their names, so that none is ever matched by position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pers_graph.ranking.arrays import Floats

Features = dict[str, Floats]  # each is named "kind: detail", and a score is broken down by kind
COORDINATE_MARK = " #"  # No key of a category or name of an aspect holds it.


def kind_of(feature: str) -> str:
    return feature.partition(":")[0]


@cache
def coordinate_names(vector: str, dimensions: int) -> tuple[str, ...]:
    """Of the features that together are one vector."""
    return tuple(f"{vector}{COORDINATE_MARK}{number}" for number in range(dimensions))


def vector_of(feature: str) -> str | None:
    """The name of the vector of which the feature is a coordinate, if it is one."""
    vector, mark, _ = feature.partition(COORDINATE_MARK)
    return vector if mark else None


def stack(features: Mapping[str, Floats | float], names: Sequence[str]) -> Floats:
    """[names, ...]."""
    return np.array([features[name] for name in names], np.float32)


@dataclass(frozen=True)
class FeatureTable:
    names: list[str]
    values: Floats  # [..., names]

    @classmethod
    def of(cls, features: Features) -> "FeatureTable":
        return cls(list(features), np.stack(list(features.values()), axis=-1, dtype=np.float32))

    @classmethod
    def join(cls, parts: Sequence["FeatureTable"]) -> "FeatureTable":
        names = parts[0].names
        return cls(names, np.concatenate([part.select(names) for part in parts]))

    def column(self, name: str) -> Floats:
        return self.values[..., self.names.index(name)]

    def select(self, names: list[str]) -> Floats:
        """[..., names]."""
        return self.values if names == self.names else self.values.take(list(map(self.names.index, names)), axis=-1)
