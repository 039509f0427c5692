"""Writes profiles to the graph: KNOWN_FOR, CARES_ABOUT and IN_CLUSTER edges."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, TypeVar

import msgspec
import polars as pl

from pers_graph.aspects.categories import Categories
from pers_graph.aspects.claims import is_linked
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.places import count_stars
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.aspects.profiles import Profiler, Profiles
from pers_graph.edits.quoting import Quotes
from pers_graph.explain import wording
from pers_graph.explain.evidence import AspectEvidence, quote_properties
from pers_graph.explain.graphs import Shingle
from pers_graph.explain.shingles import cluster_id
from pers_graph.graph.algorithms import CypherAlgorithms
from pers_graph.graph.connection import Runner
from pers_graph.graph.quotes import About

ROWS_A_WRITE = 5_000
FEWEST_RATERS = 5  # With fewer, the stars that a place is listed with still count.
T = TypeVar("T")


def batches(items: Iterator[T], size: int = ROWS_A_WRITE) -> Iterator[list[T]]:
    while batch := list(islice(items, size)):
        yield batch


def known_for_rows(
    claims: pl.DataFrame, quotes: Quotes, place_ids: Sequence[str], priors: CorpusPriors
) -> Iterator[tuple[str, dict[str, Any]]]:
    """A place's id and an edge's properties."""
    for claim in claims.iter_rows(named=True):
        place, aspect = claim.pop("place"), claim["aspect"]
        proof = quote_properties(quotes.get((place, aspect, claim["praised"]), ()))
        yield place_ids[place], claim | proof | {"reason": wording.reason(priors.aspects[aspect], claim)}


def write_quotes(runner: Runner, build: str, place_ids: Sequence[str], about: About, quotes: Quotes) -> None:
    rows = (
        (place_ids[place], subject, is_praise, quote.review_id, quote.text, rank)
        for (place, subject, is_praise), own in quotes.items()
        for rank, quote in enumerate(own)
    )
    for batch in batches(rows):
        runner.write("build/write_quotes", build=build, about=about, rows=batch)


def write_stars(runner: Runner, tables: MentionTables, place_ids: Sequence[str]) -> None:
    counted = {tables.place_ids[place]: counts for place, *counts in count_stars(tables.reviews).iter_rows()}
    for batch in batches((place, *counted.get(place, (0, 0, 0.0))) for place in place_ids):
        runner.write("build/write_stars", rows=batch, fewest=FEWEST_RATERS)


def write_main_categories(runner: Runner, place_ids: Sequence[str], categories: Categories) -> None:
    for batch in batches(zip(place_ids, categories.main, strict=True)):
        runner.write("build/write_main_categories", rows=batch)


def write_known_for(
    runner: Runner, build: str, claims: pl.DataFrame, quotes: Quotes, place_ids: Sequence[str], priors: CorpusPriors
) -> Iterator[int]:
    """With each place's summary: the edges that a list can use, as one JSON text. Yields counts of edges."""

    def row(place: str, own: list[dict[str, Any]]) -> tuple[str, list[dict[str, Any]], str]:
        used = [each for each in map(AspectEvidence.of, own) if each.reason or is_linked(each, priors.config.linking)]
        return place, own, msgspec.json.encode(used).decode()

    by_place = groupby(known_for_rows(claims, quotes, place_ids, priors), lambda pair: pair[0])
    for batch in batches((row(place, [claim for _, claim in own]) for place, own in by_place), ROWS_A_WRITE // 5):
        runner.write("build/write_known_for", build=build, rows=batch)
        yield sum(len(own) for _, own, _ in batch)


def write_tastes(runner: Runner, build: str, tastes: pl.DataFrame, user_ids: pl.Series) -> None:
    rows = tastes.select(user_ids.gather(tastes["user"]), "aspect", "mentions", "praise", "weight", "lift").iter_rows()
    users = ((user, [row[1:] for row in own]) for user, own in groupby(rows, lambda row: row[0]))
    for batch in batches(users):
        runner.write("build/write_cares_about", build=build, rows=batch)


def write_clusters(
    runner: Runner, build: str, profiler: Profiler, profiles: Profiles, ids: dict[str, Sequence[str]]
) -> dict[str, list[int]]:
    """Each node joins the cluster of its best shingle. Returns, for each cluster, the users that hold its shingle."""
    holders: dict[str, list[int]] = {}
    made: set[str] = set()
    for side, weights in profiles.shingle_weights(profiler.priors.config).items():
        rows = weights.select("node", "aspect", "weight").iter_rows()
        nodes = ((node, {row[1]: row[2] for row in own}) for node, own in groupby(rows, lambda row: row[0]))
        for batch in batches(nodes):
            shingled = CypherAlgorithms(runner).shingles([[own] for _, own in batch], profiler.shingle_totals[side])
            members: dict[Shingle, list[tuple[str, float]]] = {}
            for (node, _), (shingles,) in zip(batch, shingled, strict=True):
                best, similarity = shingles[0]
                members.setdefault(best, []).append((ids[side][node], similarity))
                for shingle, _ in shingles if side == "users" else ():
                    holders.setdefault(cluster_id(shingle), []).append(node)
            clusters = [
                {"id": cluster_id(shingle), "aspects": shingle, "users": [], "places": [], side: joined}
                for shingle, joined in members.items()
            ]
            runner.write("build/write_clusters", build=build, clusters=clusters)
            made.update(map(cluster_id, members))
    return {cluster: users for cluster, users in sorted(holders.items()) if cluster in made}
