"""The routes: a list at /, a place at /place, its reviews at /reviews, and the API's reference at /docs."""

from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from werkzeug.exceptions import Unauthorized
from werkzeug.wrappers import Response as AnyResponse

from pers_graph.client import Pers

from ..access import COOKIE, Access
from ..examples import indented, sent_to
from ..failures import confine, failure_page
from . import wording
from .form import with_reviewer
from .lists import list_page
from .origin import with_position
from .places import PLACE_NAMES, place_page, reviews_page
from .view import View

COLOURS = 8  # as in the stylesheet


def _query() -> list[tuple[str, str]]:
    return parse_qsl(request.query_string.decode(errors="replace"), keep_blank_values=True)


def _render(pers: Pers, template: str, view: View, context: dict[str, Any]) -> str:
    aspects = pers.aspects()
    colours = {aspect.name: f"c{index % COLOURS}" for index, aspect in enumerate(aspects)}
    return render_template(template, view=view, aspects=aspects, colours=colours, wording=wording, **context)


def create_pages(pers: Pers, access: Access, document: dict[str, Any]) -> Blueprint:
    pages = Blueprint("page", __name__)
    pages.register_error_handler(Exception, failure_page)
    pages.after_request(confine)

    @pages.get("/")
    def home() -> AnyResponse:
        access.check_read(request.environ)
        view = with_reviewer(pers, with_position(pers, View.submitted(_query())))
        if view.pairs != _query():  # The form sends every field. An address worth sharing has only those that are set.
            return redirect(view.url("page.home"), HTTPStatus.SEE_OTHER)
        context, refused = list_page(pers, view)
        status = HTTPStatus.UNPROCESSABLE_ENTITY if refused else HTTPStatus.OK
        return make_response(_render(pers, "list.html", view, context), status)

    @pages.get("/place")
    def place() -> str:
        access.check_read(request.environ)
        view = View(_query())
        return _render(pers, "place.html", view.without(*PLACE_NAMES), place_page(pers, view))

    @pages.get("/reviews")
    def reviews() -> str:
        access.check_read(request.environ)
        view = View(_query())
        return _render(pers, "reviews.html", view.without(*PLACE_NAMES), reviews_page(pers, view))

    @pages.get("/docs")
    def docs() -> str:
        access.check_host(request.environ)
        return render_template("docs.html", document=document, sent_to=sent_to, indented=indented)

    @pages.post("/")
    @pages.post("/place")
    @pages.post("/reviews")
    def sign_in() -> AnyResponse:
        """The key form posts to the page that was asked for, which is then shown."""
        access.check_host(request.environ)
        if (granted := access.pass_for(request.form.get("key", "").strip())) is None:
            raise Unauthorized
        response = redirect(request.script_root + request.full_path.rstrip("?"), HTTPStatus.SEE_OTHER)
        response.set_cookie(COOKIE, granted, httponly=True, samesite="Lax", secure=request.is_secure)
        return response

    @pages.post("/sign-out")
    def sign_out() -> AnyResponse:
        access.check_host(request.environ)
        response = redirect(url_for("page.home"), HTTPStatus.SEE_OTHER)
        if COOKIE in request.cookies:  # Another site's form does not send it, and so cannot sign anyone out.
            response.delete_cookie(COOKIE, httponly=True, samesite="Lax", secure=request.is_secure)
        return response

    @pages.app_context_processor
    def signed_in() -> dict[str, bool]:
        return {"signed_in": access.has_pass(request.environ)}

    return pages
