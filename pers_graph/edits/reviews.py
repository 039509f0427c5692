"""What users say of places."""

import datetime as dt
import secrets

from pers_graph import limits
from pers_graph.edits.editor import ID_LENGTH, Edit, Editor, content_id
from pers_graph.errors import BadInput, Conflict, foreign_user, unknown
from pers_graph.graph.history import API_SOURCE, add_to_history
from pers_graph.results import Stored


def add_review(
    editor: Editor,
    user_id: str | None,
    place_id: str,
    text: str = "",
    *,
    stars: float | None = None,
    date: dt.date | str | None = None,
    review_id: str | None = None,
) -> Stored:
    limits.check_id("user_id", user_id)
    limits.check_id("review_id", review_id)
    limits.check_range("stars", stars)
    limits.check_length("text", text, limits.LONGEST_POSTED_TEXT)
    if stars is None and not text.strip():
        raise BadInput("A review needs text, stars or both.")
    given_day = None if date is None else limits.review_day(date)
    day = given_day or dt.date.today()
    content = {"user": user_id, "place": place_id, "text": text or None, "stars": stars and float(stars)}
    if review_id:
        new_id = review_id
    elif user_id:
        new_id = content_id(content, given_day)
    elif text.strip():
        new_id = content_id(content, day)
    else:  # Two strangers may well leave the same bare stars.
        new_id = secrets.token_hex(ID_LENGTH // 2)

    def add(edit: Edit) -> Stored:
        found = edit.find(place=place_id, user=user_id, review=new_id)
        if not found["place"]:
            raise unknown("place", place_id)
        if found["foreign_user"]:
            raise foreign_user(user_id)
        if (stored := found["review"]) is None:
            is_return = any(row[0] for row in edit.transaction.read("edit/has_reviewed", user=user_id, place=place_id))
            edit.transaction.write("edit/add_review", id=new_id, source=API_SOURCE, date=day, **content)
            add_to_history(edit.transaction, turnover=1)
            edit.changed([place_id], user_id, added=None if is_return else new_id)
            if edit.left_over:
                edit.analyse(new_id)
        elif any(stored[name] != value for name, value in content.items()) or (date and stored["date"] != str(day)):
            raise Conflict(f"Another review has the id {new_id!r}. Delete it first, or use another id.")
        ((aspects, polarities),) = edit.transaction.read("edit/review_aspects", id=new_id)
        return Stored(new_id, stored is None, dict(zip(aspects, polarities, strict=True)))

    return editor.run(add)


def set_interest(editor: Editor, user_id: str, place_id: str, interested: bool) -> None:
    def mark(edit: Edit) -> None:
        found = edit.find(place=place_id, user=user_id)
        for kind, node_id in (("user", user_id), ("place", place_id)):
            if not found[kind]:
                raise unknown(kind, node_id)
        edit.transaction.write("edit/set_interest", user=user_id, place=place_id, interested=interested)
        edit.drop_list(user_id)

    editor.run(mark)
