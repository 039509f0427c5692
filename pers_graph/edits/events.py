"""Events that an app sends. One that cannot be stored does not cost the others of its batch."""

import time
from collections.abc import Iterable, Mapping
from functools import partial

import msgspec

from pers_graph import limits
from pers_graph.errors import BadInput, PersError, foreign_user, unknown
from pers_graph.events import Event, kind_name, to_ms
from pers_graph.graph.connection import Graph
from pers_graph.graph.events import EVENTS_A_TRANSACTION, CheckedEvent, find_obstacles, store_events
from pers_graph.graph.history import API_SOURCE
from pers_graph.results import EventsStored, RejectedEvent


def add_events(graph: Graph, given: Iterable[Event | Mapping[str, object]]) -> EventsStored:
    """If none of them can be stored, the first one's error is raised."""
    checked: dict[int, CheckedEvent] = {}
    errors: dict[int, PersError] = {}
    for index, event in enumerate(_typed(given)):
        try:
            checked[index] = _checked(event)
        except BadInput as error:
            errors[index] = error
    users, places = (event.user_id for event in checked.values()), (event.place_id for event in checked.values())
    obstacles = find_obstacles(graph, users, places)
    for index, (user, place, _, _) in checked.items():
        if place in obstacles.unknown_places:
            errors[index] = unknown("place", place)
        elif user in obstacles.foreign_users:
            errors[index] = foreign_user(user)
    sound = [event for index, event in checked.items() if index not in errors]
    if errors and not sound:
        raise errors[0]
    stored, now = 0, time.time_ns() // 1_000_000
    for start in range(0, len(sound), EVENTS_A_TRANSACTION):
        events = sound[start : start + EVENTS_A_TRANSACTION]
        stored += graph.transaction(partial(store_events, events=events, source=API_SOURCE, now=now))
    rejected = [RejectedEvent(index, str(errors[index])) for index in sorted(errors)]
    return EventsStored(stored, len(sound) - stored, rejected)


def _typed(given: Iterable[Event | Mapping[str, object]]) -> list[Event]:
    """A date or a datetime becomes ISO text on the way."""
    try:
        return msgspec.convert(msgspec.to_builtins(list(given)), list[Event])
    except (msgspec.ValidationError, TypeError) as error:
        raise BadInput(f"Give a list of events, each with user_id, place_id and event: {error}.") from None


def _checked(event: Event) -> CheckedEvent:
    limits.check_id("user_id", event.user_id)
    limits.check_id("place_id", event.place_id)
    when = None if event.timestamp is None else to_ms(event.timestamp)
    return CheckedEvent(event.user_id, event.place_id, kind_name(event.event), when)
