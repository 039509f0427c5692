"""Applies the filters on places, which lists and searches share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pers_graph.directory.labels import Flags
from pers_graph.directory.places import Directory
from pers_graph.graph.connection import Graph
from pers_graph.hours import local_time
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.recommend.directories import current_directory
from pers_graph.recommend.options import ListOptions, PlaceFilters
from pers_graph.results import Found, Item


def passing(directory: Directory, filters: PlaceFilters) -> Flags:
    """[rows] A place whose price or stars are unknown fails a filter on them."""
    current = directory.current
    passes = current.copy()
    if filters.open_at is not None:
        passes &= directory.timetable.open_at(local_time(filters.open_at), filters.unknown_hours)
    if filters.max_price is not None:
        passes &= directory.price <= filters.max_price
    if filters.min_stars is not None:
        passes &= directory.stars >= filters.min_stars
    for attribute in set(filters.attribute):
        passes &= directory.attributes.bearing(attribute, current)
    for category in set(filters.not_category):
        passes &= ~directory.categories.bearing(category, current)
    return passes


def belonging(directory: Directory, city: str | None, categories: Sequence[str]) -> Flags:
    """[rows] in the city, and of any of the categories."""
    current = directory.current
    belongs = current if city is None else directory.cities.bearing(city, current)
    if categories:
        belongs = belongs & np.any([directory.categories.bearing(name, current) for name in set(categories)], axis=0)
    return belongs


def narrowed(filters: Filters, graph: Graph, model: BuildModels, options: ListOptions) -> Filters:
    """The ranker's filters, with those that go by what the graph now says of each place."""
    chooses = options.city is not None or bool(options.categories)
    if not chooses and not options.filters_places:
        return filters
    with current_directory(graph, options.needs_details) as directory:
        numbers = directory.numbers(model)
        built = directory.current & (numbers >= 0)
        failing = numbers[built & ~passing(directory, options)]
        chosen = numbers[built & belonging(directory, options.city, options.categories)]
    # Places to leave out never widen a list, as places to choose from do: it stays in the person's region.
    filters = replace(filters, categories=(), exclude=np.concatenate([filters.exclude, failing]))
    if not chooses:
        return filters
    return replace(filters, among=chosen if filters.among is None else np.intersect1d(filters.among, chosen))


def add_openings(places: Iterable[Item | Found], graph: Graph, filters: PlaceFilters) -> None:
    """Say until when each is open, if a time was given."""
    if filters.open_at is None:
        return
    moment = local_time(filters.open_at)
    with current_directory(graph, detailed=True) as directory:
        for place in places:
            if (row := directory.rows.get(place.place_id)) is not None:
                place.open_until, place.opening = directory.timetable.opening(row, moment)
