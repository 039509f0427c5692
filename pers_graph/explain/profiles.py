"""Profiles of places and users from their mentions: the same for a whole build and for one new review."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
import polars as pl

from pers_graph.explain.claims import make_claims
from pers_graph.explain.graphs import is_linked
from pers_graph.explain.norms import Norms
from pers_graph.explain.peers import Peers
from pers_graph.explain.weighing import weigh_places, weigh_users
from pers_graph.text.scores import Usual, fit_usual

FEWEST_MENTIONS_TO_CLUSTER = 8
Totals = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Profiles:
    claims: pl.DataFrame  # a row for each KNOWN_FOR edge
    tastes: pl.DataFrame  # a row for each CARES_ABOUT edge

    def shingle_weights(self, norms: Norms) -> dict[str, pl.DataFrame]:
        """For "users" and "places": node, aspect and weight, as PERS-Dense takes them."""
        known = pl.col("mentions").sum().over("user") >= FEWEST_MENTIONS_TO_CLUSTER
        linked = is_linked(pl.col, norms.linking)
        views = pl.col("positive") + pl.col("negative")
        return {
            "users": self.tastes.filter(known).select("aspect", node="user", weight="lift"),
            "places": self.claims.filter(linked).select("aspect", node="place", weight=views),
        }


@dataclass(frozen=True)
class Profiler:
    norms: Norms
    usual: Usual
    peers: Peers
    shingle_totals: Totals  # for each side, the weight that each aspect gets from all its nodes

    @classmethod
    def fit(cls, places: pl.DataFrame, mentions: pl.DataFrame, norms: Norms) -> tuple[Self, Profiles]:
        usual = fit_usual(mentions)
        weighed = weigh_places(mentions, norms, usual)
        peers = Peers.fit(places, weighed, list(norms.aspects))
        profiles = Profiles(make_claims(weighed, norms, peers), weigh_users(mentions, norms))
        share = pl.col("weight") / pl.col("weight").sum().over("node")
        totals = {
            side: dict.fromkeys(norms.aspects, 0.0)
            | dict(weights.with_columns(share).group_by("aspect").agg(pl.col("weight").sum().round(6)).iter_rows())
            for side, weights in profiles.shingle_weights(norms).items()
        }
        return cls(norms, usual, peers, totals), profiles

    def profile(self, of_places: pl.DataFrame, of_users: pl.DataFrame) -> Profiles:
        """From all the mentions of some places, and all those by some users."""
        claims = make_claims(weigh_places(of_places, self.norms, self.usual), self.norms, self.peers)
        return Profiles(claims, weigh_users(of_users, self.norms))

    def save(self, folder: Path) -> None:
        self.peers.save(folder)
        (folder / "usual.json").write_bytes(msgspec.json.encode((self.usual, self.shingle_totals)))

    @classmethod
    def open(cls, folder: Path, norms: Norms) -> Self:
        usual, totals = msgspec.json.decode((folder / "usual.json").read_bytes(), type=tuple[Usual, Totals])
        return cls(norms, usual, Peers.open(folder), totals)
