"""What is usual in a data set. A build freezes it, and places and users are measured against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.mentions import MENTIONS, Array, tally
from pers_graph.aspects.scores import mean_strengths
from pers_graph.text.aspects import Aspect

SMOOTHING = 0.01  # added to each count, so that an aspect that nobody mentions has a share above zero


@dataclass(frozen=True)
class CorpusPriors:
    config: AspectsConfig
    aspects: dict[str, Aspect]
    shares: Array  # [MENTIONS and PRAISE, aspects]: each aspect's share of all mentions, and of all praise
    mean_strengths: dict[str, float]

    @classmethod
    def fit(cls, mentions: pl.DataFrame, aspects: Sequence[Aspect], config: AspectsConfig) -> Self:
        by_name = {aspect.name: aspect for aspect in aspects}
        totals = tally(mentions, "place", list(by_name))[1].sum(axis=0) + SMOOTHING
        return cls(config, by_name, totals / totals.sum(axis=1, keepdims=True), mean_strengths(mentions))

    @cached_property
    def names(self) -> list[str]:
        return list(self.aspects)

    @cached_property
    def mention_shares(self) -> dict[str, float]:
        return dict(zip(self.names, self.shares[MENTIONS].tolist(), strict=True))

    @cached_property
    def citable(self) -> list[str]:
        """The aspects that are mentioned often enough to be given as a reason."""
        return [name for name, share in self.mention_shares.items() if share >= self.config.claims.min_corpus_share]

    def lifts(self, counts: Array) -> Array:
        """For a tally, and in its shape: each aspect's share over the usual share, shrunk toward 1."""
        shrinkage = self.config.lift_shrinkage
        lifts: Array = (counts / self.shares + shrinkage) / (counts.sum(-1, keepdims=True) + shrinkage)
        return lifts

    def log_lifts(self, counts: Array) -> Array:
        """[..., 2 * aspects]: the logarithms of the lifts of mentions, then of praise."""
        logs: Array = np.log(self.lifts(counts)).reshape(*counts.shape[:-2], self.shares.size)
        return logs
