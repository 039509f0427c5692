"""Finds the fields of a file of reviews, by the names of its columns and by their values, or asks."""

import re

from .layout import AUTHOR, PLACE_DETAILS, PLACE_KEYS, TEXTS, Layout
from .names import ELSEWHERE, candidates, is_plain, words
from .place_layout import find_place
from .sample import FEWEST_TO_TELL

NESTED_REVIEW = re.compile(r"(?i)reviews[./]")
NOT_A_PERSON = re.compile(r"\b(?:review|rating|date|text|title|status|city|state|dish|user \w+)\b")
MAYBE_A_PERSON = re.compile(r"(?:\w+ )*user (?:name|id|key|code|no|hash|handle|email)|e?mail")
LAST_CHANGED = re.compile(r"\b(?:updated|edited|modified)\b")
OF_TEXT = re.compile(r"\b(?:review|text)\b")
NO_REVIEW = re.compile(r"\b(?:about|bio|title|address|response|reply|resp|answer|owner|user (?!review|text)\w+)\b")


def find_review_fields(layout: Layout, one_place: bool) -> None:
    """`one_place` says that the user has named the place, so that no column needs to."""
    nested = [name for name in layout.sample.names if NESTED_REVIEW.match(name)]
    is_nested = any(candidates(field, nested) for field in (*TEXTS, "stars"))
    find_place(layout, one_place, is_nested)

    # Beside columns such as "reviews.rating", a bare "rating" or "date" is the place's, unless it varies there.
    place, sample = layout.column(*PLACE_KEYS), layout.sample
    of_review = [
        name
        for name in sample.names
        if not is_nested or name in nested or (place and not sample.is_empty(name) and not sample.follows(name, place))
    ]
    # Reviews that a plain name has led to their place may be stored already, under ids made from their content.
    if not any(map(layout.is_plain, PLACE_KEYS)):
        layout.take_by_name("review_id", of_review)
    _sort_stated_halves(layout)
    for field in ("title", *TEXTS, "date"):
        layout.take_by_name(field, of_review)
    _find_bare_author_and_title(layout, of_review)
    _find_stars(layout, of_review)
    _find_date(layout, of_review)
    _find_text(layout, of_review)
    _find_author(layout, of_review)
    _take_the_rest(layout, of_review)
    _keep_names_as_ids(layout)


def _keep_names_as_ids(layout: Layout) -> None:
    """An author's id under an unusual name is needed only for namesakes, since names may be stored as ids already."""
    ids, names = layout.column("user_id"), layout.column("user_name")
    if ids and names and layout.may_be_stored_by_name():
        pairs = layout.sample.rows.select(ids, names).drop_nulls(ids).unique()
        if not pairs[names].has_nulls() and pairs[names].n_unique() == pairs.height:
            layout.columns["user_id"] = []


def _take_the_rest(layout: Layout, of_review: list[str]) -> None:
    """Later rows may fill a column that is empty so far, and values that cannot be read are to be counted."""
    sample = layout.sample
    for field in ("stars", "date"):
        layout.take_despite_values(field, of_review)
    for field in (*(() if layout.column(*AUTHOR) else AUTHOR), "title", *TEXTS, *PLACE_DETAILS):
        names = sample.names if field in PLACE_DETAILS else of_review
        names = [name for name in names if sample.is_empty(name) or is_plain(field, name)]
        # A number under "comments" is a count, and no text.
        layout.take_despite_values(field, [name for name in names if not _is_count(layout, name)])


def _is_count(layout: Layout, name: str) -> bool:
    return words(name) == "review" and layout.sample.matches(name, r"^[\d.,]+$")


def _sort_stated_halves(layout: Layout) -> None:
    for half in ("liked", "disliked"):
        stated = layout.columns.get("text", [])
        if layout.is_open(half) and (groups := candidates(half, stated)):
            stated.remove(groups[0][0])
            layout.take(half, groups[0][0])


def _find_bare_author_and_title(layout: Layout, of_review: list[str]) -> None:
    sample, place = layout.sample, layout.column(*PLACE_KEYS)
    for field, spellings in {"user_name": ("name",), "title": ("title", "summary")}.items():
        name = layout.named(*spellings)
        if name and name in of_review and layout.is_open(field) and sample.is_words(name):
            of_the_place = place and sample.repeats(name) and sample.describes(name, place)
            if not of_the_place:
                layout.take(field, name)


