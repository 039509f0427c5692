"""What people do besides writing reviews."""

from enum import IntEnum


class EventKind(IntEnum):
    """The graph stores the names, and arrays hold the numbers."""

    view = 0
    click = 1
    save = 2
    visit = 3
    booking = 4
    dismissal = 5


# A place's id, the name of the kind, and the day of the latest such event, counted from 1970. A file may give no day.
StoredEvent = tuple[str, str, int | None]
