"""Opening hours. They are stored as JSON such as {"Monday": "11:00-14:00,17:00-02:00"}, in the place's own time.

A day that is left out is closed. A span that does not end after its start runs into the next day.
"""

import datetime as dt
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from pers_graph.errors import BadInput

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = 24 * 60  # minutes
WEEK = 7 * DAY
UNKNOWN = "hours unknown"
MIDNIGHT_TO_MIDNIGHT = "00:00-00:00"
_CLOCK = r"\s*([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)\s*"
_SPAN = re.compile(f"{_CLOCK}-{_CLOCK}", re.ASCII)
_TIME_OF_DAY = re.compile(r"[T ]\d")

Span = tuple[int, int]  # minutes from a midnight; the end is not included


class Opening(NamedTuple):
    """`until` is None for a place that never closes, or whose hours are unknown."""

    until: dt.datetime | None
    words: str


class Schedule(NamedTuple):
    """Spans count from the start of Monday, and may run past the end of the week."""

    open: tuple[Span, ...]
    unknown: tuple[Span, ...]

    @classmethod
    def of(cls, stored: str | None) -> "Schedule":
        try:
            days = msgspec.json.decode(stored or "{}", type=dict[str, str])
        except msgspec.DecodeError:
            days = {}
        if days.keys().isdisjoint(DAYS):
            return cls((), ((0, WEEK),))
        spans: list[Span] = []
        unknown = []
        # Since 2019 Yelp writes this for many a Monday on which the place keeps other hours, or none.
        doubtful = [day for day, text in days.items() if text == MIDNIGHT_TO_MIDNIGHT] == ["Monday"]
        for number, day in enumerate(DAYS):
            midnight, found = number * DAY, _spans(days[day]) if day in days else ()
            if found is None or (doubtful and day == "Monday"):
                unknown.append((midnight, midnight + DAY))
            else:
                spans += [(midnight + start, midnight + end) for start, end in found]
        return cls(tuple(sorted(spans)), tuple(unknown))

    def opening(self, moment: dt.datetime) -> Opening:
        """For a place that is not known to be closed then. Spans that touch count as one."""
        now = end = minute_of_week(moment)
        for shift in (-WEEK, 0, WEEK):
            for start, stop in self.open:
                if start + shift <= end < stop + shift:
                    end = stop + shift
        if end == now:
            return Opening(None, UNKNOWN)
        if end - now >= WEEK:
            return Opening(None, "open 24 hours")
        until = moment + dt.timedelta(minutes=end - now)
        day = f"{DAYS[until.weekday()]} " if end - now >= DAY else ""
        clock = "midnight" if end % DAY == 0 and not day else f"{until.hour}:{until.minute:02}"
        return Opening(until, f"open until {day}{clock}")


def minute_of_week(moment: dt.datetime) -> int:
    return moment.weekday() * DAY + moment.hour * 60 + moment.minute


def local_time(given: dt.datetime | str) -> dt.datetime:
    """The time as written, whatever the zone, since PERS does not know the zone of a place."""
    text = str(given).upper()
    try:
        moment = dt.datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or not _TIME_OF_DAY.search(text) or moment.year == dt.MAXYEAR:
        raise BadInput("open_at must be a day and a time at the place, such as 2027-01-08T19:30.")
    return moment.replace(second=0, microsecond=0, tzinfo=None)


def checked_hours(hours: Mapping[str, str]) -> dict[str, str]:
    """In the form in which they are stored."""
    checked = {}
    for day, text in hours.items():
        if day.title() not in DAYS or day.title() in checked:
            raise BadInput(f"hours takes each of the days Monday to Sunday at most once, and cannot take {day!r}.")
        if (spans := _spans(text)) is None:
            raise BadInput(
                f"The hours of {day} must look like 11:00-22:00, or 11:00-14:00,17:00-02:00. Leave out a closed day."
            )
        checked[day.title()] = ",".join(map(_spelt, spans))
    return {day: checked[day] for day in DAYS if day in checked}


def _spelt(span: Span) -> str:
    if span == (0, DAY):
        return "00:00-24:00"
    return "-".join(f"{minute % DAY // 60:02}:{minute % 60:02}" for minute in span)


@lru_cache(maxsize=4096)
def _spans(text: str) -> tuple[Span, ...] | None:
    """One day's spans, or None if they cannot be read."""
    spans = []
    for part in text.split(","):
        if not (found := _SPAN.fullmatch(part)):
            return None
        start, end = (int(found[1]) * 60 + int(found[2])) % DAY, int(found[3]) * 60 + int(found[4])
        spans.append((start, end if end > start else end + DAY))
    return tuple(spans)
