"""Finds places by name, aspect, category, city, distance and the filters, and lists the categories."""

import numpy as np
from msgspec.structs import asdict

from pers_graph.directory.name_index import NO_FIT
from pers_graph.directory.places import Directory
from pers_graph.geo import surface_km, to_xyz
from pers_graph.graph.connection import Graph
from pers_graph.graph.values import Record, point
from pers_graph.models import ModelCache
from pers_graph.recommend.directories import current_directory
from pers_graph.recommend.filtering import add_openings, belonging, passing
from pers_graph.recommend.lists import require_aspects
from pers_graph.recommend.options import SearchOptions
from pers_graph.recommend.reads import to_evidence
from pers_graph.recommend.retrying import consistent
from pers_graph.results import Category, Found


@consistent
def search_places(graph: Graph, models: ModelCache, options: SearchOptions) -> list[Found]:
    if options.aspect is not None:
        require_aspects(models.served(graph), [options.aspect])
    rows = [(to_evidence(row), km, reason) for row, km, reason in _read(graph, options)]
    found = [Found(**asdict(each.place), open=each.open, distance_km=km, reason=reason) for each, km, reason in rows]
    add_openings(found, graph, options)
    return found


@consistent
def list_categories(graph: Graph, city: str | None) -> list[Category]:
    with current_directory(graph) as directory:
        counts = directory.categories.counts(belonging(directory, city, ()) & directory.open)
    return sorted((Category(*count) for count in counts.items()), key=lambda each: (-each.places, each.name))


def _read(graph: Graph, options: SearchOptions) -> list[Record]:
    origin, last = point(options.lat, options.lon), options.offset + options.n
    by_aspect = {"aspect": options.aspect, "point": origin, "n": options.n, "offset": options.offset}
    narrowing = (options.name, options.category, options.city, options.radius_km)
    narrows = options.filters_places or options.closed or any(each is not None for each in narrowing)
    if options.aspect is not None and not narrows:
        return graph.read("serve/search_aspect", **by_aspect)
    with current_directory(graph, options.needs_details) as directory:
        ids = _matches(directory, options, None if options.aspect else last)
    if options.aspect is not None:
        return graph.read("serve/search_aspect_among", ids=ids, **by_aspect)
    return graph.read("serve/search", ids=ids[options.offset :], point=origin)


def _matches(directory: Directory, options: SearchOptions, most: int | None) -> list[str]:
    """By how well the name fits, then by distance, then by how often each is reviewed, then by id."""
    categories = () if options.category is None else [options.category]
    kept = passing(directory, options) & belonging(directory, options.city, categories)
    if not options.closed:
        kept &= directory.open
    km = np.zeros(len(directory))
    if options.lat is not None and options.lon is not None:
        km[kept] = np.fmin(surface_km(directory.xyz[kept], to_xyz(options.lat, options.lon)), np.inf)
        kept &= km <= (options.radius_km or np.inf)
    fit = np.zeros(len(directory), np.int8)
    if options.name and options.name.strip():
        fit = directory.names.fit(options.name, kept)
    rows = np.flatnonzero(kept & (fit != NO_FIT))
    keys = np.array([fit[rows], km[rows], -directory.reviews[rows]])
    if most is not None and len(rows) > most:  # Ids are slow to sort, so first drop what cannot be on the page.
        order = np.lexsort(keys[::-1])
        tied = (keys == keys[:, order[most - 1], None]).all(axis=0)
        tied[order[:most]] = True
        rows, keys = rows[tied], keys[:, tied]
    ranked = sorted(zip(keys.T.tolist(), (directory.ids[row] for row in rows.tolist()), strict=True))
    return [place for _, place in ranked[:most]]
