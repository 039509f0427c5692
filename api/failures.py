"""Turns any error into a status and a message that names the cure."""

import logging
from http import HTTPStatus

from flask import Response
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


def failure_response(error: Exception) -> Response:
    failure = diagnose(error)
    response = json_response(failure, failure.status)
    response.headers.update(HEADERS.get(failure.status, {}))
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response
