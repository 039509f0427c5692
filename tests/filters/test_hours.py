import datetime as dt
import json

import pytest

from pers_graph.directory.timetable import Timetable
from pers_graph.errors import BadInput
from pers_graph.hours import DAYS, checked_hours, local_time

MONDAY = dt.date(2027, 1, 4)
SPLIT = {"Friday": "11:00-14:00,17:00-02:00"}


def at(day, clock):
    return local_time(f"{MONDAY + dt.timedelta(DAYS.index(day))}T{clock}")


@pytest.mark.parametrize(
    ("hours", "day", "clock", "said"),
    [
        (SPLIT, "Friday", "10:59", "closed"),
        (SPLIT, "Friday", "11:00", "open until 14:00"),
        (SPLIT, "Friday", "14:00", "closed"),
        (SPLIT, "Friday", "19:30", "open until 2:00"),
        (SPLIT, "Saturday", "01:59", "open until 2:00"),
        (SPLIT, "Friday", "01:00", "closed"),
        (SPLIT, "Tuesday", "12:00", "closed"),
        ({"Sunday": "20:00-03:00"}, "Monday", "01:00", "open until 3:00"),
        ({"Sunday": "20:00-00:00", "Monday": "00:00-04:00"}, "Sunday", "23:00", "open until 4:00"),
        ({"Monday": "17:00-00:00"}, "Monday", "23:59", "open until midnight"),
        ({"Monday": "17:00-00:00"}, "Tuesday", "00:00", "closed"),
        (dict.fromkeys(DAYS, "00:00-00:00"), "Monday", "04:00", "open 24 hours"),
        (dict.fromkeys(DAYS, "06:00-06:00"), "Monday", "04:00", "open 24 hours"),
        ({"Friday": "00:00-00:00", "Saturday": "00:00-03:00"}, "Friday", "01:00", "open until Saturday 3:00"),
        ({"Monday": "00:00-00:00", "Tuesday": "09:00-17:00"}, "Monday", "04:00", "hours unknown"),
        ({"Monday": "00:00-24:00", "Tuesday": "09:00-17:00"}, "Monday", "04:00", "open until midnight"),
        ({"Monday": "by appointment", "Tuesday": "09:00-17:00"}, "Monday", "12:00", "hours unknown"),
        (None, "Monday", "12:00", "hours unknown"),
        ({}, "Monday", "12:00", "hours unknown"),
        (["anything"], "Monday", "12:00", "hours unknown"),
    ],
)
def test_a_place_is_open_closed_or_unknown(hours, day, clock, said):
    timetable, moment = Timetable(), at(day, clock)
    timetable.extend([None if hours is None else json.dumps(hours)])
    assert timetable.open_at(moment, or_unknown=False).tolist() == [said.startswith("open")]
    assert timetable.open_at(moment, or_unknown=True).tolist() == [said != "closed"]
    if said != "closed":
        assert timetable.opening(0, moment).words == said


def test_closing_after_midnight_is_on_the_next_day():
    timetable = Timetable()
    timetable.extend([json.dumps(SPLIT)])
    assert timetable.opening(0, at("Friday", "19:30")).until == dt.datetime(2027, 1, 9, 2)


def test_a_time_is_taken_as_written():
    wanted = dt.datetime(2027, 1, 8, 19, 30)
    assert local_time("2027-01-08T19:30:45-08:00") == local_time("2027-01-08 19:30") == local_time(wanted) == wanted


@pytest.mark.parametrize("given", ["now", "19:30", "2027-01-08", dt.date(2027, 1, 8), "9999-12-31T23:00"])
def test_a_time_needs_a_day_and_a_clock(given):
    with pytest.raises(BadInput, match="such as"):
        local_time(given)


def test_hours_are_stored_in_one_form():
    given = {"tuesday": "9:00 - 14:00, 17:00-2:00", "Monday": "0:00-0:00"}
    assert checked_hours(given) == {"Monday": "00:00-24:00", "Tuesday": "09:00-14:00,17:00-02:00"}


@pytest.mark.parametrize("hours", [{"Mon": "09:00-17:00"}, {"Monday": "9-5"}, {"Monday": "09:00-25:00"}])
def test_unreadable_hours_are_refused(hours):
    with pytest.raises(BadInput):
        checked_hours(hours)
