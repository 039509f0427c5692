"""Which places are open at a time."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from pers_graph.directory.labels import Flags
from pers_graph.hours import WEEK, Opening, Schedule, minute_of_week


class Timetable:
    """Many places keep the same hours, so each schedule is stored once."""

    def __init__(self) -> None:
        self._numbers: dict[str | None, int] = {}  # by the hours as stored
        self._stored: list[str | None] = []
        self._of_row = np.empty(0, np.int32)
        self._spans = np.empty((4, 0), np.int32)  # schedule, start, end, and 1 if open or 0 if unknown

    def extend(self, hours: Sequence[str | None]) -> None:
        spans = []
        for stored in hours:
            if stored not in self._numbers:
                number = self._numbers[stored] = len(self._stored)
                self._stored.append(stored)
                schedule = Schedule.of(stored)
                spans += [(number, *span, 1) for span in schedule.open]
                spans += [(number, *span, 0) for span in schedule.unknown]
        if spans:
            self._spans = np.hstack([self._spans, np.array(spans, np.int32).T])
        self._of_row = np.append(self._of_row, np.array([self._numbers[stored] for stored in hours], np.int32))

    def open_at(self, moment: dt.datetime, or_unknown: bool) -> Flags:
        """[rows]"""
        now = minute_of_week(moment)
        schedules, starts, ends, known = self._spans
        holds = ((starts <= now) & (now < ends)) | (now + WEEK < ends)  # Sunday night runs into Monday.
        passing = np.zeros(len(self._stored), bool)
        passing[schedules[holds if or_unknown else holds & (known == 1)]] = True
        return passing[self._of_row]

    def opening(self, row: int, moment: dt.datetime) -> Opening:
        return Schedule.of(self._stored[self._of_row[row]]).opening(moment)
