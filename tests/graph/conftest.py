"""A relay between PERS and the test's own Neo4j, which can fail as a network does."""

import socket
import threading
from contextlib import suppress

import pytest

from pers_graph.graph.connection import Graph
from pers_graph.localdb.server import LocalServer

COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # the whole Bolt message


class Relay:
    def __init__(self, port):
        self.silent = False  # Nothing more gets through, and nothing is closed.
        self.loses_commit_reply = False  # The next COMMIT reaches Neo4j, and the connection breaks before its reply.
        self._port, self._sockets, self._doomed = port, [], None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._sockets.append(self._listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and source is not self._doomed:
                if self.loses_commit_reply and data.endswith(COMMIT):
                    self.loses_commit_reply, self._doomed = False, target
                if not self.silent:
                    target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def relay(graph):
    relay = Relay(graph.local.bolt_port)
    yield relay
    relay.close()


@pytest.fixture
def remote(graph):
    """Opens the scratch graph as a user's own server, as from another machine."""
    opened = []

    def open_graph(uri=graph.uri, username="neo4j", password=None, database="neo4j", **options):
        opened.append(Graph(uri, username, password or LocalServer(graph.local).password(), database, **options))
        return opened[-1]

    yield open_graph
    for each in opened:
        each.close()
