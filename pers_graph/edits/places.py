"""New places, and corrections of stored ones."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import msgspec

from pers_graph import limits
from pers_graph.edits.editor import Edit, Editor, content_id
from pers_graph.errors import BadInput, Conflict, unknown
from pers_graph.graph import changes
from pers_graph.graph.history import API_SOURCE
from pers_graph.graph.place_changes import note_changed
from pers_graph.graph.values import point
from pers_graph.hours import checked_hours
from pers_graph.results import Stored

NAMING_TEXTS = ("name", "address", "city", "state")  # With the location, they make the id of a place that has none.
SHAPING_LISTS = ("name", "open", "categories")  # A list depends on these at once, and not only after an update.


class PlaceFields(TypedDict, total=False):
    """All fields of a place but its id and its name. None empties one."""

    address: str | None
    city: str | None
    state: str | None
    lat: float | None
    lon: float | None
    categories: Sequence[str] | None
    open: bool
    stars: float | None
    price: int | None
    checkins: int | None
    hours: Mapping[str, str] | None
    attributes: Mapping[str, Any] | None


class PlaceChanges(PlaceFields, total=False):
    name: str


def add_place(editor: Editor, name: str, place_id: str | None, fields: PlaceFields) -> Stored:
    limits.check_id("place_id", place_id)
    given = {field: value for field, value in fields.items() if value is not None}
    facts: dict[str, Any] = dict.fromkeys([*NAMING_TEXTS, "location"])
    facts |= _properties({"categories": [], **given, "name": name})
    new_id = place_id or content_id({field: facts[field] for field in NAMING_TEXTS}, given.get("lat"), given.get("lon"))

    def add(edit: Edit) -> Stored:
        ((created, same),) = edit.transaction.write("edit/add_place", id=new_id, source=API_SOURCE, facts=facts)
        if not created and not same:
            raise Conflict(f"Another place has the id {new_id!r}. Use another id, or edit that place.")
        if created:
            note_changed(edit.transaction, [new_id])
            changes.mark(edit.transaction, [new_id], [])
        return Stored(new_id, created)

    return editor.run(add)


def edit_place(editor: Editor, place_id: str, fields: PlaceChanges) -> None:
    """No load changes these fields again."""
    if not (facts := _properties(fields)):
        raise BadInput("Give at least one field to change.")

    def change(edit: Edit) -> None:
        if not edit.transaction.write("edit/edit_place", id=place_id, facts=facts):
            raise unknown("place", place_id)
        if "stars" in facts:  # The stars that are shown are worked out from these and the reviews'.
            edit.changed([place_id])
        else:
            note_changed(edit.transaction, [place_id])
            changes.mark(edit.transaction, [place_id], [])
        if not facts.keys().isdisjoint(SHAPING_LISTS):
            changes.outdate_lists(edit.transaction)

    editor.run(change)


def _properties(given: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, and as they are stored."""
    if strange := sorted(given.keys() - PlaceChanges.__annotations__):
        raise BadInput(f"A place has no field {strange[0]!r}. It has: {', '.join(PlaceChanges.__annotations__)}.")
    try:
        fields: dict[str, Any] = dict(msgspec.convert(given, PlaceChanges))
    except msgspec.ValidationError as error:
        raise BadInput(f"In the fields of the place: {error}.") from None
    facts = {field: _property(field, value) for field, value in fields.items() if field not in ("lat", "lon")}
    if "lat" in fields or "lon" in fields:
        limits.check_coordinates(fields.get("lat"), fields.get("lon"))
        facts["location"] = point(fields.get("lat"), fields.get("lon"))
    return facts


def _property(field: str, value: Any) -> Any:
    if value is None:
        return None
    if field in limits.RANGES:
        limits.check_range(field, value)
    elif field in NAMING_TEXTS:
        value = limits.tidy_name(value) if field in ("city", "state") else value.strip() if field == "name" else value
        limits.check_length(field, value, limits.LONGEST_NAME)
        if field == "name" and not value:
            raise BadInput("name must not be blank.")
    elif field == "categories":
        value = _tidy_categories(value)
    elif field in ("hours", "attributes"):
        value = msgspec.json.encode(checked_hours(value) if field == "hours" else value).decode() if value else None
        limits.check_length(field, value, limits.LONGEST_TEXT)
    return value


def _tidy_categories(categories: Sequence[str]) -> list[str]:
    if len(categories) > limits.MOST_CATEGORIES:
        raise BadInput(f"categories takes a list of at most {limits.MOST_CATEGORIES} names.")
    names = [name for name in dict.fromkeys(map(limits.tidy_name, categories)) if name]
    for name in names:
        limits.check_length("A category", name, limits.LONGEST_NAME)
    return names
