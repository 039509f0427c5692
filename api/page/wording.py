"""Hours, attributes, categories, filters and the parts of a score, in words that a diner knows."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote

import msgspec

from pers_graph.directory.labels import attribute_labels
from pers_graph.errors import BadInput
from pers_graph.hours import DAY, DAYS, Schedule, local_time
from pers_graph.results import Place, PlaceDetail, UserDetail

MOST_CATEGORIES, LONGEST_ID_AS_A_NAME = 3, 12
COMMON_CATEGORY = 0.1  # One with more than this share of the commonest category's places says little of any.
CLOSED, UNKNOWN = "closed", "unknown"
SMALLEST_PART = 0.05  # of a score. Smaller ones are shown together.
DASH = "\N{EN DASH}"

PARTS_OF_A_SCORE = {
    "popularity": "How many people go",
    "trend": "How new or lively it is",
    "quality": "Its ratings",
    "audience": "Who goes there",
    "taste": "People of similar taste go",
    "sequence": "A likely next stop",
    "words": "It sounds like their favourites",
    "distance": "How near it is",
    "category": "Their kind of place",
    "chain": "Its other branches",
    "price": "Its price level",
    "friends": "Their friends like it",
    "aspects": "Good at what they care about",
    "events": "What they viewed or saved",
    "habits": "Their habits, wherever they go",
    "variety": "On many other lists already",
    "disliked": "Its reviewers dislike it",
    "outside the shortlist": "Not among the likeliest places",
}
FILTERS = {
    "radius_km": "Within {} km",
    "city": "In {}",
    "category": "{}",
    "not_category": "No {}",
    "aspect": "Stands out for {}",
    "open_at": "Open {}",
    "max_price": "Up to {}",
    "min_stars": "{} stars or more",
    "attribute": "{}",
}
SWITCHES = {"unknown_hours": "Or hours unknown", "revisit": "With places already visited"}
# Yelp's prefixes, which say whom an attribute is for and not what it is.
AUDIENCE = re.compile(r"^(Restaurants|Business)(?=[A-Z])")
WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])(?!Fi\b)|_")


def place_name(place: Place) -> str:
    return place.name or place.place_id


def person(user: UserDetail) -> str:
    """For a sentence, in which a long id would be in the way."""
    return user.name or (user.user_id if len(user.user_id) <= LONGEST_ID_AS_A_NAME else "this reviewer")


def telling_categories(place: Place, sizes: Mapping[str, int]) -> list[str]:
    """Its main category, then its rarest others. One of the same size as the main one is only another word for it."""
    if place.category is None:
        return []
    most, own = COMMON_CATEGORY * max(sizes.values(), default=0), sizes.get(place.category)
    others = [name for name in place.categories if sizes.get(name, own) != own and sizes[name] <= most]
    return [place.category, *sorted(others, key=sizes.__getitem__)][:MOST_CATEGORIES]


def daily_hours(place: PlaceDetail) -> list[str]:
    """From Monday to Sunday, as the filter on hours reads them. Empty if none are known."""
    schedule = Schedule.of(msgspec.json.encode(place.hours).decode())
    if not schedule.open:
        return []
    days = []
    for midnight in range(0, len(DAYS) * DAY, DAY):
        spans = [_span(start, end) for start, end in schedule.open if midnight <= start < midnight + DAY]
        is_unknown = any(start <= midnight < end for start, end in schedule.unknown)
        days.append(UNKNOWN if is_unknown else ", ".join(spans) or CLOSED)
    return days


def _span(start: int, end: int) -> str:
    if end - start == DAY:
        return "24 hours"
    return DASH.join(
        f"{minute % DAY // 60}:{minute % 60:02}" if minute % DAY else "midnight" for minute in (start, end)
    )


def weekly_hours(days: list[str]) -> list[tuple[str, str]]:
    """Runs of days with the same hours, such as ("Mon-Thu", "11:00-22:00")."""
    runs = []
    for hours, run in groupby(zip(DAYS, days, strict=False), lambda day: day[1]):
        first, *rest = (day[:3] for day, _ in run)
        runs.append(("Every day" if len(rest) == len(DAYS) - 1 else DASH.join([first, *rest[-1:]]), hours))
    return runs


def offers(place: PlaceDetail) -> list[str]:
    """What it has, as the `attribute` filter spells it."""
    labels = list(attribute_labels(msgspec.json.encode(place.attributes).decode()))
    had = (label.removesuffix("=true") for label in labels if "=" in label and label.partition("=")[0] in labels)
    return [label for label in had if "price" not in label.lower()]  # The price has a filter of its own.


def attribute_words(label: str) -> str:
    """ "RestaurantsGoodForGroups" gives "Good for groups", and "WiFi=free" gives "WiFi: free"."""
    first, *rest = WORD_START.sub(" ", AUDIENCE.sub("", label)).replace("=", ": ").split() or [""]
    return " ".join([first[:1].upper() + first[1:], *(word.lower() if word.istitle() else word for word in rest)])


def filter_words(name: str, value: str) -> str | None:
    """None for an option that is no filter, or that is off. A value that will be refused is shown as it was typed."""
    if name in SWITCHES:
        return SWITCHES[name] if is_on(value) else None
    if name == "attribute":
        value = attribute_words(value)
    elif name == "max_price" and value in ("1", "2", "3", "4"):
        value = "$" * int(value)
    elif name == "open_at":
        with suppress(BadInput):
            moment = local_time(value)
            value = f"{moment:%a} {moment.day} {moment:%b} at {moment.hour}:{moment:%M}"
    return FILTERS[name].format(value) if name in FILTERS else None


def clock_value(open_at: str) -> str:
    """As a browser's field for a day and a time takes it. Empty if it is none."""
    try:
        return local_time(open_at).isoformat(timespec="minutes")
    except BadInput:
        return ""


def score_parts(contributions: Mapping[str, float]) -> list[tuple[str, float]]:
    """The largest first. A scorer of your own may name other parts, which keep their names."""
    parts = [(PARTS_OF_A_SCORE.get(kind, kind.capitalize()), amount) for kind, amount in contributions.items()]
    large = sorted((part for part in parts if abs(part[1]) >= SMALLEST_PART), key=lambda part: -part[1])
    rest = sum(amount for _, amount in parts if abs(amount) < SMALLEST_PART)
    return [*large, ("Everything else", rest)] if rest else large


def history(user: UserDetail) -> str:
    """What their list is made from, such as "3 reviews, 5 views and 1 save"."""
    counts = {"review": user.reviews, **user.events, "stated like": len(user.likes)}
    *first, last = [f"{count:,} {kind}{'' if count == 1 else 's'}" for kind, count in counts.items() if count] or [
        "empty history"
    ]
    return f"{', '.join(first)} and {last}" if first else last


def text_fragment(sentence: str) -> str:
    """The end of a link, by which a browser marks the sentence on the page that it opens. It is never sent."""
    return "#:~:text=" + quote(" ".join(sentence.split()), safe="").replace("-", "%2D")


def is_on(switch: str) -> bool:
    return switch.lower() in ("true", "1")
