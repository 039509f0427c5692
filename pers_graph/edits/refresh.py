"""Brings a build's edges up to date for some places and users, in place. Writes and updates both come here."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import polars as pl

from pers_graph.aspects.highlights import Highlights
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.profiles import Profiles, place_weights, user_weights
from pers_graph.aspects.users import describe_users
from pers_graph.edits import edges
from pers_graph.edits.analysis import analyse
from pers_graph.edits.highlights import read_highlights, revise_highlights
from pers_graph.edits.quoting import KeepingQuoter, Quoter
from pers_graph.explain.quotes.candidates import aspect_candidates
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import read_opinions
from pers_graph.graph.phrases import StoredPhrases
from pers_graph.models import BuildModels


class Gathered(NamedTuple):
    """All the texts of some places or users, analysed."""

    tables: MentionTables
    new_phrases: StoredPhrases  # of those that had to be analysed, which the graph may not show yet


def gather(
    runner: Runner, model: BuildModels, of: Literal["places", "users", "reviews"], ids: Sequence[str]
) -> Gathered:
    opinions, phrases = analyse(runner, read_opinions(runner, of, ids, model.record.reader), model)
    return Gathered(
        MentionTables.of(opinions.reviews, opinions.analysis, model.place_ids, model.place_numbers), phrases
    )


def refresh(runner: Runner, model: BuildModels, place_ids: Sequence[str], user_ids: Sequence[str]) -> None:
    """For a write, which checks no new quotes."""
    if user_ids:
        tables = gather(runner, model, "users", user_ids).tables
        revise_users(runner, model, user_ids, tables.mentions, tables.user_ids)
    if place_ids:
        gathered = gather(runner, model, "places", place_ids)
        tables = gathered.tables
        quoter = KeepingQuoter(runner, model.id, tables)
        revise_claims(runner, model, place_ids, tables, profile_places(model, tables), quoter)
        revise_highlights(runner, model, tables, highlights_of(runner, model, gathered), quoter, place_ids)


def profile_places(model: BuildModels, tables: MentionTables) -> Profiles:
    return model.profiler.profile(tables.mentions, tables.mentions.clear())


def highlights_of(runner: Runner, model: BuildModels, gathered: Gathered) -> Highlights:
    return read_highlights(runner, model, gathered.tables.reviews, gathered.tables.place_ids, gathered.new_phrases)


def revise_claims(
    runner: Runner,
    model: BuildModels,
    place_ids: Sequence[str],
    tables: MentionTables,
    profiles: Profiles,
    quoter: Quoter,
) -> None:
    """All that the places have but their highlights, which go into the summaries that this writes."""
    quotes = quoter.choose(aspect_candidates(profiles.claims, profiles.voices, model.explainer.config.quotes), "aspect")
    claims: dict[str, list[dict[str, Any]]] = {place: [] for place in place_ids}
    for place, claim in edges.known_for_rows(profiles.claims, quotes, tables.place_ids, model.priors):
        claims[place].append(claim)
    edges.revise_known_for(runner, model.id, claims, model.priors)
    edges.write_stars(runner, tables, place_ids)
    runner.write("edit/forget_derived", build=model.id, places=place_ids, users=[])
    weights = place_weights(profiles.claims, model.priors.config)
    edges.write_clusters(runner, model.id, model.profiler, "places", weights, tables.place_ids)


def revise_users(
    runner: Runner, model: BuildModels, user_ids: Sequence[str], mentions: pl.DataFrame, authors: pl.Series
) -> None:
    """`mentions` are all those by these users, whom they number as in `authors`. Their stored lists go."""
    tastes = describe_users(mentions, model.priors)
    runner.write("edit/forget_derived", build=model.id, places=[], users=user_ids)
    edges.write_tastes(runner, model.id, tastes, authors)
    weights = user_weights(tastes, model.priors.config)
    edges.write_clusters(runner, model.id, model.profiler, "users", weights, authors.to_list())
