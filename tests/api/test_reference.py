"""/docs and openapi.json: each route has an example that is true, and each field a description."""

import html
import importlib.resources
import json
import os
import re
import subprocess
import sys

import msgspec
import pytest

from pers_graph import Pers
from pers_graph.api import examples, openapi
from pers_graph.api.access import Access
from pers_graph.api.app import create_app
from pers_graph.api.examples import ExampleReply
from pers_graph.api.routes import SECTIONS
from pers_graph.api.settings import HttpSettings
from pers_graph.localdb import install
from pers_graph.progress import Progress
from pers_graph.settings import Settings

RECORD = "Record the replies again: RECORD_EXAMPLES=1 pytest tests/api/test_reference.py -k examples_run"
MOST_OBJECTS, MOST_VALUES = 2, 6  # that a list in a recorded reply keeps

CLIENT_PROGRAM = """
import sys
import pers_client

address, key = sys.argv[1:]
with pers_client.ApiClient(pers_client.Configuration(address, access_token=key)) as client:
    lists, writes = pers_client.RecommendationsApi(client), pers_client.WritesApi(client)
    before = lists.recommend("u3", n=3, category=["Pizza", "Mexican"])
    review = pers_client.NewReview(
        user_id="u3", place_id=before.items[0].place_id, stars=5, text="The food was superb.", var_date="2024-05-01"
    )
    stored = writes.add_review(review)
    after = lists.recommend("u3", n=3, category=["Pizza", "Mexican"])
    writes.delete_review(stored.id)
print(before.to_json(), stored.to_json(), after.to_json(), sep="\\n")
"""


@pytest.fixture(scope="module")
def document():
    return openapi.document(reads_need_key=False)


@pytest.fixture(scope="module")
def entries(document):
    return {entry["operationId"]: entry for methods in document["paths"].values() for entry in methods.values()}


@pytest.fixture(scope="module")
def warm_service(service):
    """On a busy machine, Neo4j may plan its first list for longer than a request waits."""
    service.wait_until(lambda: service.answers("/v1/users/u1/recommendations?max_price=2"))
    return service


def shortened(value, most_objects=MOST_OBJECTS):
    """A list within a list keeps only one object."""
    if isinstance(value, dict):
        return {name: shortened(each, most_objects) for name, each in value.items()}
    if isinstance(value, list):
        kept = value[: most_objects if value and isinstance(value[0], dict) else MOST_VALUES]
        return [shortened(each, 1) for each in kept]
    return value


def send(command, key):
    """Runs an example's command as it is shown."""
    script = f"{command} --silent --write-out '\\n%{{http_code}} %{{content_type}}'"
    environment = {"PATH": os.environ["PATH"], "PERS_WRITE_KEY": key}
    body, _, last_line = subprocess.check_output(["bash", "-ec", script], env=environment, text=True).rpartition("\n")
    status, _, media_type = last_line.partition(" ")
    if media_type.startswith("text/plain"):
        counts = [line for line in body.splitlines() if line.startswith("pers_http_requests_total")]
        return ExampleReply(int(status), "\n".join(sorted(counts)[:MOST_OBJECTS]))
    return ExampleReply(int(status), shortened(json.loads(body)) if body else None)


def misfits(shown, real, where):
    """Where two replies differ in form. Values vary with the build, and so does which of them are null."""
    if isinstance(shown, list) and isinstance(real, list):
        if shown and not real and "." not in where.removesuffix(".items"):
            return [f"{where} is empty"]
        return [misfit for pair in zip(shown, real, strict=False) for misfit in misfits(*pair, f"{where}.0")]
    if isinstance(shown, dict) and isinstance(real, dict):
        return [misfit for key in shown.keys() & real for misfit in misfits(shown[key], real[key], f"{where}.{key}")]
    return [] if shown is None or real is None or type(shown) is type(real) else [f"{where} is now {real!r}"]


def test_the_document_has_every_route_but_the_pages(document):
    app = create_app(Pers(), Access(Settings(), HttpSettings()))
    served = {
        (re.sub(r"<id:(\w+)>", r"{\1}", rule.rule), method.lower())
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.endpoint not in ("static", "describe") and not rule.endpoint.startswith("page.")
    }
    assert served == {(path, method) for path, methods in document["paths"].items() for method in methods}


