"""A gunicorn worker that nothing outside it can hold up.

An event loop does all the talking to clients, and hands a request to one of Flask's threads only when it has arrived
whole. Gunicorn's threaded worker does both in its threads, so four slow clients, or four requests that wait for a
frozen Neo4j, would stop it from answering anyone.
"""

import asyncio
import io
import itertools
import os
import re
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from urllib.parse import unquote
from weakref import WeakSet
from wsgiref.types import WSGIApplication, WSGIEnvironment

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers.gasgi import ASGIWorker
from werkzeug.exceptions import RequestTimeout

from pers_graph.errors import Unavailable
from pers_graph.graph.deadlines import REQUEST_WAIT_SECONDS, as_request

from .shapes import LARGEST_BODY

THREADS = 4
MOST_WAITING = 256  # requests in one worker; this leaves room for probes under the usual limit of 1,024 open files
BODY_SECONDS = 30
# A burst of kept-alive connections can all land on one worker. Closing one now and then lets an idler worker take it.
REPLIES_A_CLOSE = 50
HEARTBEAT_SECONDS = 0.25
PROBES = frozenset({"/healthz", "/metrics"})  # They ask Neo4j nothing, so they need not wait for a thread.
BUSY = "Too many requests are waiting. Try again. If this lasts, check that Neo4j answers, or add --workers."
REFUSAL = "pers.refusal"  # in the WSGI environment: the error to answer with

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


class Dispatcher:
    """Presents a WSGI application, whose replies are small enough to hold whole, as an ASGI application."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app, self._threads = app, ThreadPoolExecutor(THREADS)
        self._waiting, self._replies = 0, itertools.count(1)

    async def __call__(self, scope: Message, receive: Receive, send: Callable[[Message], Awaitable[None]]) -> None:
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return
        environ = _environ(scope)
        try:
            await _read_body(environ, receive)
        except TimeoutError:
            environ[REFUSAL] = RequestTimeout(f"The body did not arrive within {BODY_SECONDS} seconds. Send it again.")
        except ConnectionError:
            return
        reply = await self._dispatch(environ)
        if next(self._replies) % REPLIES_A_CLOSE == 0 or REFUSAL in environ:
            reply.headers.append((b"Connection", b"close"))
        await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers})
        await send({"type": "http.response.body", "body": reply.body})

    async def _dispatch(self, environ: WSGIEnvironment) -> Reply:
        arrived, is_probe = time.monotonic(), environ["PATH_INFO"] in PROBES
        if self._waiting >= MOST_WAITING and not is_probe:
            environ[REFUSAL] = Unavailable(BUSY)
        if is_probe or REFUSAL in environ:
            return self._answer(environ, arrived)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, self._answer, environ, arrived)
        finally:
            self._waiting -= 1

    def _answer(self, environ: WSGIEnvironment, arrived: float) -> Reply:
        started: list[Any] = []

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
            started[:] = status, headers

        if (waited := time.monotonic() - arrived) >= REQUEST_WAIT_SECONDS:
            environ[REFUSAL] = Unavailable(BUSY)
        with as_request(waited):
            parts = self._app(environ, start_response)
            try:
                body = b"".join(parts)
            finally:
                if hasattr(parts, "close"):
                    parts.close()
        status, headers = started
        return Reply(int(status[:3]), [(name.encode(), value.encode("latin-1")) for name, value in headers], body)


def _environ(scope: Message) -> WSGIEnvironment:
    target, prefix = scope["raw_path"].decode("latin-1"), os.environ.get("SCRIPT_NAME", "")
    path = re.sub("^https?://[^/]*", "", target)  # A proxy may send a whole URL.
    environ = {
        "REQUEST_METHOD": scope["method"],
        "RAW_URI": path,
        "SCRIPT_NAME": prefix,
        "PATH_INFO": unquote(path, "latin-1").removeprefix(prefix),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
        "wsgi.input_terminated": True,
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
        environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ


async def _read_body(environ: WSGIEnvironment, receive: Receive) -> None:
    """Of a body that is too large, read only enough for the application to refuse it."""
    length = int(environ.get("CONTENT_LENGTH", 0))
    if length > LARGEST_BODY + 1 or not (length or "HTTP_TRANSFER_ENCODING" in environ):
        return
    body, more = environ["wsgi.input"], True
    async with asyncio.timeout(BODY_SECONDS):
        while more and body.tell() <= LARGEST_BODY:
            message = await receive()
            if message["type"] == "http.disconnect":
                raise ConnectionError
            body.write(message["body"])
            more = message["more_body"]
    body.seek(0)


class Connection(ASGIProtocol):  # type: ignore[misc]
    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._arm_keepalive_timer()  # Gunicorn would wait for ever for the headers of a first request.

    def close_if_idle(self) -> None:
        if self._awaiting_request:
            self.transport.close()


class Worker(ASGIWorker):  # type: ignore[misc]
    async def _serve(self) -> None:
        """As gunicorn's own, but with the connections above, and on a stop it waits only for requests in progress."""
        connections: WeakSet[Connection] = WeakSet()

        def connect() -> Connection:
            connections.add(connection := Connection(self))
            return connection

        for listener in self.sockets:
            self.servers.append(await self.loop.create_server(connect, sock=listener.sock, backlog=self.cfg.backlog))
        while self.alive and self.ppid == os.getppid():
            self.notify()
            await asyncio.sleep(HEARTBEAT_SECONDS)
        for connection in list(connections):
            connection.close_if_idle()
        await self._shutdown()
