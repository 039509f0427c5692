"""Writes. Each is one transaction that also brings the served build's edges up to date."""

import datetime as dt
import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

from pers_graph.errors import BadInput, Conflict
from pers_graph.graph import builds
from pers_graph.graph.connection import Runner
from pers_graph.graph.erased import erased_key
from pers_graph.graph.values import Record, point
from pers_graph.models import ModelCache
from pers_graph.recommend.options import check_point
from pers_graph.results import Stored
from pers_graph.service.base import Service, unknown

SOURCE = "api"
LONGEST_ID = 256
LONGEST_TEXT = 50_000
T = TypeVar("T")


class _Edit:
    """A transaction that holds the write lock."""

    def __init__(self, transaction: Runner, models: ModelCache) -> None:
        self.transaction, self._models = transaction, models
        self._build, self._building = builds.lock(transaction)

    def find(self, *, place: str | None = None, user: str | None = None, review: str | None = None) -> Record:
        return self.transaction.read("edit/find", place=place, user=user, review=review)[0]

    def changed(self, place_ids: Sequence[str], user_ids: Sequence[str | None]) -> None:
        from pers_graph.building.refresh import refresh

        users = [user for user in user_ids if user is not None]
        if self._building:
            self.transaction.write("edit/mark_changed", places=place_ids, users=users)
        if self._build:
            refresh(self.transaction, self._models.of(self.transaction, self._build), place_ids, users)


def _check_ids(**ids: str | None) -> None:
    for name, value in ids.items():
        if value is not None and not (value.strip() and len(value) <= LONGEST_ID):
            raise BadInput(f"{name} must not be blank or longer than {LONGEST_ID} characters.")


def _made_up_id(*content: object) -> str:
    """The same for the same content, so that sending something twice stores it once."""
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:22]


class Edits(Service):
    def add_review(
        self,
        user_id: str | None,
        place_id: str,
        text: str = "",
        *,
        stars: float | None = None,
        date: dt.date | None = None,
        review_id: str | None = None,
    ) -> Stored:
        """An unknown user is created. The date is today unless given."""
        _check_ids(user_id=user_id, review_id=review_id)
        if stars is not None and not 1 <= stars <= 5:
            raise BadInput("stars must be from 1 to 5.")
        if len(text) > LONGEST_TEXT:
            raise BadInput(f"A review's text may have {LONGEST_TEXT:,} characters at most.")
        if stars is None and not text.strip():
            raise BadInput("A review needs text, stars or both.")
        content = {"user": user_id, "place": place_id, "text": text or None, "stars": stars and float(stars)}
        new_id = review_id or _made_up_id(content, date)

        def add(edit: _Edit) -> Stored:
            found = edit.find(place=place_id, user=user_id, review=new_id)
            if not found["place"]:
                raise unknown("place", place_id)
            if found["foreign_user"]:
                raise Conflict(f"The user {user_id!r} was not made by PERS, which leaves it alone. Use another id.")
            if (stored := found["review"]) is None:
                day = date or dt.date.today()
                edit.transaction.write("edit/add_review", id=new_id, source=SOURCE, date=day, **content)
                edit.changed([place_id], [user_id])
            elif any(stored[name] != value for name, value in content.items()):
                raise Conflict(f"Another review has the id {new_id!r}. Delete it first, or use another id.")
            (analysis,) = edit.transaction.read("edit/review_aspects", id=new_id)
            return Stored(new_id, stored is None, dict(zip(*analysis, strict=True)))

        return self._edit(add)

    def delete_review(self, review_id: str) -> None:
        """Loading its dump again does not bring it back."""

        def delete(edit: _Edit) -> None:
            review = edit.find(review=review_id)["review"]
            if review is None or review["source"] is None:
                raise unknown("review", review_id)
            edit.transaction.write("edit/delete_review", id=review_id, key=erased_key("review", review_id))
            edit.changed([review["place"]], [review["user"]])

        self._edit(delete)

    def delete_user(self, user_id: str) -> None:
        """With all that they wrote. Loading their dump again does not bring them back."""

        def delete(edit: _Edit) -> None:
            if not edit.find(user=user_id)["user"]:
                raise unknown("user", user_id)
            ((places,),) = edit.transaction.write("edit/delete_user", id=user_id, key=erased_key("user", user_id))
            edit.changed(places, [])

        self._edit(delete)

    def add_place(
        self,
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
        """It can be found and reviewed at once, and is recommended from the next build."""
        _check_ids(name=name, place_id=place_id, city=city, **{f"category {i}": c for i, c in enumerate(categories, 1)})
        check_point(lat, lon)
        facts = {"name": name, "address": address, "city": city, "state": state}
        new_id = place_id or _made_up_id(facts, lat, lon)
        location = point(lat, lon)
        stored = facts | {"location": location, "categories": list(dict.fromkeys(categories))}
        ((created, same),) = self._edit(
            lambda edit: edit.transaction.write("edit/add_place", id=new_id, source=SOURCE, facts=stored)
        )
        if not created and not same:
            raise Conflict(f"Another place has the id {new_id!r}. Use another id.")
        return Stored(new_id, created)

    def set_open(self, place_id: str, is_open: bool) -> None:
        """A closed place leaves every list at once. One that was closed at the last build returns with the next."""
        if not self._edit(lambda edit: edit.transaction.write("edit/set_open", id=place_id, open=is_open)):
            raise unknown("place", place_id)

    def set_interest(self, user_id: str, place_id: str, interested: bool) -> None:
        """A place in which the user is not interested stays out of their lists."""

        def mark(edit: _Edit) -> None:
            found = edit.find(place=place_id, user=user_id)
            for kind, node_id in (("user", user_id), ("place", place_id)):
                if not found[kind]:
                    raise unknown(kind, node_id)
            edit.transaction.write("edit/set_interest", user=user_id, place=place_id, interested=interested)
            edit.changed([], [user_id])

        self._edit(mark)

    def _edit(self, work: Callable[[_Edit], T]) -> T:
        return self.graph.transaction(lambda transaction: work(_Edit(transaction, self.models)))
