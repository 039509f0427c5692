"""The page of a place, and that of its reviews."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from msgspec.structs import asdict

from pers_graph.client import Pers
from pers_graph.errors import BadInput, NotFound, unknown
from pers_graph.recommend.place_reviews import ReviewOptions
from pers_graph.results import PlaceDetail, Review

from ..routing import parse_query
from .cards import category_sizes, make_cards
from .drawing import draw_trends
from .maps import map_of
from .origin import point_of
from .view import View
from .wording import score_parts, telling_categories

SIMILAR_SHOWN, REVIEWS_SHOWN = 4, 10
# The page's names for the options of `place_reviews`. The API's own are taken by the list, whose state is kept.
REVIEW_OPTIONS = {"review": "review_id", "about": "aspect", "thing": "highlight", "side": "side", "skip": "offset"}
PLACE_NAMES = ("place", *REVIEW_OPTIONS)


def place_page(pers: Pers, view: View) -> dict[str, Any]:
    place, user, verdict = _place(pers, view), None, None
    if view.one("user"):
        with suppress(NotFound):  # The place is still worth showing once the user is gone.
            user, verdict = pers.user(view.one("user")), pers.explain(view.one("user"), place.place_id)
    similar, sizes = pers.similar(place.place_id, n=SIMILAR_SHOWN).items, category_sizes(pers)
    point = point_of(place)
    return {
        "place": place,
        "categories": telling_categories(place, sizes),
        "user": user,
        "verdict": verdict,
        "score_parts": score_parts(verdict.contributions) if verdict else [],
        "trends": draw_trends(place.aspects),
        "similar": make_cards(pers, similar, sizes),
        "map": point and map_of(pers, similar, point),
    }


def reviews_page(pers: Pers, view: View) -> dict[str, Any]:
    place = _place(pers, view)
    asked = [(REVIEW_OPTIONS[name], value) for name, value in view.only(*REVIEW_OPTIONS).pairs]
    options = parse_query(urlencode([*asked, ("n", REVIEWS_SHOWN)]), ReviewOptions)
    found = pers.place_reviews(place.place_id, **asdict(options))
    if options.review_id and not found.total:
        raise unknown("review of this place", options.review_id)
    reviews = [(review, _marked(review, options.highlight)) for review in found.reviews]
    return {"place": place, "options": options, "total": found.total, "reviews": reviews}


def _place(pers: Pers, view: View) -> PlaceDetail:
    if not view.one("place"):
        raise BadInput("This address names no place. Find one by its name.")
    return pers.place(view.one("place"))


def _marked(review: Review, thing: str | None) -> list[str]:
    """Its text in pieces, of which every second one names the thing."""
    text, pattern = review.text or "", r"\s+".join(map(re.escape, (thing or "").split()))
    return re.split(f"({pattern})", text, flags=re.IGNORECASE) if pattern else [text]
