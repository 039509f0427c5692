"""Finds the columns that say which place a review is about, or asks."""

import re

from pers_graph.errors import BadInput

from ..records import squash
from .layout import AUTHOR, PLACE_DETAILS, PLACE_KEYS, Layout
from .names import NOT_A_PLACES_ID, is_plain, words

BRANCH = ("branch", "branchname", "outlet", "outletname")
STREET_ADDRESS = r"^\d+\S* \S+ \S"


def find_place(layout: Layout, one_place: bool, is_nested: bool) -> None:
    """Columns that are plainly the author's are taken too, since they tell what a bare "name" is."""
    for field in ("place_id", "place_name", *AUTHOR, "place_url", *PLACE_DETAILS):
        layout.take_by_name(field)
    _find_bare_id(layout, is_nested)
    if not one_place:
        _find_unnamed_place_id(layout)
        _find_bare_place_name(layout, is_nested)
        _find_place_url(layout)
    _require_place(layout, one_place)
    _find_location(layout)


def _find_bare_id(layout: Layout, is_nested: bool) -> None:
    """A column "id" is the review's, unless it repeats."""
    sample, plain = layout.sample, [name for name in layout.unused() if is_plain("review_id", name)]
    bare = layout.named("id")
    if bare and ((is_nested and layout.is_open("place_id")) or sample.repeats(bare)):
        plain = [name for name in plain if name != bare]
        name = layout.column("place_name") or layout.named("name")
        if layout.is_open("place_id") and (is_nested or (name and sample.follows(name, bare))):
            layout.take("place_id", bare)
    layout.take_by_name("review_id", plain)
    layout.take_despite_values("review_id", plain)


def _find_unnamed_place_id(layout: Layout) -> None:
    """An id under any prefix is the place's if it comes again and again, and always with one name."""
    sample, name = layout.sample, layout.column("place_name") or layout.named("name", "title")
    if not layout.is_open("place_id"):
        return
    ids = [column for column in layout.filled() if re.fullmatch(r".+ id|id .+", words(column))]
    ids = [column for column in ids if not NOT_A_PLACES_ID.search(words(column)) and sample.distinct(column) > 1]
    if name:
        ids = [column for column in ids if sample.describes(name, column)]
    elif len(ids) != 1 or not layout.column(*AUTHOR) or not sample.repeats(ids[0]):
        return
    # The user's id under an unknown prefix would also go with one bare "name".
    if ids and (not name or layout.column("place_name", *AUTHOR, "address", "latitude")):
        layout.take("place_id", min(ids, key=sample.distinct))


def _page(layout: Layout) -> str | None:
    url = layout.column("place_url") or layout.named("url", "page url", "source url")
    return url if url and layout.sample.is_url(url) else None


def _find_bare_place_name(layout: Layout, is_nested: bool) -> None:
    """A bare "name" may be the place's or the author's, and a bare "title" the place's or the review's."""
    sample, place_id, author = layout.sample, layout.column("place_id"), layout.column(*AUTHOR)
    keys = [key for key in (place_id, _page(layout), layout.column("address", "latitude")) if key]
    # The author's name has another column, or the rest of the row is about a place, or nothing else can be the place.
    room_for_it = layout.column("user_name", "address", "latitude") or (author and not keys)
    for name in filter(None, (layout.named("name", "name text"), layout.named("title"))):
        proven = is_nested or any(sample.describes(name, key) for key in keys)
        contradicted = (place_id and not sample.follows(name, place_id)) or (author and sample.describes(name, author))
        if layout.is_open("place_name") and (proven or (words(name) == "name" and room_for_it and not contradicted)):
            layout.take("place_name", name)


def _find_place_url(layout: Layout) -> None:
    """A bare "url" that repeats is the place's. It is needed only where no plain name is the place's id."""
    sample, url, place = layout.sample, _page(layout), layout.column("place_name")
    if not url or not layout.is_open("place_url") or layout.is_plain("place_name"):
        return
    if sample.repeats(url) and (not place or sample.follows(place, url)):
        layout.take("place_url", url)


def _find_location(layout: Layout) -> None:
    """A bare "location" or "branch" may tell the branches of a chain apart, or say where the author lives."""
    sample, place = layout.sample, layout.column("place_name")
    if not place or not layout.is_open("address"):
        return
    if branch := next((name for name in layout.filled() if squash(name) in BRANCH), None):
        layout.take("address", branch)
    elif (location := layout.named("location")) and sample.is_words(location):
        if sample.matches(location, STREET_ADDRESS) or sample.describes(location, place):
            layout.take("address", location)
        elif sample.repeats(location) and not layout.column("place_id", "city", "latitude"):
            raise layout.ask("address", [location], "the branch of a place")


def _require_place(layout: Layout, one_place: bool) -> None:
    sample, place = layout.sample, layout.column("place_id", "place_name")
    if one_place and place and sample.distinct(place) > 1:
        raise BadInput(f"{layout.file} is about several places, in its column {place!r}. Leave out --place.")
    if one_place or layout.column(*PLACE_KEYS):
        return
    names = [name for name in layout.filled() if words(name) in ("name", "title", "location", "destination", "key")]
    likely = sorted((name for name in names if sample.repeats(name) and sample.is_words(name)), key=sample.distinct)
    raise BadInput(
        f"{layout.file} has no column that clearly names the place. {layout.listing()} "
        f"If a column does, pass {layout.advice('place_name', likely[0] if likely else 'COLUMN')}. "
        "If all of the reviews are about one place, pass --place NAME. If it holds no reviews, leave it out."
    )
