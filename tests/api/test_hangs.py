"""Neither a frozen Neo4j nor a stalled client keeps the service from answering."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.parse import urlsplit

import psutil
import pytest
from flask import Flask, request

from pers_graph.api import worker

LIST = b"GET /v1/users/u1/recommendations HTTP/1.1\r\nHost: localhost\r\n\r\n"
HALVES = {
    b"": LIST,
    LIST[:-9]: LIST[-9:],
    b'POST /v1/classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 13\r\n\r\n{"texts"': b": []}",
    b'POST /v1/classify HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nd\r\n{"texts"': (
        b": []}\r\n0\r\n\r\n"
    ),
}


@pytest.fixture(scope="module")
def service(start_service):
    with start_service(workers=1) as service:
        yield service


def send(service, data):
    connection = socket.create_connection(("127.0.0.1", urlsplit(service.url).port), timeout=60)
    connection.sendall(data)
    return connection


def read_reply(connection):
    with HTTPResponse(connection) as reply:
        reply.begin()
        reply.read()
        return reply


@pytest.mark.slow
def test_half_sent_requests_hold_up_nobody_and_may_be_finished(service):
    with ExitStack() as stack:
        stalled = [
            (stack.enter_context(send(service, first)), rest)
            for first, rest in HALVES.items()
            for _ in range(2 * worker.THREADS)
        ]
        assert service.get("/healthz") == {"status": "ok"} and service.places("u1")
        for connection, rest in stalled:
            connection.sendall(rest)
            assert read_reply(connection).status == 200


@pytest.mark.slow
def test_with_neo4j_frozen_every_request_gets_503_in_ten_seconds_and_healthz_answers(own_town, service):
    neo4j, before = psutil.Process(own_town.server.running().pid), service.places("u1")
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        neo4j.suspend()
        stack.callback(neo4j.resume)
        # The first crowd finds open connections to Neo4j, and the second must make new ones.
        for size in (worker.MOST_WAITING + 50, 20):
            write = pool.submit(service.write, "PATCH", "/v1/places/p1", open=True)
            crowd = [(stack.enter_context(send(service, LIST)), time.monotonic()) for _ in range(size)]
            answered = pool.submit(list, ((read_reply(each), time.monotonic() - sent) for each, sent in crowd))
            while not answered.done():
                probe = service.send("GET", "/healthz")
                assert probe.ok and probe.elapsed.total_seconds() < 3
                time.sleep(0.2)
            for reply, seconds in answered.result():
                assert reply.status == 503 and reply.headers["Retry-After"] and seconds < 10
            assert write.result().status_code == 503 and write.result().elapsed.total_seconds() < 10
    service.wait_until(lambda: service.answers("/readyz"))
    assert service.places("u1") == before


@pytest.mark.slow
def test_a_kept_alive_connection_is_closed_now_and_then_so_that_workers_share_the_load(service):
    with send(service, b"") as connection:
        for _ in range(worker.REPLIES_A_CLOSE):
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            if read_reply(connection).will_close:
                return
    pytest.fail("The connection stayed with its worker.")


def test_a_body_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(worker, "BODY_SECONDS", 0.01)
    app, sent = Flask(__name__), []
    app.before_request(lambda: request.environ[worker.REFUSAL].get_response())
    scope = {
        "type": "http",
        "method": "POST",
        "raw_path": b"/v1/classify",
        "query_string": b"",
        "server": ("127.0.0.1", 80),
        "http_version": "1.1",
        "scheme": "http",
        "headers": [(b"content-length", b"10")],
    }

    async def record(message):
        sent.append(message)

    asyncio.run(worker.Dispatcher(app)(scope, asyncio.Event().wait, record))
    assert sent[0]["status"] == 408 and (b"Connection", b"close") in sent[0]["headers"]
