"""Writes profiles to the graph: KNOWN_FOR, CARES_ABOUT and IN_CLUSTER edges."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeVar

import msgspec
import polars as pl

from pers_graph.aspects.categories import Categories
from pers_graph.aspects.claims import is_linked
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.places import count_stars
from pers_graph.aspects.priors import CorpusPriors
from pers_graph.aspects.profiles import Profiler
from pers_graph.edits.quoting import Quotes
from pers_graph.explain import wording
from pers_graph.explain.evidence import AspectEvidence, quote_properties
from pers_graph.explain.graphs import Shingle
from pers_graph.explain.shingles import cluster_id
from pers_graph.graph.algorithms import CypherAlgorithms
from pers_graph.graph.connection import Runner
from pers_graph.graph.quotes import About, read_quotes

ROWS_A_WRITE = 5_000
FEWEST_RATERS = 5  # With fewer, the stars that a place is listed with still count.
T = TypeVar("T")


class Clustering(NamedTuple):
    joined: set[str]  # the ids of the clusters that got a member
    holders: dict[str, list[int]]  # by such an id, the nodes that hold its shingle, whether as their best or not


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


def revise_quotes(
    runner: Runner, build: str, places: Mapping[str, int], place_ids: Sequence[str], about: About, quotes: Quotes
) -> None:
    """`quotes` are all that these places are to have. Only the claims whose quotes differ are written."""
    outdated: dict[str, list[tuple[str, bool]]] = {}
    changed = dict(quotes)
    for (place_id, subject, is_praise), stored in read_quotes(runner, build, about, places).items():
        claim = places[place_id], subject, is_praise
        if stored == quotes.get(claim):
            del changed[claim]
        else:
            outdated.setdefault(place_id, []).append((subject, is_praise))
    runner.write("update/drop_quotes", build=build, about=about, places=list(outdated.items()))
    write_quotes(runner, build, place_ids, about, changed)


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
    """With each place's summary. Yields counts of edges."""
    by_place = groupby(known_for_rows(claims, quotes, place_ids, priors), lambda pair: pair[0])
    rows = (_with_summary(place, [claim for _, claim in own], priors) for place, own in by_place)
    for batch in batches(rows, ROWS_A_WRITE // 5):
        runner.write("build/write_known_for", build=build, rows=batch)
        yield sum(len(own) for _, own, _ in batch)


def revise_known_for(
    runner: Runner, build: str, claims: Mapping[str, list[dict[str, Any]]], priors: CorpusPriors
) -> None:
    """`claims` holds, by the id of a place, the properties of all the edges that it is to have."""
    revised = {"revised": True}
    rows = [_with_summary(place, [claim | revised for claim in own], priors) for place, own in claims.items()]
    runner.write("edit/revise_known_for", build=build, rows=rows)


def _with_summary(
    place_id: str, claims: list[dict[str, Any]], priors: CorpusPriors
) -> tuple[str, list[dict[str, Any]], str]:
    """A summary holds the edges that a list can use, as one JSON text."""
    used = [each for each in map(AspectEvidence.of, claims) if each.reason or is_linked(each, priors.config.linking)]
    return place_id, claims, msgspec.json.encode(used).decode()


def write_tastes(runner: Runner, build: str, tastes: pl.DataFrame, user_ids: pl.Series) -> None:
    rows = tastes.select(user_ids.gather(tastes["user"]), "aspect", "mentions", "praise", "weight", "lift").iter_rows()
    users = ((user, [row[1:] for row in own]) for user, own in groupby(rows, lambda row: row[0]))
    for batch in batches(users):
        runner.write("build/write_cares_about", build=build, rows=batch)


def write_clusters(
    runner: Runner, build: str, profiler: Profiler, side: str, weights: pl.DataFrame, ids: Sequence[str]
) -> Clustering:
    """Each of the "users" or "places" joins the cluster of its best shingle."""
    clustering = Clustering(set(), {})
    rows = weights.select("node", "aspect", "weight").iter_rows()
    nodes = ((node, {row[1]: row[2] for row in own}) for node, own in groupby(rows, lambda row: row[0]))
    for batch in batches(nodes):
        shingled = CypherAlgorithms(runner).shingles([[own] for _, own in batch], profiler.shingle_totals[side])
        members: dict[Shingle, list[tuple[str, float]]] = {}
        for (node, _), (shingles,) in zip(batch, shingled, strict=True):
            best, similarity = shingles[0]
            members.setdefault(best, []).append((ids[node], similarity))
            for shingle, _ in shingles:
                clustering.holders.setdefault(cluster_id(shingle), []).append(node)
        clusters = [
            {"id": cluster_id(shingle), "aspects": shingle, "users": [], "places": [], side: joined}
            for shingle, joined in members.items()
        ]
        runner.write("build/write_clusters", build=build, clusters=clusters)
        clustering.joined.update(map(cluster_id, members))
    return clustering
