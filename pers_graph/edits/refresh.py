"""Brings a build's edges up to date for the few places and users that a write touched."""

from collections.abc import Sequence
from typing import Any, Literal

from pers_graph.aspects.mentions import MentionTables
from pers_graph.edits.analysis import analyse
from pers_graph.edits.edges import known_for_rows, write_clusters, write_stars, write_tastes
from pers_graph.edits.highlights import revise_highlights
from pers_graph.edits.quoting import KeepingQuoter
from pers_graph.explain.quotes.candidates import aspect_candidates
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import read_opinions
from pers_graph.models import BuildModels


def refresh(transaction: Runner, model: BuildModels, place_ids: Sequence[str], user_ids: Sequence[str]) -> None:
    """Also drops the users' stored lists."""

    def gather(of: Literal["places", "users"], ids: Sequence[str]) -> MentionTables:
        opinions = read_opinions(transaction, of, ids, model.record.reader)
        opinions = analyse(transaction, opinions, model.text_model.analyse, model.record.reader)
        return MentionTables.of(opinions.reviews, opinions.analysis, model.place_ids, model.place_numbers)

    of_places, of_users = gather("places", place_ids), gather("users", user_ids)
    profiles = model.profiler.profile(of_places.mentions, of_users.mentions)
    claims: dict[str, list[dict[str, Any]]] = {place: [] for place in place_ids}
    quoter = KeepingQuoter(transaction, model.id, of_places)
    quotes = quoter.choose(aspect_candidates(profiles.claims, profiles.voices, model.explainer.config.quotes), "aspect")
    for place, claim in known_for_rows(profiles.claims, quotes, of_places.place_ids, model.priors):
        claims[place].append(claim)
    transaction.write("edit/revise_known_for", build=model.id, places=list(claims.items()))
    transaction.write("edit/forget_derived", build=model.id, places=place_ids, users=user_ids)
    revise_highlights(transaction, model, of_places, quoter, place_ids)
    write_stars(transaction, of_places, place_ids)
    write_tastes(transaction, model.id, profiles.tastes, of_users.user_ids)
    ids = {"places": of_places.place_ids, "users": of_users.user_ids.to_list()}
    write_clusters(transaction, model.id, model.profiler, profiles, ids)
