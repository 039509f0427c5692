"""The Flask application."""

import re
import time
from contextlib import suppress

from flask import Flask, Request, Response, request
from prometheus_client import CONTENT_TYPE_LATEST
from werkzeug.exceptions import HTTPException

from pers_graph.client import Pers
from pers_graph.errors import Unavailable

from . import monitoring, openapi
from .access import Access
from .failures import failure_response
from .page import create_pages
from .routes import SECTIONS
from .routing import IdConverter, json_response, keep_escapes
from .shapes import LARGEST_BODY, Health
from .worker import REFUSAL

PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "600",
}
# Lists are personal and change with each write, and a deleted quote must not live on in a cache.
EVERY_REPLY = (("Cache-Control", "no-store"), ("X-Content-Type-Options", "nosniff"))


class TimedRequest(Request):
    def __init__(self, environ: dict[str, object]) -> None:
        self.began = time.perf_counter()
        super().__init__(environ)


def warm(pers: Pers) -> str:
    return pers.warm(writes=pers.settings.write_key is not None)


def create_app(pers: Pers, access: Access, access_log: bool = True) -> Flask:
    app = Flask(__name__)
    app.request_class = TimedRequest
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY + 1
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.url_map.converters["id"] = IdConverter
    app.url_map.merge_slashes = False
    app.wsgi_app = keep_escapes(app.wsgi_app)  # type: ignore[method-assign, assignment]
    app.register_error_handler(Exception, failure_response)
    for operation in (operation for section in SECTIONS for operation in section.operations):
        view = operation.view(pers, access)
        app.add_url_rule(operation.rule, operation.function.__name__, view, methods=[operation.method])
    document = openapi.document(access.reads_need_key)
    app.register_blueprint(create_pages(pers, access, document))
    _add_probes(app, pers, access)

    @app.get("/openapi.json")
    def describe() -> Response:
        access.check_host(request.environ)
        return json_response(document)

    routes = {rule.rule: re.sub(r"<\w+:(\w+)>", r"{\1}", rule.rule) for rule in app.url_map.iter_rules()}

    @app.before_request
    def refuse_if_told() -> None:
        if refusal := request.environ.get(REFUSAL):
            raise refusal

    @app.after_request
    def finish(response: Response) -> Response:
        asked: TimedRequest = request._get_current_object()  # type: ignore[attr-defined]
        for header in EVERY_REPLY:
            response.headers.add(*header)
        if (origin := asked.environ.get("HTTP_ORIGIN")) and access.allows_origin(origin):
            response.headers.update(PREFLIGHT if asked.method == "OPTIONS" else {}, Vary="Origin")
            response.access_control_allow_origin = origin
        route = routes[asked.url_rule.rule] if asked.url_rule else "unknown"
        monitoring.record(asked.method, route, response.status_code, time.perf_counter() - asked.began, access_log)
        return response

    return app


def _add_probes(app: Flask, pers: Pers, access: Access) -> None:
    """An orchestrator calls /healthz and /readyz by any address and with no key."""
    freshness = monitoring.FreshnessGauges(pers)

    @app.get("/healthz")
    def alive() -> Response:
        return json_response(Health("ok"))

    @app.get("/readyz")
    def ready() -> Response:
        trusted = False
        with suppress(HTTPException):
            access.check_read(request.environ)
            trusted = True
        try:
            build = warm(pers)
        except Unavailable:
            if trusted:
                raise
            raise Unavailable("Not ready. Ask again with the read key to see why.") from None
        return json_response(Health("ready", build if trusted else None))

    @app.get("/metrics")
    def metrics() -> Response:
        access.check_read(request.environ)
        return Response(monitoring.metrics_text(freshness), content_type=CONTENT_TYPE_LATEST)
