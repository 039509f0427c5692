"""Keys, hosts and origins."""

import re

import pytest
from pydantic import SecretStr

from pers_graph.api.access import COOKIE, Access
from pers_graph.api.app import create_app
from pers_graph.api.routes import SECTIONS
from pers_graph.api.settings import HttpSettings, read_http_settings
from pers_graph.errors import BadInput
from pers_graph.settings import Settings

OPERATIONS = [operation for section in SECTIONS for operation in section.operations]
READ, WRITE = ({"Authorization": f"Bearer {key}"} for key in ("reads", "writes"))


def access(read=None, write=None, address="127.0.0.1", **http):
    settings = Settings(read_key=read and SecretStr(read), write_key=write and SecretStr(write))
    return Access(settings, HttpSettings(**http), address)


@pytest.fixture
def client(pers):
    return lambda **options: create_app(pers, access(**options), access_log=False).test_client()


def statuses(client, writes, headers=None):
    """No such id or body exists, so a request that is let through changes nothing."""
    return {
        client.open(re.sub(r"{\w+}", "nothing", each.path), method=each.method, headers=headers).status_code
        for each in OPERATIONS
        if each.writes == writes
    }


def test_writes_are_off_without_a_write_key(client):
    local = client()
    assert statuses(local, True) == statuses(local, True, {"Authorization": "Bearer "}) == {403}
    assert "PERS_WRITE_KEY" in local.post("/v1/reviews").json["message"]
    assert statuses(local, False) == {200, 400, 404}


def test_only_the_write_key_writes(client):
    keyed = client(read="reads", write="writes")
    assert statuses(keyed, True) == statuses(keyed, True, {"Authorization": "Bearer wrïtes"}) == {401}
    assert statuses(keyed, True, READ) == {403}
    assert statuses(keyed, True, WRITE) == {400, 404}


def test_a_read_key_guards_all_that_shows_data(client):
    keyed = client(read="reads", write="writes")
    assert statuses(keyed, False) == {401}
    assert statuses(keyed, False, READ) == statuses(keyed, False, WRITE) == {200, 400, 404}
    assert {keyed.get(path).status_code for path in ("/", "/place?place=p1", "/reviews?place=p1", "/metrics")} == {401}
    assert {keyed.get(path).status_code for path in ("/healthz", "/readyz", "/docs", "/openapi.json")} == {200}
    assert "build" not in keyed.get("/readyz").json and keyed.get("/readyz", headers=READ).json["build"]


def test_the_pages_cookie_reads_but_never_writes(client):
    keyed = client(read="reads", write="writes")
    assert keyed.post("/", data={"key": "wrong"}).status_code == 401
    reply = keyed.post("/place?place=p1", data={"key": "writes"})
    assert reply.location == "/place?place=p1" and "writes" not in reply.headers["Set-Cookie"]
    assert keyed.get("/v1/users/u1").status_code == 200
    assert statuses(keyed, True) == {401}


@pytest.mark.parametrize(
    ("opened_with", "read", "write", "status"),
    [
        ("writes", "reads", "changed", 401),
        ("writes", "reads", None, 401),
        ("writes", "changed", "writes", 401),
        ("reads", "changed", "writes", 401),
        ("reads", "reads", "changed", 200),
    ],
)
def test_changing_a_key_ends_what_it_opened(client, opened_with, read, write, status):
    before, after = client(read="reads", write="writes"), client(read=read, write=write)
    before.post("/", data={"key": opened_with})
    after.set_cookie(COOKIE, before.get_cookie(COOKIE).value)
    assert after.get("/v1/users/u1").status_code == status


@pytest.mark.parametrize(
    "opening",
    [
        {"address": "0.0.0.0"},
        {"address": "::"},
        {"address": ""},
        {"allowed_hosts": "pers.example"},
        {"allowed_hosts": "*"},
        {"cors_origins": "https://app.example"},
        {"cors_origins": "*"},
    ],
)
def test_opening_up_needs_a_read_key(opening):
    with pytest.raises(BadInput, match="Set PERS_READ_KEY"):
        access(write="writes", **opening)
    assert access(read="reads", **opening).reads_need_key


def test_the_command_refuses_before_it_starts_anything(make_home):
    with make_home() as home:
        done = home.pers("serve", check=False, PERS_ALLOWED_HOSTS="pers.example")
        assert done.returncode == 1 and "Set PERS_READ_KEY" in done.stderr and not home.server.running()


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"read": "same", "write": "same"}, "Change one"),
        ({"write": " "}, "printable ASCII"),
        ({"read": "reads", "cors_origins": "app.example"}, "takes origins"),
        ({"read": "reads", "allowed_hosts": "https://pers.example"}, "takes names"),
    ],
)
def test_settings_that_cannot_work_are_refused(options, cure):
    with pytest.raises(BadInput, match=cure):
        access(**options)


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("PERS_ALLOWED_HOSTS", "One.example, two.example")
    assert read_http_settings().allowed_hosts == ("one.example", "two.example")
    monkeypatch.setenv("PERS_ACCESS_LOG", "perhaps")
    with pytest.raises(BadInput, match="PERS_ACCESS_LOG"):
        read_http_settings()


def test_only_allowed_hosts_are_served(client):
    def status(client, host, path="/v1/aspects"):
        return client.get(path, headers=READ | {"Host": host}).status_code

    local, public = client(), client(read="reads", allowed_hosts="pers.example")
    assert {status(local, host) for host in ("localhost:8000", "127.0.0.1", "[::1]:80", "LOCALHOST")} == {200}
    assert {status(local, "localhost.example", path) for path in ("/v1/aspects", "/", "/metrics")} == {400}
    assert (status(public, "pers.example:443"), status(public, "other.example")) == (200, 400)
    assert status(public, "other.example", "/healthz") == 200


def test_a_proxy_that_hides_the_host_still_needs_a_key(client):
    reply = client().get("/v1/aspects", headers={"X-Forwarded-For": "192.0.2.1"})
    assert reply.status_code == 403 and "PERS_READ_KEY" in reply.json["message"]


def test_only_allowed_origins_may_read_replies(client):
    keyed = client(read="reads", cors_origins="https://app.example/")
    for origin, allowed in {
        "http://localhost:5173": True,
        "https://app.example": True,
        "http://localhost.example": False,
        "null": False,
    }.items():
        for reply in (
            keyed.open("/v1/aspects", method=verb, headers={"Origin": origin}) for verb in ("GET", "OPTIONS")
        ):
            assert reply.access_control_allow_origin == (origin if allowed else None)
        assert reply.status_code == 200 and ("Authorization" in (reply.access_control_allow_headers or ())) == allowed
