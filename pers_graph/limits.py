"""What a stored value must satisfy, whether a load or a write brings it. Lengths are in characters."""

import datetime as dt
import re
import unicodedata

from pers_graph.errors import BadInput

# A character takes up to four bytes. An indexed value must fit Neo4j's keys of 8 kB, a row the offline importer's
# buffer of 4 MB, and a percent-encoded id a request line of 8 kB.
LONGEST_ID = 512
LONGEST_NAME = 1000  # also of a city, a state or a category
LONGEST_TEXT = 200_000
LONGEST_POSTED_TEXT = 50_000  # It is analysed while the request waits.
MOST_CATEGORIES = 200
RANGES = {"stars": (1, 5), "latitude": (-90, 90), "longitude": (-180, 180), "price": (1, 4), "checkins": (0, 10**12)}
FIRST_DAY = dt.date(1900, 1, 1)


def last_day() -> dt.date:
    """The latest date of a review: tomorrow, which it already is in some time zones."""
    return dt.datetime.now(dt.UTC).date() + dt.timedelta(days=1)


def tidy_name(name: str | None) -> str | None:
    """A city's, state's or category's name as it is stored: on one line, with accents in one form. Blank is None."""
    words = re.split(r"[\s\x00-\x1f]+", unicodedata.normalize("NFC", (name or "").replace("\0", "")))
    return " ".join(words).strip() or None


def check_length(field: str, text: str | None, longest: int) -> None:
    if text is not None and len(text) > longest:
        raise BadInput(f"{field} may have {longest:,} characters at most.")


def check_id(field: str, value: str | None) -> None:
    if value is not None and not value.strip():
        raise BadInput(f"{field} must not be blank.")
    check_length(field, value, LONGEST_ID)


def check_range(field: str, value: float | None) -> None:
    low, high = RANGES[field]
    if value is not None and not low <= value <= high:
        raise BadInput(f"{field} must be from {low} to {high}.")


def check_coordinates(lat: float | None, lon: float | None) -> None:
    if (lat is None) != (lon is None):
        raise BadInput("Give both lat and lon, or neither.")
    check_range("latitude", lat)
    check_range("longitude", lon)


def review_day(date: dt.date | str) -> dt.date:
    """The day of a date or a timestamp. As in a load, it is the day as written, whatever the zone."""
    try:
        moment = dt.datetime.fromisoformat(date.upper()) if isinstance(date, str) else date
    except ValueError:
        raise BadInput("date must look like 2024-05-31 or 2024-05-31T19:30:00-07:00.") from None
    day = dt.date(moment.year, moment.month, moment.day)
    if not FIRST_DAY <= day <= last_day():
        raise BadInput(f"date must be from {FIRST_DAY} to {last_day()}, and {day} is not. Leave it out for today.")
    return day
