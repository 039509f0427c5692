"""The stages of a build that turn opinions into claims, quotes, highlights, tastes and clusters in the graph."""

from functools import partial

import polars as pl

from pers_graph import artifacts
from pers_graph.aspects.claims import standout_flags
from pers_graph.aspects.mentions import MentionTables
from pers_graph.aspects.profiles import Profiler, Profiles
from pers_graph.build.draft import Draft
from pers_graph.build.quoting import CheckingQuoter, fit_lexicon, quote_checker, sample_texts
from pers_graph.edits import edges
from pers_graph.edits.highlights import write_highlights
from pers_graph.edits.quoting import Quotes
from pers_graph.explain.quotes.candidates import CLAIM, aspect_candidates, established_users
from pers_graph.explain.reasons import Explainer
from pers_graph.graph.algorithms import BUILD_PROJECTIONS, GdsAlgorithms
from pers_graph.graph.behind import writing_behind
from pers_graph.models.files import ListsPart

WRITERS = 2  # threads that send edges to Neo4j
TASTES_A_STEP = 100_000  # of the progress bar


def write_profiles(draft: Draft, places: pl.DataFrame, tables: MentionTables) -> pl.DataFrame:
    """Returns the claims, a row for each KNOWN_FOR edge."""
    progress, rules = draft.progress, draft.config.explain.quotes
    with progress.stage("Profiles"):
        profiler, profiles = _fit_profiles(draft, places, tables)
        lexicon = fit_lexicon(draft.graph, tables.reviews)
        artifacts.save(lexicon, draft.folder / "quoting")
        draft.seal("quoting")
    checker = quote_checker(draft.settings, rules)
    quoter = CheckingQuoter(
        draft.graph,
        places,
        tables,
        established_users(tables.reviews, rules),
        checker=checker,
        lexicon=lexicon,
        aspects=draft.aspects,
        store=partial(edges.write_quotes, draft.graph, draft.id, tables.place_ids),
    )
    candidates = aspect_candidates(profiles.claims, profiles.voices, rules)
    with progress.stage("Checking quotes", candidates.n_unique(CLAIM)) as advance:
        quotes = quoter.choose(candidates, "aspect", advance)
    del candidates
    _write_aspect_edges(draft, profiler, profiles, quotes, tables)
    with progress.stage("Clusters"):
        _write_clusters(draft, profiler, profiles, tables)
    with progress.stage("Highlights", tables.reviews.height) as advance:
        write_highlights(draft.graph, draft.models(), tables, quoter, advance)
    checker.save()
    return profiles.claims


def _fit_profiles(draft: Draft, places: pl.DataFrame, tables: MentionTables) -> tuple[Profiler, Profiles]:
    samples = partial(sample_texts, draft.graph, tables.reviews)
    profiler, profiles = Profiler.fit(places, tables.mentions, draft.aspects, draft.config.aspects, samples)
    standouts = standout_flags(profiles.claims, draft.aspect_names, places.height)
    explainer = Explainer(draft.config.explain, profiler.priors, profiler.forecast, profiler.peers.categories.broad)
    artifacts.save(profiler, draft.folder / "profiler")
    artifacts.save(ListsPart(explainer, list(tables.place_ids), standouts), draft.folder / "lists")
    draft.seal("profiler", "lists")
    return profiler, profiles


def _write_aspect_edges(
    draft: Draft, profiler: Profiler, profiles: Profiles, quotes: Quotes, tables: MentionTables
) -> None:
    graph, terms = draft.graph, draft.models().text_model.terms
    with draft.progress.stage("Aspect edges", profiles.claims.height + profiles.tastes.height) as advance:
        aspects = [
            {"name": name, "terms": terms.filter(aspect=name).select("term", "count").rows()}
            for name in draft.aspect_names
        ]
        graph.write("build/write_aspects", build=draft.id, aspects=aspects)
        edges.write_stars(graph, tables, tables.place_ids)
        edges.write_main_categories(graph, tables.place_ids, profiler.peers.categories)
        with writing_behind(graph, WRITERS) as writer:
            for written in edges.write_known_for(
                writer, draft.id, profiles.claims, quotes, tables.place_ids, profiler.priors
            ):
                advance(written)
            for tastes in profiles.tastes.iter_slices(TASTES_A_STEP):
                edges.write_tastes(writer, draft.id, tastes, tables.user_ids)
                advance(tastes.height)


def _write_clusters(draft: Draft, profiler: Profiler, profiles: Profiles, tables: MentionTables) -> None:
    ids = {"places": tables.place_ids, "users": tables.user_ids.to_list()}
    with writing_behind(draft.graph) as writer:  # Two writers might both create a cluster.
        sides = {
            side: edges.write_clusters(writer, draft.id, profiler, side, weights, ids[side])
            for side, weights in profiles.shingle_weights(profiler.priors.config).items()
        }
    made = sides["users"].joined | sides["places"].joined
    holders = {cluster: users for cluster, users in sorted(sides["users"].holders.items()) if cluster in made}
    algorithms, names = GdsAlgorithms(draft.graph, BUILD_PROJECTIONS), list(holders)
    similar = algorithms.similar_sets(list(holders.values()), draft.config.build.similar_clusters)
    pairs = [(names[one], names[other], similarity) for one, other, similarity in similar]
    draft.graph.write("build/write_similar_clusters", build=draft.id, rows=pairs)
