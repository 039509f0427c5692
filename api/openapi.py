"""The OpenAPI document, made from the routes' own annotations and docstrings."""

import inspect
import re
from importlib.metadata import version
from types import NoneType
from typing import Any

import msgspec

from .routes import SECTIONS
from .routing import CREATING, Operation
from .shapes import LARGEST_BODY, Failure

Json = dict[str, Any]
FAILURES = {
    400: "The body is not JSON, or the host is not allowed.",
    401: "The key is missing or wrong.",
    403: "The read key cannot write, writes are off, or a proxied read has no key.",
    404: "An id names nothing in the graph.",
    409: "The id is taken by something else.",
    413: f"The body has more than {LARGEST_BODY:,} bytes.",
    422: "A value is not what the route takes.",
    503: "Neo4j is away, or nothing is built yet. Try again.",
}


def document(reads_need_key: bool) -> Json:
    operations = [(section.name, operation) for section in SECTIONS for operation in section.operations]
    kinds = {kind for _, each in operations for kind in (each.body, each.result) if kind} | {Failure}
    ordered = sorted(kinds, key=str)
    references, schemas = msgspec.json.schema_components(ordered, ref_template="#/components/schemas/{name}")
    content = {kind: {"application/json": {"schema": each}} for kind, each in zip(ordered, references, strict=True)}
    paths: Json = {}
    for section, operation in operations:
        summary, _, description = (inspect.getdoc(operation.function) or "").partition("\n\n")
        entry = paths.setdefault(operation.path, {})[operation.method.lower()] = {
            "operationId": operation.function.__name__,
            "tags": [section],
            "summary": summary,
            "description": description,
            "security": [{"key": []}] if operation.writes or reads_need_key else [],
            "parameters": _parameters(operation),
            "responses": _responses(operation, content),
        }
        if operation.body:
            entry["requestBody"] = {"required": True, "content": content[operation.body]}
    key = {"type": "http", "scheme": "bearer", "description": "PERS_READ_KEY or PERS_WRITE_KEY."}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "PERS",
            "version": version("pers-graph"),
            "description": "Recommends places from reviews, each with a reason and a quote that proves it.",
        },
        "tags": [{"name": section.name} for section in SECTIONS],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"key": key}},
    }


def _parameters(operation: Operation) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in re.findall(r"{(\w+)}", operation.path)
    ]
    if operation.query:
        fields = msgspec.json.schema(operation.query)["$defs"][operation.query.__name__]["properties"]
        for name, field in fields.items():
            schema = field.get("anyOf", [field])[0]  # A query has no null: the name is left out.
            parameters.append({"name": name, "in": "query", "description": schema["description"], "schema": schema})
    return parameters


def _responses(operation: Operation, content: dict[Any, Json]) -> Json:
    if operation.result is NoneType:
        responses: Json = {"204": {"description": "Done."}}
    elif operation.result in CREATING:
        outcomes = {"200": "It was there already.", "201": "It is stored."}
        responses = {
            status: {"description": text, "content": content[operation.result]} for status, text in outcomes.items()
        }
    else:
        responses = {"200": {"description": "The answer.", "content": content[operation.result]}}
    applies = {409: operation.result in CREATING, 413: operation.body is not None}
    return responses | {
        str(status): {"description": text, "content": content[Failure]}
        for status, text in FAILURES.items()
        if applies.get(status, True)
    }