def test_each_type_field_and_parameter_is_described(document, entries):
    schemas = document["components"]["schemas"]
    lacking = [name for name, schema in schemas.items() if not schema.get("description")]
    lacking += [name for name, entry in entries.items() if not entry["summary"]]
    assert not lacking, f"Give each of these a docstring: {lacking}"
    parts = {f"{name}.{field}": each for name in schemas for field, each in schemas[name]["properties"].items()}
    parts |= {f"{name}({each['name']})": each for name in entries for each in entries[name].get("parameters", ())}
    lacking = [name for name, part in parts.items() if not part.get("description")]
    assert not lacking, f"Describe these in Annotated[T, Meta(description=...)], or in PATH_PARAMETERS: {lacking}"


def test_each_route_has_an_example_request(document, entries):
    requests = examples.read_requests()
    assert set(requests) == set(entries), f"{examples.REQUESTS.name} needs one request to each route."
    for path, methods in document["paths"].items():
        for entry in methods.values():
            assert re.fullmatch(re.sub(r"{\w+}", "[^/?]+", path) + r"(\?.*)?", requests[entry["operationId"]].url)


def test_each_example_reply_has_just_the_fields_of_its_type(entries):
    replies = examples.read_replies()
    assert set(replies) == set(entries), RECORD
    for operation in (operation for section in SECTIONS for operation in section.operations):
        shown = replies[operation.function.__name__].body
        written = msgspec.json.encode(msgspec.convert(shown, operation.result))
        assert json.loads(written) == shown, f"The reply of {operation.path} has other fields now. {RECORD}"


def test_the_examples_run_as_shown_and_get_such_replies(warm_service):
    service = warm_service
    page = service.send("GET", "/docs").text
    found = re.findall(r'<details class="route" id="(\w+)">.*?<pre class="request"[^>]*>(.*?)</pre>', page, re.DOTALL)
    commands = {name: html.unescape(command) for name, command in found}
    assert all(f"'{service.url}/" in command for command in commands.values())
    real = {name: send(commands[name], service.write_key) for name in examples.read_requests()}
    assert {name: reply.body for name, reply in real.items() if reply.status >= 300} == {}
    if os.environ.get("RECORD_EXAMPLES"):
        examples.REPLIES.write_bytes(msgspec.json.format(msgspec.json.encode(real)) + b"\n")
    shown = examples.read_replies()
    assert {name: shown[name].status for name in real} == {name: real[name].status for name in real}, RECORD
    assert [misfit for name in real for misfit in misfits(shown[name].body, real[name].body, name)] == [], RECORD


def test_with_a_read_key_the_examples_send_the_key_that_each_route_needs():
    paths = openapi.document(reads_need_key=True)["paths"]
    read, write = (paths["/v1/users/{user_id}"][method]["x-codeSamples"][0]["source"] for method in ("get", "put"))
    assert "$PERS_READ_KEY" in read and "$PERS_WRITE_KEY" in write
    assert "KEY" not in paths["/healthz"]["get"]["x-codeSamples"][0]["source"]


def test_a_generated_client_makes_a_list_and_a_write(warm_service, tmp_path):
    service = warm_service
    (tmp_path / "openapi.json").write_bytes(service.send("GET", "/openapi.json").content)
    generator = importlib.resources.files("openapi_generator_cli") / "openapi-generator.jar"
    java = install.java(Settings().cache, Progress())
    options = ("--input-spec", "openapi.json", "--generator-name", "python", "--package-name", "pers_client")
    done = subprocess.run([java, "-jar", generator, "generate", *options], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    expected = service.get("/v1/users/u3/recommendations", n=3, category=["Pizza", "Mexican"])["items"]

    program = [sys.executable, "-c", CLIENT_PROGRAM, service.url, service.write_key]
    printed = subprocess.check_output(program, cwd=tmp_path, env={}, text=True)
    before, stored, after = map(json.loads, printed.splitlines())

    def facts(items):
        return [(item["place_id"], item["reason"], item["quote"]) for item in items]

    assert len(expected) == 3 and facts(before["items"]) == facts(expected)
    assert stored["created"] and stored["aspects"]["food"] > 0
    assert expected[0]["place_id"] not in [item["place_id"] for item in after["items"]]
