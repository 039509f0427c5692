"""The local Neo4j: one for each home, on loopback, running until it is stopped."""

import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import msgspec
import psutil
from filelock import FileLock
from pydantic import SecretStr

from pers_graph.errors import BadInput, PersError, Unavailable
from pers_graph.graph.lease import job_lock
from pers_graph.localdb import install, java
from pers_graph.localdb.server_config import HOST, write_config
from pers_graph.localdb.store import SERVER_FOLDER, Store
from pers_graph.progress import Progress
from pers_graph.results import DatabaseStatus
from pers_graph.settings import Settings

USERNAME = "neo4j"
BOLT_PORT, HTTP_PORT = 7687, 7474
START_SECONDS = 600  # Recovery after a crash replays the log first.
STOP_SECONDS = 300
SHORTEST_PASSWORD = 8


class DidNotStart(Unavailable):
    """Neo4j was run, but never came to answer."""


@dataclass(frozen=True)
class Running:
    pid: int
    bolt_port: int
    http_port: int

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/?dbms={self.uri}"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def _require_free(port: int, setting: str) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise Unavailable(
            f"Port {port} is taken. Stop what listens there, or set {setting} to a free port. "
            "If that is your own Neo4j, set NEO4J_URI and NEO4J_PASSWORD to use it."
        ) from error


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class LocalServer:
    def __init__(self, settings: Settings, progress: Progress | None = None) -> None:
        self.settings = settings
        self.progress = progress or Progress()
        self.root = settings.home / SERVER_FOLDER
        self.store = Store(settings)
        self.programs = java.Programs(self.root, settings, self.progress)
        self.password_file = settings.home / "password"
        self.log = self.root / "logs" / "neo4j.log"
        self._state = self.root / "running.json"
        self._ports = settings.bolt_port or BOLT_PORT, settings.http_port or HTTP_PORT
        # Held while the server starts or stops. Hold it yourself to keep others from starting a stopped server.
        self.lock = FileLock(settings.home / "server.lock", is_singleton=True)

    def running(self) -> Running | None:
        try:
            state = msgspec.json.decode(self._state.read_bytes(), type=Running)
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return state if java.is_running(state.pid, self.programs.server_mark) else None

    def status(self) -> DatabaseStatus:
        home, state = str(self.settings.home), self.running()
        if state is None:
            return DatabaseStatus(False, home)
        return DatabaseStatus(
            True, home, state.pid, state.uri, state.browser, USERNAME, str(self.password_file), str(self.log)
        )

    def password(self) -> str:
        """Empty if there is none yet, or if its file is lost."""
        return self.password_file.read_text(encoding="utf-8").rstrip("\n") if self.password_file.exists() else ""

    def start(self) -> Running:
        """Start the server unless it runs already, and wait until it answers."""
        self.make_home()
        with self.lock:
            if self.running() and not self.password():
                with job_lock(self.settings):  # A new password takes a restart, which would end a job.
                    self.stop()
            state = self.running() or self._launch()
            if not _listens(state.http_port):
                with self.progress.stage("Starting Neo4j"):
                    self._wait(state)
            return state

    def stop(self) -> None:
        """Stop the server, by force if it hangs, and whatever a killed job left running."""
        if not self.root.exists():
            return
        with self.lock:
            if state := self.running():
                process = psutil.Process(state.pid)
                process.resume()  # One that is suspended would not notice.
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while self.running() or _listens(state.bolt_port) or _listens(state.http_port):
                    if time.monotonic() > deadline:
                        self.kill()
                        break
                    time.sleep(java.POLL_SECONDS)
            self._state.unlink(missing_ok=True)
            self._clear_remains()

    def kill(self) -> None:
        """End the server at once. No commit is lost, since Neo4j replays its log at the next start."""
        java.kill(self.programs.server_mark)
        java.kill(self.programs.admin_mark)

    def make_home(self) -> None:
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)

    def prepare(self) -> None:
        """Make a stopped server's folder ready for its programs. Hold `lock`."""
        self._clear_remains()
        self.store.finish_swap()
        for folder in (self.root, self.root / "conf", self.log.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        install.link_jars(self.root, self.settings.cache, self.progress)
        write_config(self.root / "conf", self.settings, *self._ports)
        if not self.password():
            self._set_password()

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Keep the server stopped, and start it at the end. After a failure, only if it was running."""
        with self.lock:
            was_running = self.running()
            self.stop()
            try:
                yield
            except BaseException:
                if was_running:
                    with suppress(PersError, OSError):  # The first failure is the one to tell of.
                        self.start()
                raise
            self.start()

    @contextmanager
    def staging(self, keep_logins: bool) -> Iterator["LocalServer"]:
        """A server with no graph, this one's password and other ports, whose store can then be swapped in.

        This one must be stopped, with `lock` held.
        """
        try:
            self.prepare()
            own = {"bolt_port": free_port(), "http_port": free_port(), "neo4j_password": SecretStr(self.password())}
            staged = self._staged(own)
            staged.make_home()
            if keep_logins:
                self.store.copy_logins_to(staged.store)
                staged._write_password(self.password())
            staged.prepare()
            yield staged
        finally:
            self._clear_remains()

    def _staged(self, changes: dict[str, object]) -> "LocalServer":
        return LocalServer(self.settings.model_copy(update=changes | {"home": self.store.staging.resolve()}))

    def _clear_remains(self) -> None:
        java.kill(self.programs.admin_mark)
        if self.store.staging.exists():
            self._staged({}).kill()
            self.store.remove_staged()

    def _launch(self) -> Running:
        bolt_port, http_port = self._ports
        _require_free(bolt_port, "PERS_BOLT_PORT")
        _require_free(http_port, "PERS_HTTP_PORT")
        self.prepare()
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".log.1"))
        state = Running(self.programs.spawn_server(self.log), bolt_port, http_port)
        self._state.write_bytes(msgspec.json.encode(state))
        return state

    def _wait(self, state: Running) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(state.http_port):  # HTTP opens last.
            time.sleep(java.POLL_SECONDS)
            if not self.running() or time.monotonic() > deadline:
                raise DidNotStart(
                    f"Neo4j did not start. The end of {self.log}:\n{java.last_words(self.log.read_bytes())}"
                )

    def _set_password(self) -> None:
        given = self.settings.neo4j_password
        password = given.get_secret_value() if given else secrets.token_hex(16)
        if len(password) < SHORTEST_PASSWORD:
            raise BadInput(f"NEO4J_PASSWORD needs at least {SHORTEST_PASSWORD} characters. Lengthen it, or unset it.")
        if self.store.exists():
            self.progress.note(
                f"{self.password_file} is lost, so Neo4j's logins are reset and a new password is put there. "
                "Restart `pers serve` if it runs."
            )
        self.store.remove_logins()
        self.programs.admin("dbms", "set-initial-password", "--", password)
        self._write_password(password)

    def _write_password(self, password: str) -> None:
        self.password_file.unlink(missing_ok=True)
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(f"{password}\n", encoding="utf-8")
