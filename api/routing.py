"""Turns typed functions into routes. A function's `query` or `body` annotation is the shape of its request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints
from urllib.parse import parse_qsl, unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Response, request
from msgspec import inspect
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.routing import BaseConverter

from pers_graph.client import Pers
from pers_graph.errors import BadInput
from pers_graph.results import EventsStored, Stored

from .access import Access
from .shapes import LARGEST_BODY

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound=msgspec.Struct)
CREATING = (Stored, EventsStored)  # the answers that come with 201 when something is new
SEE_DOCS = "/docs lists what each route takes."


def json_response(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, content_type="application/json")


@cache
def _repeatable(shape: type[msgspec.Struct]) -> frozenset[str]:
    def holds_many(kind: inspect.Type) -> bool:
        if isinstance(kind, inspect.Metadata):
            return holds_many(kind.type)
        if isinstance(kind, inspect.UnionType):
            return any(map(holds_many, kind.types))
        return isinstance(kind, inspect.CollectionType)

    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    return frozenset(field.encode_name for field in info.fields if holds_many(field.type))


def parse_query(query: str, shape: type[S]) -> S:
    """A list's name is repeated for each value. Any other name with a blank value counts as left out."""
    values: dict[str, Any] = {}
    repeatable = _repeatable(shape)
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name in repeatable:
            values.setdefault(name, []).append(value)
        elif name in values:
            raise BadInput(f"{name} takes one value. Give it once.")
        elif value:
            values[name] = value
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"In the query: {error}. {SEE_DOCS}") from None


def request_query(shape: type[S]) -> S:
    return parse_query(request.query_string.decode(errors="replace"), shape)


def request_body(shape: type[S]) -> S:
    data = request.get_data()
    if len(data) > LARGEST_BODY:  # A chunked body states no length, and is cut off one byte later.
        raise RequestEntityTooLarge
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise BadInput(f"In the body: {error}. {SEE_DOCS}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadRequest(f"Send the body as JSON in UTF-8. {error}.") from None


class IdConverter(BaseConverter):
    def to_python(self, value: str) -> str:
        return unquote(value)


def keep_escapes(app: WSGIApplication) -> WSGIApplication:
    """WSGI decodes the path before routing, which would split an id at its %2F. IdConverter decodes it after."""

    def routed(environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        if "%" in (target := environ.get("RAW_URI", "")):
            path = target.partition("?")[0] if target.startswith("/") else urlsplit(target).path
            environ["PATH_INFO"] = path.removeprefix(environ.get("SCRIPT_NAME", ""))
        return app(environ, start_response)

    return routed


@dataclass(frozen=True)
class Operation:
    method: str
    path: str  # as OpenAPI writes it: /v1/users/{user_id}
    function: Callable[..., Any]
    query: type[msgspec.Struct] | None
    body: type[msgspec.Struct] | None
    result: Any
    writes: bool

    @property
    def rule(self) -> str:
        return self.path.replace("{", "<id:").replace("}", ">")

    def view(self, pers: Pers, access: Access) -> Callable[..., Response]:
        check = access.check_write if self.writes else access.check_read

        def respond(**arguments: Any) -> Response:
            check(request.environ)
            if self.query:
                arguments["query"] = request_query(self.query)
            if self.body:
                arguments["body"] = request_body(self.body)
            result = self.function(pers, **arguments)
            if result is None:
                return Response(status=204)
            return json_response(result, 201 if isinstance(result, CREATING) and result.created else 200)

        return respond


class Routes:
    """A section of the API."""

    def __init__(self, name: str, writes: bool = False) -> None:
        self.name, self._writes = name, writes
        self.operations: list[Operation] = []

    def __call__(self, method: str, path: str) -> Callable[[F], F]:
        def register(function: F) -> F:
            hints = get_type_hints(function)
            shapes = hints.get("query"), hints.get("body")
            self.operations.append(Operation(method, f"/v1{path}", function, *shapes, hints["return"], self._writes))
            return function

        return register
