"""What the form above a list offers, and what its three searches find."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from pers_graph.client import Pers
from pers_graph.geo import Point
from pers_graph.results import Found, Place, UserDetail

from .cards import Card
from .view import DROP, SET, View
from .wording import attribute_words, filter_words, offers

USERS_OFFERED, LIKES_OFFERED, PLACES_FOUND, ATTRIBUTES_OFFERED, WISHES_OFFERED = 6, 6, 8, 14, 3


@dataclass(frozen=True)
class Chip:
    """A filter that is on, with the name and value of the button that takes it off."""

    words: str
    button: str
    value: str


@dataclass(frozen=True)
class Form:
    users: list[UserDetail]
    liked: list[Place]
    likeable: list[Found]
    found: list[Found]
    among: list[tuple[str, str]]  # the change that ranks the places found
    attributes: list[str]
    wishes: list[str]
    chips: list[Chip]


def with_reviewer(pers: Pers, view: View) -> View:
    """A search that can mean only one reviewer chooses them."""
    if not (text := view.one("find").strip()):
        return view
    users = pers.users(text, USERS_OFFERED)
    meant = [user for user in users if user.user_id == text or len(users) == 1]
    return view.changed(user=meant[0].user_id, find=None) if meant else view


def make_form(pers: Pers, view: View, cards: Sequence[Card], point: Point | None) -> Form:
    lat, lon = point or (None, None)
    name, liked_name = view.one("name").strip(), view.one("find_liked").strip()
    highlights = [card.item.highlight.text for card in cards if card.item.highlight]
    found = pers.search(name, lat=lat, lon=lon, closed=True, n=PLACES_FOUND) if name else []
    return Form(
        users=pers.users(view.one("find").strip(), USERS_OFFERED),
        liked=[pers.place(place) for place in view.many("likes")],
        likeable=pers.search(liked_name or None, n=LIKES_OFFERED),
        found=found,
        among=[("name", ""), *(("among", place.place_id) for place in found)],
        attributes=_attributes(view, cards),
        wishes=[]
        if view.one("want")
        else sorted(set(highlights), key=lambda text: (-len(text), text))[:WISHES_OFFERED],
        chips=_chips(view),
    )


def _attributes(view: View, cards: Sequence[Card]) -> list[str]:
    """Those that are ticked, and those that best tell the listed places apart."""
    counts = Counter(label for card in cards for label in offers(card.detail))
    telling = [label for label, count in counts.most_common() if count < len(cards)][:ATTRIBUTES_OFFERED]
    return sorted({*view.many("attribute"), *telling}, key=attribute_words)


def _chips(view: View) -> list[Chip]:
    chips = [Chip(words, DROP, urlencode([pair])) for pair in view.pairs if (words := filter_words(*pair))]
    for name, pattern in (("among", "Among {} chosen"), ("exclude", "{} hidden")):
        if places := view.many(name):
            chips.append(Chip(pattern.format(len(places)), SET, f"{name}="))
    return chips
