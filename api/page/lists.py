"""The page of a list."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from pers_graph.client import Pers
from pers_graph.errors import BadInput
from pers_graph.geo import Point
from pers_graph.recommend.options import LONGEST_WISH, ListOptions
from pers_graph.results import Recommendations, UserDetail

from .cards import category_sizes, make_cards
from .drawing import draw_graph
from .form import make_form
from .maps import map_of
from .origin import Origin, find_origin
from .view import OWN_NAMES, View
from .wording import person

NO_PLACE = "No place passes these filters."


@dataclass(frozen=True)
class Outcome:
    """If the list that was asked for is empty or refused, `problem` says why, and `remedy` what is shown instead."""

    answer: Recommendations
    options: ListOptions
    problem: str = ""
    remedy: str = ""
    refused: bool = False


def list_page(pers: Pers, view: View) -> tuple[dict[str, Any], bool]:
    """What its template needs, and whether some of the query was refused."""
    if len(view.many("user")) > 1:
        raise BadInput("The page shows one reviewer's list at a time. The API also makes lists for groups.")
    user = pers.user(view.one("user")) if view.one("user") else None
    origin, lost = None, ""
    try:
        origin = find_origin(pers, view)
    except BadInput as error:
        lost = str(error)
    point = origin.point if origin else None
    outcome, sizes = _nearest_list(pers, view, point), category_sizes(pers)
    cards = make_cards(pers, outcome.answer.items, sizes)
    grouped = bool(view.one("explain") and outcome.answer.groups)
    context = {
        "user": user,
        "origin": origin,
        "lost": lost,
        "outcome": outcome,
        "cards": {card.item.place_id: card for card in cards},
        "measured_from": _measured_from(pers, outcome, origin, user),
        "categories": sizes,
        "form": make_form(pers, view, cards, point),
        "map": map_of(pers, outcome.answer.items, point, wide=view.one("map") == "wide"),
        "grouped": grouped,
        "graph": grouped and draw_graph(outcome.answer, {card.item.place_id: card.detail for card in cards}),
        "longest_wish": LONGEST_WISH,
    }
    return context, outcome.refused


def _nearest_list(pers: Pers, view: View, point: Point | None) -> Outcome:
    """The list that was asked for, or else the one that gives up least."""
    unfiltered = view.only(*OWN_NAMES, "want", "explain")
    attempts = (
        (view, ""),
        (view.without("offset"), "Here is the start of the list."),
        (unfiltered, "Here is the list without the filters."),
        (view.without("want"), "Here is the list without the wish."),
        (unfiltered.without("want"), "Here is the list without the wish and the filters."),
        (view.only(*OWN_NAMES).without("cares"), "Here is the usual list."),
    )
    tried: list[list[tuple[str, str]]] = []
    problem, refusal, empty = "", None, None
    for attempt, remedy in attempts:
        if attempt.pairs in tried:
            continue
        tried.append(attempt.pairs)
        try:
            options = attempt.options(point)
            answer = _recommend(pers, attempt, options)
        except BadInput as error:
            problem, refusal = problem or str(error), error
            continue
        if answer.items:
            return Outcome(answer, options, problem, remedy, refusal is not None)
        problem, empty = problem or _why_empty(answer, options), Outcome(answer, options)
    if empty is None:
        raise refusal or AssertionError
    return empty


def _why_empty(answer: Recommendations, options: ListOptions) -> str:
    if options.offset:
        return "There are no more places."
    return answer.wish.summary if answer.wish else NO_PLACE


def _recommend(pers: Pers, view: View, options: ListOptions) -> Recommendations:
    if user := view.one("user"):
        return pers.recommend(user, **asdict(options))
    return pers.recommend_new(view.many("likes"), view.many("cares"), **asdict(options))


def _measured_from(pers: Pers, outcome: Outcome, origin: Origin | None, user: UserDetail | None) -> str:
    if origin:
        return origin.label
    if (city := outcome.options.city) and outcome.answer.items:
        # Someone who is far from the city that they ask for gets the distances that a stranger gets.
        first = outcome.answer.items[0]
        strangers = pers.recommend_new(city=city, among=[first.place_id], explain="none").items
        if [item.distance_km for item in strangers] == [first.distance_km]:
            return f"the middle of {first.city}"
    return f"where {person(user)} usually goes" if user else "the places you like"
