"""Profiles of places and users from their mentions.

Given what a build found to be usual, a place's or a user's rows alone give the same answer as the whole table. So a
write runs the same code as a build.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from pers_graph.aspects.categories import Categories, SampleTexts
from pers_graph.aspects.claims import is_linked, make_claims
from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.forecast import PraiseForecast
from pers_graph.aspects.peers import Peers
from pers_graph.aspects.places import describe_places
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.aspects.scores import DIGITS
from pers_graph.aspects.users import describe_users
from pers_graph.aspects.voices import aspect_voices
from pers_graph.text.aspects import Aspect


@dataclass(frozen=True)
class Profiles:
    claims: pl.DataFrame  # a row for each KNOWN_FOR edge
    tastes: pl.DataFrame  # a row for each CARES_ABOUT edge
    voices: pl.DataFrame  # the mentions that the claims count

    def shingle_weights(self, config: AspectsConfig) -> dict[str, pl.DataFrame]:
        """For "users" and "places": node, aspect and weight, as PERS-Dense takes them."""
        return {"users": user_weights(self.tastes, config), "places": place_weights(self.claims, config)}


def user_weights(tastes: pl.DataFrame, config: AspectsConfig) -> pl.DataFrame:
    known = pl.col("mentions").sum().over("user") >= config.min_mentions_to_cluster
    return tastes.filter(known).select("aspect", node="user", weight="lift")


def place_weights(claims: pl.DataFrame, config: AspectsConfig) -> pl.DataFrame:
    views = pl.col("positive") + pl.col("negative")
    return claims.filter(is_linked(pl.col, config.linking)).select("aspect", node="place", weight=views)


@dataclass(frozen=True)
class Profiler:
    priors: CorpusPriors
    forecast: PraiseForecast
    peers: Peers
    shingle_totals: dict[str, dict[str, float]]  # for users and for places, the weight that each aspect gets in all

    @classmethod
    def fit(
        cls,
        places: pl.DataFrame,
        mentions: pl.DataFrame,
        aspects: Sequence[Aspect],
        config: AspectsConfig,
        sample_texts: SampleTexts = lambda _: (),
    ) -> tuple[Self, Profiles]:
        """`sample_texts` helps to tell which of a place's categories is its main one."""
        voices = aspect_voices(mentions, config.voices)
        priors = CorpusPriors.fit(voices, aspects, config)
        forecast = PraiseForecast.fit(voices, priors)
        described = describe_places(voices, priors, forecast)
        peers = Peers.fit(places, Categories.fit(places, sample_texts), described, priors)
        profiles = Profiles(make_claims(peers.compare(described), priors), describe_users(mentions, priors), voices)
        totals = {side: _totals(weights, priors.names) for side, weights in profiles.shingle_weights(config).items()}
        return cls(priors, forecast, peers, totals), profiles

    def profile(self, of_places: pl.DataFrame, of_users: pl.DataFrame) -> Profiles:
        """From all the mentions of some places, and all those by some users."""
        voices = aspect_voices(of_places, self.priors.config.voices)
        compared = self.peers.compare(describe_places(voices, self.priors, self.forecast))
        return Profiles(make_claims(compared, self.priors), describe_users(of_users, self.priors), voices)


def _totals(weights: pl.DataFrame, aspects: list[str]) -> dict[str, float]:
    """Each aspect's sum, once each node's weights are scaled to add up to 1."""
    shares = weights.with_columns(pl.col("weight") / pl.col("weight").sum().over("node"))
    sums = shares.group_by("aspect").agg(pl.col("weight").sum().round(DIGITS))
    return dict.fromkeys(aspects, 0.0) | dict(sums.iter_rows())
