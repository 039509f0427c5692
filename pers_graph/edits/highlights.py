"""Writes PRAISED_FOR and FAULTED_FOR edges from the phrases stored on reviews, for a build and for a write alike."""

from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl

from pers_graph.aspects.highlights import Highlights, find_highlights
from pers_graph.aspects.mentions import MentionTables
from pers_graph.edits.quoting import Quoter
from pers_graph.explain.evidence import HighlightEvidence, quote_properties
from pers_graph.explain.quotes.screening import has_unfit_words
from pers_graph.graph.connection import Runner
from pers_graph.graph.phrases import StoredPhrases, read_phrases
from pers_graph.models.files import BuildModels
from pers_graph.progress import Advance

REVIEWS_A_BATCH = 50_000  # Whole places are read at a time, so memory does not grow with the corpus.
_PLACE_COLUMNS = pl.Schema(
    {"position": pl.Int64(), "name": pl.String(), "city": pl.String(), "categories": pl.List(pl.String())}
)

Edges = dict[str, list[dict[str, Any]]]  # the properties of each place's edges, by its id


def write_highlights(
    runner: Runner, model: BuildModels, tables: MentionTables, quoter: Quoter, advance: Advance
) -> None:
    """For a build, once the places' summaries are there."""
    sizes = tables.reviews.group_by("place").len().sort("place")
    for places in sizes.with_columns(batch=pl.col("len").cum_sum() // REVIEWS_A_BATCH).partition_by("batch"):
        reviews = tables.reviews.join(places, on="place", how="semi")
        found = read_highlights(runner, model, reviews, tables.place_ids)
        _write(runner, model.id, _quoted_edges(model, found, tables.place_ids, quoter))
        advance(reviews.height)


def revise_highlights(
    runner: Runner,
    model: BuildModels,
    tables: MentionTables,
    found: Highlights,
    quoter: Quoter,
    place_ids: Sequence[str],
) -> None:
    """For a write or an update. `found` holds all the highlights of these places."""
    edges = _quoted_edges(model, found, tables.place_ids, quoter)
    _write(runner, model.id, {place: edges.get(place, []) for place in place_ids})


def read_highlights(
    runner: Runner,
    model: BuildModels,
    reviews: pl.DataFrame,
    place_ids: Sequence[str],
    new_phrases: StoredPhrases | None = None,
) -> Highlights:
    """`reviews` are all the rows of some places."""
    phrases = read_phrases(runner, reviews, model.record.reader, new_phrases)
    places = _read_places(runner, phrases["place"].unique(), place_ids)
    return find_highlights(phrases, places, model.text_model.lexicon, model.priors.config, model.priors.names)


def _quoted_edges(model: BuildModels, found: Highlights, place_ids: Sequence[str], quoter: Quoter) -> Edges:
    quotes = quoter.choose(found.witnesses.with_columns(wanted=1), "term")
    edges: Edges = {}
    for claim in found.claims.filter(~has_unfit_words(pl.col("text"))).iter_rows(named=True):
        place, praised, aspect = claim.pop("place"), claim.pop("is_praise"), claim["aspect"]
        claim |= {"praised": praised, "aspect": None if aspect is None else model.priors.names[aspect]}
        claim |= quote_properties(quotes.get((place, claim["text"], praised), ()))
        # A few new accounts could agree on any phrase, so one that is new is not shown until a quote of it has passed.
        if claim.pop("is_known") or claim["quote"]:
            edges.setdefault(place_ids[place], []).append(claim)
    return edges


def _write(runner: Runner, build: str, edges: Edges) -> None:
    """Any other highlights that these places had in the build go."""
    summaries = (msgspec.json.encode(list(map(HighlightEvidence.of, own))).decode() for own in edges.values())
    runner.write("build/write_highlights", build=build, rows=list(zip(edges, edges.values(), summaries, strict=True)))


def _read_places(runner: Runner, places: pl.Series, place_ids: Sequence[str]) -> pl.DataFrame:
    found = runner.read("build/place_words", ids=[place_ids[place] for place in places])
    table = pl.DataFrame(list(map(tuple, found)), schema=_PLACE_COLUMNS, orient="row")
    return table.with_columns(place=places.gather(table["position"]))
