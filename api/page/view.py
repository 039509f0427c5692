"""The state of the page, which is the query of its URL. A list's options have the names that the API gives them."""

from collections.abc import Iterable, Sequence
from typing import Self
from urllib.parse import parse_qsl, urlencode

from flask import url_for

from pers_graph.errors import BadInput
from pers_graph.geo import Point
from pers_graph.recommend.options import ListOptions

from ..routing import parse_query

MOST_PLACES = 100  # on one page, where each costs a look-up

WHOM = ("user", "likes", "cares")
WHERE = ("near", "near_id")
SEARCHES = ("name", "find", "find_liked")  # of a place to open, of a reviewer, and of a place to like
OWN_NAMES = frozenset({*WHOM, *WHERE, *SEARCHES, "map"})
# Buttons send one of these with the rest of the form. Its value is itself a query: what to replace, or to take away.
SET, DROP = "set", "drop"
OBSOLETE = ("new",)  # Old links have it, and it is now the default.

Value = str | float | Sequence[str] | None


class View:
    """Names and values as they were typed, so that the form can show them even if they are refused."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.pairs = list(dict.fromkeys((name, value) for name, value in pairs if value.strip()))

    @classmethod
    def submitted(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """With the change that the pressed button asks for."""
        sent = cls(pairs)
        dropped, replaced = parse_qsl(sent.one(DROP)), parse_qsl(sent.one(SET), keep_blank_values=True)
        gone = {SET, DROP, *OBSOLETE, *(name for name, _ in replaced)}
        kept = [pair for pair in sent.pairs if pair[0] not in gone and pair not in dropped]
        return cls([*kept, *replaced])

    def one(self, name: str) -> str:
        return next(iter(self.many(name)), "")

    def many(self, name: str) -> list[str]:
        return [value for each, value in self.pairs if each == name]

    def only(self, *names: str) -> "View":
        return View(pair for pair in self.pairs if pair[0] in names)

    def without(self, *names: str) -> "View":
        return View(pair for pair in self.pairs if pair[0] not in names)

    def changed(self, **changes: Value) -> "View":
        added = [(name, each) for name, value in changes.items() for each in _texts(value)]
        return View([*self.without(*changes).pairs, *added])

    def url(self, endpoint: str) -> str:
        return url_for(endpoint) + (f"?{urlencode(self.pairs)}" if self.pairs else "")

    def link(self, endpoint: str, **changes: Value) -> str:
        """To another page, from which the list can be found again."""
        return self.without(*SEARCHES).changed(**changes).url(endpoint)

    def options(self, point: Point | None) -> ListOptions:
        """Any name that neither the page nor the API knows is refused."""
        asked = self.without(*OWN_NAMES)
        if point:
            asked = asked.changed(lat=point[0], lon=point[1])
        # These two stay set in the form while they have nothing to act on.
        if not self.one("open_at"):
            asked = asked.without("unknown_hours")
        if not self.one("explain"):
            asked = asked.without("per_group")
        options = parse_query(urlencode(asked.pairs), ListOptions)
        if options.n > MOST_PLACES:
            raise BadInput(f"The page shows at most {MOST_PLACES} places at a time.")
        return options


def _texts(value: Value) -> Sequence[str]:
    if value is None:
        return ()
    return [str(value)] if isinstance(value, str | int | float) else value
