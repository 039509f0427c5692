"""Turns any error into a status and a message that names the cure: as JSON for a program, or as a page."""

import logging
from http import HTTPStatus

from flask import Response, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from pers_graph.errors import BadInput, Conflict, NotFound, Unavailable

from .routing import json_response
from .shapes import LARGEST_BODY, Failure

STATUSES = {BadInput: 422, NotFound: 404, Conflict: 409, Unavailable: 503}
CURES = {
    404: "There is no such route. /docs lists them. In an id, write a slash as %2F.",
    405: "This route does not take that method. The Allow header lists those it does.",
    413: f"A body may have {LARGEST_BODY:,} bytes at most. Send it in parts.",
    500: "PERS failed. The service's log has the details.",
}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}
NO_SUCH_PAGE = "There is no page at this address."
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
log = logging.getLogger("pers")


def diagnose(error: Exception) -> Failure:
    if isinstance(error, HTTPException) and error.code:
        status, message = error.code, CURES.get(error.code) or str(error.description)
    else:
        status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), 500)
        message = CURES[500] if status == 500 else str(error)
    if status >= 500:
        log.error("%s", error, exc_info=error if status == 500 else None)
    return Failure(status, HTTPStatus(status).phrase, message)


def confine(page: Response) -> Response:
    """A page may load nothing from another host, and run no script that stands in its own text."""
    page.headers["Content-Security-Policy"] = POLICY
    return page


def failure_page(error: Exception) -> Response:
    failure = diagnose(error)
    if failure.message == CURES[404]:
        failure.message = NO_SUCH_PAGE
    page = make_response(render_template("failure.html", failure=failure), failure.status)
    return _with_headers(confine(page), error)


def failure_response(error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.code in (404, 405) and _is_for_a_person(error.code):
        return failure_page(error)
    failure = diagnose(error)
    return _with_headers(json_response(failure, failure.status), error)


def _is_for_a_person(status: int | None) -> bool:
    """A browser asks for HTML. Where a client takes either, an unknown address outside the API gets a page."""
    html, json = request.accept_mimetypes["text/html"], request.accept_mimetypes["application/json"]
    return html > json or (html == json and status == 404 and "/v1" not in request.path)


def _with_headers(response: Response, error: Exception) -> Response:
    response.headers.update(HEADERS.get(response.status_code, {}))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response
