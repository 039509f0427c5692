"""The pages: a list at /, a place at /place and the API's reference at /docs. All their state is in the URL."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from msgspec import Struct
from msgspec.structs import asdict
from werkzeug.exceptions import Unauthorized
from werkzeug.wrappers import Response as AnyResponse

from pers_graph.client import Pers
from pers_graph.errors import NotFound
from pers_graph.results import Found, Group, Item, Place, Recommendations

from .access import COOKIE, Access
from .drawing import draw_graph, draw_map
from .failures import HEADERS, diagnose
from .routing import request_query

USERS_OFFERED, PLACES_OFFERED, SIMILAR_SHOWN, BACKDROP = 6, 10, 6, 400
FEATURED, COLOURS = 2, 8
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


class View(Struct):
    """Whose list is shown, and how. A user's, unless `new`."""

    user: str | None = None
    new: bool = False
    likes: tuple[str, ...] = ()
    cares: tuple[str, ...] = ()
    explain: Literal["core", "rank", "dense"] = "core"
    find: str = ""
    place: str = ""

    def link(self, endpoint: str, **changes: Any) -> str:
        state = asdict(self) | {"find": None, "place": None} | changes
        return url_for(endpoint, **{name: value for name, value in state.items() if value})


def _shelves(answer: Recommendations) -> Iterator[tuple[Group, list[Item], list[Item]]]:
    """Each group, its places to show in full, and the rest.

    Groups overlap, so each features places not yet seen, and first those for which it is the best reason.
    """
    items, seen = {item.place_id: item for item in answer.items}, set[str]()
    for group in answer.groups:
        members = [items[place] for place in group.place_ids]
        own = sorted((item for item in members if item.aspect in group.aspects), key=lambda item: item.rank)
        turns = [*own, *(item for item in members if item not in own)]
        featured = sorted(turns, key=lambda item: item.place_id in seen)[:FEATURED]
        seen.update(item.place_id for item in featured)
        yield group, [item for item in members if item in featured], [item for item in members if item not in featured]


def _render(pers: Pers, template: str, view: View, **context: Any) -> str:
    aspects = pers.aspects()
    colours = {aspect.name: f"c{index % COLOURS}" for index, aspect in enumerate(aspects)}
    return render_template(template, view=view, aspects=aspects, colours=colours, **context)


@lru_cache(maxsize=32)
def _backdrop(pers: Pers, _build: str, city: str | None) -> list[Found]:
    """Kept for a build, since finding a large city's busiest places takes longer than all the rest of the page."""
    return pers.search(city=city, n=BACKDROP)


def _list_page(pers: Pers, view: View) -> str:
    users = [] if view.new else pers.users(view.find.strip(), USERS_OFFERED)
    user = pers.user(view.user) if view.user and not view.new else next(iter(users), None)
    view.user, view.new = (user.user_id, False) if user else (None, view.new or not view.find)
    offered: list[Place] = []
    if user:
        answer = pers.recommend(user.user_id, explain=view.explain)
    else:
        answer = pers.recommend_new(view.likes, view.cares, explain=view.explain)
        found = pers.search(view.find.strip() or None, n=PLACES_OFFERED)
        offered = [*map(pers.place, view.likes), *(place for place in found if place.place_id not in view.likes)]
    details = {item.place_id: pers.place(item.place_id) for item in answer.items}
    backdrop = _backdrop(pers, answer.build, answer.items[0].city) if answer.items else []
    drawings = {"map": draw_map(answer.items, backdrop), "graph": draw_graph(answer, details)}
    return _render(
        pers,
        "list.html",
        view,
        user=user,
        users=users,
        offered=offered,
        answer=answer,
        details=details,
        shelves=_shelves(answer),
        **drawings,
    )


def _place_page(pers: Pers, view: View) -> str:
    place, verdict = pers.place(view.place), None
    if view.user:
        with suppress(NotFound):  # The place is still worth showing once the user is gone.
            verdict = pers.explain(view.user, view.place)
    similar = pers.similar(view.place, n=SIMILAR_SHOWN).items
    return _render(pers, "place.html", view, place=place, verdict=verdict, similar=similar)


def create_pages(pers: Pers, access: Access, document: dict[str, Any]) -> Blueprint:
    pages = Blueprint("page", __name__)

    @pages.get("/")
    def home() -> str:
        access.check_read(request.environ)
        return _list_page(pers, request_query(View))

    @pages.get("/place")
    def place() -> str:
        access.check_read(request.environ)
        return _place_page(pers, request_query(View))

    @pages.get("/docs")
    def docs() -> str:
        access.check_host(request.environ)
        return render_template("docs.html", document=document)

    @pages.post("/")
    @pages.post("/place")
    def unlock() -> AnyResponse:
        """The key form posts to the page that was asked for, which is then shown."""
        access.check_host(request.environ)
        if (granted := access.pass_for(request.form.get("key", "").strip())) is None:
            raise Unauthorized
        response = redirect(request.script_root + request.full_path.rstrip("?"), 303)
        response.set_cookie(COOKIE, granted, httponly=True, samesite="Lax", secure=request.is_secure)
        return response

    @pages.errorhandler(Exception)
    def failed(error: Exception) -> Response:
        failure = diagnose(error)
        page = render_template("failure.html", failure=failure)
        return make_response(page, failure.status, HEADERS.get(failure.status, {}))

    @pages.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY
        return response

    return pages
