"""New places, and corrections of stored ones."""

from collections.abc import Mapping, Sequence

from pers_graph import limits
from pers_graph.edits.editor import Editor, content_id
from pers_graph.errors import BadInput, Conflict, unknown
from pers_graph.graph.history import API_SOURCE
from pers_graph.graph.values import point
from pers_graph.results import Stored


def add_place(
    editor: Editor,
    name: str,
    *,
    place_id: str | None = None,
    address: str | None = None,
    city: str | None = None,
    state: str | None = None,
    lat: float | None = None,
    lon: float | None = None,
    categories: Sequence[str] = (),
) -> Stored:
    if not name.strip():
        raise BadInput("name must not be blank.")
    limits.check_id("place_id", place_id)
    limits.check_coordinates(lat, lon)
    texts = {"name": name.strip(), "address": address, "city": limits.tidy_name(city), "state": limits.tidy_name(state)}
    for field, text in texts.items():
        limits.check_length(field, text, limits.LONGEST_NAME)
    new_id = place_id or content_id(texts, lat, lon)
    facts = texts | {"location": point(lat, lon), "categories": _tidy_categories(categories)}
    ((created, same),) = editor.run(
        lambda edit: edit.transaction.write("edit/add_place", id=new_id, source=API_SOURCE, facts=facts)
    )
    if not created and not same:
        raise Conflict(f"Another place has the id {new_id!r}. Use another id.")
    return Stored(new_id, created)


def edit_place(editor: Editor, place_id: str, facts: Mapping[str, object]) -> None:
    """Set these properties, which the caller has checked. None empties one. No load changes them again."""
    if not editor.run(lambda edit: edit.transaction.write("edit/edit_place", id=place_id, facts=dict(facts))):
        raise unknown("place", place_id)


def _tidy_categories(categories: Sequence[str]) -> list[str]:
    if isinstance(categories, str) or len(categories) > limits.MOST_CATEGORIES:
        raise BadInput(f"categories takes a list of at most {limits.MOST_CATEGORIES} names.")
    names = [name for name in dict.fromkeys(map(limits.tidy_name, categories)) if name]
    for name in names:
        limits.check_length("A category", name, limits.LONGEST_NAME)
    return names
