"""The OpenAPI document, made from the routes' own annotations and docstrings, and from their examples."""

import inspect
import re
from importlib.metadata import version
from types import NoneType
from typing import Any

import msgspec

from .examples import ExampleReply, ExampleRequest, read_replies, read_requests
from .routes import SECTIONS
from .routing import CREATING, Operation
from .shapes import LARGEST_BODY, Failure, Health

Json = dict[str, Any]
JSON = "application/json"
FAILURES = {
    400: "The body is not JSON, or the host is not allowed.",
    401: "The key is missing or wrong.",
    403: "The read key cannot write, writes are off, or a proxied read has no key.",
    404: "An id names nothing in the graph.",
    408: "The body did not arrive in time.",
    409: "The id is taken by something else.",
    413: f"The body has more than {LARGEST_BODY:,} bytes.",
    422: "A value is not what the route takes.",
    503: "Neo4j is away, or nothing is built yet. Try again.",
}
PATH_PARAMETERS = {
    "user_id": "A user's id, as `GET /v1/users` gives it.",
    "place_id": "A place's id, as `GET /v1/places` gives it.",
    "review_id": "A review's id, as a quote gives it.",
    "cluster_id": "A cluster's id, as `GET /v1/clusters` gives it.",
}
PROBES = "Monitoring"
KEY: list[Json] = [{"key": []}]
# With the empty choice, a client made from a service that has no read key can still send one to a service that has.
KEY_OR_NONE: list[Json] = [{}, *KEY]


def document(reads_need_key: bool) -> Json:
    operations = [(section.name, operation) for section in SECTIONS for operation in section.operations]
    kinds = {kind for _, each in operations for kind in (each.body, each.result) if kind} | {Failure, Health}
    ordered = sorted(kinds, key=str)
    references, schemas = msgspec.json.schema_components(ordered, ref_template="#/components/schemas/{name}")
    for schema in schemas.values():
        schema["properties"] = {name: _described(field) for name, field in schema["properties"].items()}
    schema_of = dict(zip(ordered, references, strict=True))
    read_security = KEY if reads_need_key else KEY_OR_NONE
    paths: Json = {}
    for section, operation in operations:
        entry = _entry(section, operation, schema_of, KEY if operation.writes else read_security)
        paths.setdefault(operation.path, {})[operation.method.lower()] = entry
    paths |= _probes(schema_of, read_security)
    _add_examples(paths, {operation.function.__name__ for _, operation in operations if operation.writes})
    key = {"type": "http", "scheme": "bearer", "description": "PERS_READ_KEY or PERS_WRITE_KEY."}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "PERS",
            "version": version("pers-graph"),
            "description": "Recommends places from reviews, each with a reason and a quote that proves it. "
            "Writes are off until the service is started with PERS_WRITE_KEY set.",
        },
        "tags": [{"name": name} for name in (*(section.name for section in SECTIONS), PROBES)],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": key}},
    }


def _described(field: Json) -> Json:
    """msgspec leaves the description of `T | None` on T, where generators of clients do not look for it."""
    described = [choice for choice in field.get("anyOf", ()) if "description" in choice]
    return {"description": described[0].pop("description")} | field if described else field


def _entry(section: str, operation: Operation, schema_of: dict[Any, Json], security: list[Any]) -> Json:
    summary, _, description = (inspect.getdoc(operation.function) or "").partition("\n\n")
    entry: Json = {
        "operationId": operation.function.__name__,
        "tags": [section],
        "summary": summary,
        "description": description,
        "security": security,
        "parameters": _parameters(operation),
        "responses": _responses(operation, schema_of),
    }
    if operation.body:
        entry["requestBody"] = {"required": True, "content": {JSON: {"schema": schema_of[operation.body]}}}
    return entry


def _parameters(operation: Operation) -> list[Json]:
    an_id = {"type": "string", "minLength": 1}
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "description": PATH_PARAMETERS.get(name, ""), "schema": an_id}
        for name in re.findall(r"{(\w+)}", operation.path)
    ]
    if operation.query:
        fields = msgspec.json.schema(operation.query)["$defs"][operation.query.__name__]["properties"]
        for name, field in fields.items():
            description = _described(field).get("description", "")
            schema = field.get("anyOf", [field])[0]  # A query has no null: the name is left out.
            parameters.append({"name": name, "in": "query", "description": description, "schema": schema})
    return parameters


def _response(description: str, schema: Json, media_type: str = JSON) -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}


def _failures(schema_of: dict[Any, Json], *statuses: int) -> Json:
    return {str(status): _response(FAILURES[status], schema_of[Failure]) for status in statuses}


def _responses(operation: Operation, schema_of: dict[Any, Json]) -> Json:
    if operation.result is NoneType:
        responses: Json = {"204": {"description": "Done."}}
    elif operation.result in CREATING:
        outcomes = {"200": "It was there already.", "201": "It is stored."}
        responses = {status: _response(text, schema_of[operation.result]) for status, text in outcomes.items()}
    else:
        responses = {"200": _response("The answer.", schema_of[operation.result])}
    has_body = operation.body is not None
    applies = {408: has_body, 409: operation.result in CREATING, 413: has_body}
    return responses | _failures(schema_of, *(status for status in FAILURES if applies.get(status, True)))


def _probes(schema_of: dict[Any, Json], read_security: list[Any]) -> Json:
    """The routes outside /v1, which orchestrators and Prometheus call."""

    def probe(name: str, summary: str, security: list[Any], answer: Json, *failures: int) -> Json:
        responses = {"200": answer} | _failures(schema_of, *failures)
        entry = {"operationId": name, "tags": [PROBES], "summary": summary, "security": security}
        return {"get": entry | {"responses": responses}}

    health = schema_of[Health]
    counts = _response("In the text format of Prometheus.", {"type": "string"}, "text/plain")
    return {
        "/healthz": probe("alive", "Whether the service runs.", [], _response("It runs.", health)),
        "/readyz": probe("ready", "Whether it can make lists.", KEY_OR_NONE, _response("It can.", health), 503),
        "/metrics": probe("metrics", "Counts and times of requests.", read_security, counts, 400, 401, 403),
    }


def _add_examples(paths: Json, writes: set[str]) -> None:
    requests, replies = read_requests(), read_replies()
    for methods in paths.values():
        for method, entry in methods.items():
            name = entry["operationId"]
            if name in requests:
                key_variable = "PERS_WRITE_KEY" if name in writes else "PERS_READ_KEY"
                _add_request(entry, method, requests[name], key_variable if entry["security"] == KEY else None)
            if name in replies:
                _add_reply(entry, replies[name])


def _add_request(entry: Json, method: str, request: ExampleRequest, key_variable: str | None) -> None:
    entry["x-codeSamples"] = [{"lang": "Shell", "source": request.as_curl(method.upper(), key_variable)}]
    if request.body is not None:
        entry["requestBody"]["content"][JSON]["example"] = request.body


def _add_reply(entry: Json, reply: ExampleReply) -> None:
    for content in entry["responses"][str(reply.status)].get("content", {}).values():
        content["example"] = reply.body