def _unexplained(layout: Layout, of_review: list[str]) -> list[str]:
    """The columns that are left, whose names do not say that they are about something else."""
    return [name for name in layout.filled() if name in of_review and not ELSEWHERE.search(words(name))]


def _find_stars(layout: Layout, of_review: list[str]) -> None:
    sample, place = layout.sample, layout.column(*PLACE_KEYS)
    if not layout.is_open("stars"):
        return

    def is_the_places(name: str) -> bool:
        """Its average, or a hotel's class, on each of its reviews."""
        return bool(
            place and sample.rows.height - sample.distinct(place) >= FEWEST_TO_TELL and sample.follows(name, place)
        )

    ratings = [name for name in layout.filled() if name in of_review and "rating" in words(name).split()]
    named = [name for group in candidates("stars", of_review) for name in group]
    layout.take_by_name("stars", [name for name in named if not is_the_places(name)])
    layout.take_by_name("stars", [name for name in named if not sample.has_fractions(name)])
    if layout.is_open("stars"):
        rated = [name for name in ratings if sample.is_rating(name) and (name in named or not is_the_places(name))]
        if [words(name) for name in rated] == ["place rating"] and layout.column(*AUTHOR):
            layout.take("stars", rated[0])
            return
        unexplained = _unexplained(layout, of_review)
        rated = [name for name in rated if name in unexplained or words(name) in ("place rating", "total rating")]
        rated = rated or [name for name in unexplained if sample.is_one_to_five(name) and not is_the_places(name)]
        if rated:
            raise layout.ask("stars", rated, "each review's own rating")


def _find_date(layout: Layout, of_review: list[str]) -> None:
    sample = layout.sample
    if not layout.is_open("date"):
        return
    unexplained = [name for name in _unexplained(layout, of_review) if "user" not in words(name).split()]
    dated = [name for name in unexplained if sample.is_date(name, numbers_too="date" in words(name).split())]
    dated = dated or [name for name in unexplained if sample.is_relative_date(name)]
    changed = [name for name in layout.filled() if name in of_review and LAST_CHANGED.search(words(name))]
    if not dated and (changed := [name for name in changed if sample.is_date(name) and sample.distinct(name) > 1]):
        raise layout.ask("date", changed, "the date of a review")
    if len(dated) > 1:
        raise layout.ask("date", dated, "the date of a review")
    if dated:
        layout.take("date", dated[0])


def _find_text(layout: Layout, of_review: list[str]) -> None:
    sample, place = layout.sample, layout.column(*PLACE_KEYS)
    any_prose = [name for name in layout.filled() if name in of_review and sample.is_prose(name)]
    any_prose = [name for name in any_prose if not (place and sample.describes(name, place))]
    prose = [name for name in _unexplained(layout, any_prose) if not NO_REVIEW.search(words(name))]
    if not (main := layout.column(*TEXTS)):
        if not layout.is_open("text"):
            return
        if len(prose) == 1:
            layout.take("text", prose[0])
            return
        # A cleaned or translated text is better than none, but the user should know.
        if prose := prose or [name for name in any_prose if not NO_REVIEW.search(words(name))]:
            raise layout.ask("text", prose, "the text of a review")
        return
    for name in prose:
        if sample.shares_words(name, main):
            continue
        if "text" not in layout.stated and OF_TEXT.search(words(name)):
            layout.take("text", name)
        else:
            options = " ".join(layout.advice("text", text) for text in (*layout.columns.get("text", ()), name))
            layout.remarks.append(f"{name} holds text too. If it is part of the review, pass {options}.")


def _find_author(layout: Layout, of_review: list[str]) -> None:
    sample, place = layout.sample, layout.column(*PLACE_KEYS)
    if not all(map(layout.is_open, AUTHOR)):
        return
    names = [name for name in _unexplained(layout, of_review) if not (place and sample.describes(name, place))]
    people = [name for name in names if sample.is_people(name) and not NOT_A_PERSON.search(words(name))]
    people += [name for name in layout.filled() if name in of_review and MAYBE_A_PERSON.fullmatch(words(name))]
    if people:
        raise layout.ask("user_name", list(dict.fromkeys(people)), "the author of a review")
