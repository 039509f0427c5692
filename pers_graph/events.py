"""What people do besides writing reviews, and what they say of their own tastes."""

import datetime as dt
from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

from pers_graph.errors import BadInput
from pers_graph.limits import last_day

DAY_MS = 86_400_000
EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
MOST_SECONDS = 1e11  # A larger Unix time is in milliseconds.
MOST_LIKES = 200


class EventKind(IntEnum):
    """The graph stores the names, and arrays hold the numbers."""

    view = 0
    click = 1
    save = 2
    visit = 3
    booking = 4
    dismissal = 5


_OTHER_WORDS = {
    "view": "views viewed pageview page_view",
    "click": "clicks clicked tap tapped",
    "save": "saves saved bookmark bookmarked favorite favourite",
    "visit": "visits visited checkin check_in",
    "booking": "bookings book booked reservation reserve reserved",
    "dismissal": "dismissals dismiss dismissed hide not_interested",
}
# Each word for an event, in lower case and with underscores, and the name of its kind.
KIND_NAMES = {word: kind for kind, words in _OTHER_WORDS.items() for word in (kind, *words.split())}
KINDS_IN_WORDS = ", ".join(EventKind.__members__)

# A place's id, the name of the kind, and the day of the latest such event, counted from 1970. A file may give no day.
StoredEvent = tuple[str, str, int | None]


class Event(Struct, forbid_unknown_fields=True):
    """Something that a user did. Two that agree in every field are one event."""

    user_id: Annotated[str, Meta(description="Who did it. An unknown user is created.")]
    place_id: Annotated[str, Meta(description="The id of the place.")]
    event: Annotated[str, Meta(description=f"One of: {KINDS_IN_WORDS}.", examples=["view"])]
    timestamp: (
        Annotated[str, Meta(description="ISO 8601, or Unix seconds or milliseconds. Now unless given.")] | float | None
    ) = None


class Preferences(Struct, forbid_unknown_fields=True):
    """What someone says of their own tastes."""

    likes: Annotated[Sequence[str], Meta(max_length=MOST_LIKES, description="Ids of places that they like.")] = ()
    cares: Annotated[Sequence[str], Meta(description="Aspects that they care about.")] = ()

    def __post_init__(self) -> None:
        if isinstance(self.likes, str) or isinstance(self.cares, str):
            raise BadInput("likes and cares each take a list, not one string.")
        if len(self.likes) > MOST_LIKES:
            raise BadInput(f"likes may name {MOST_LIKES} places at most.")


def kind_name(word: str) -> str:
    if name := KIND_NAMES.get("_".join(word.lower().replace("-", " ").split())):
        return name
    raise BadInput(f"event must be one of: {KINDS_IN_WORDS}.")


def latest_ms() -> int:
    """The end of the last day on which anything can have happened."""
    return ((last_day() - EPOCH.date()).days + 1) * DAY_MS - 1


def to_ms(timestamp: str | float) -> int:
    """Milliseconds since 1970. A time with no zone is in UTC."""
    if isinstance(timestamp, str):
        try:
            moment = dt.datetime.fromisoformat(timestamp.upper())
        except ValueError:
            raise BadInput("timestamp must look like 2024-05-31T19:30:00-07:00, or be a number.") from None
        ms: float = (moment.replace(tzinfo=moment.tzinfo or dt.UTC) - EPOCH) // dt.timedelta(milliseconds=1)
    else:
        ms = timestamp if timestamp > MOST_SECONDS else timestamp * 1000
    if not 0 <= ms <= latest_ms():
        raise BadInput(f"timestamp must be from 1970 to {last_day()}. Leave it out for now.")
    return round(ms)
