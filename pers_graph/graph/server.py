"""The local Neo4j: one for each home, on loopback, running until it is stopped."""

import os
import secrets
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
import psutil
from filelock import FileLock

from pers_graph.errors import BadInput, PersError, Unavailable
from pers_graph.graph import install
from pers_graph.progress import Progress
from pers_graph.settings import Settings

HOST = "127.0.0.1"
START_SECONDS = 600  # Recovery after a crash replays the log first.
STOP_SECONDS = 300
SHORTEST_PASSWORD = 8
PAGE_CACHE_SHARE = 0.3
JAVA_OPTIONS = (
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-XX:MaxRAMPercentage=20",
    "-XX:+UseParallelGC",
    "-XX:InitialRAMPercentage=8",
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),  # Every jar is pinned by its checksum.
    "-Dfile.encoding=UTF-8",
)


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
        self.root = settings.home / "neo4j"
        self.password_file = settings.home / "password"
        self.log = self.root / "logs" / "neo4j.log"
        self._state = self.root / "running.json"
        self._home_option = f"--home-dir={self.root}"
        # Held while the server starts or stops. Hold it yourself to keep others from starting a stopped server.
        self.lock = FileLock(settings.home / "server.lock", is_singleton=True)

    def running(self) -> Running | None:
        try:
            state = msgspec.json.decode(self._state.read_bytes(), type=Running)
            # After a reboot the id may belong to another process.
            return state if self._home_option in psutil.Process(state.pid).cmdline() else None
        except (FileNotFoundError, msgspec.DecodeError, psutil.Error):
            return None

    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").rstrip("\n")

    def start(self) -> Running:
        """Start the server unless it runs already, and wait until it answers."""
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.lock:
            state = self.running() or self._launch()
            if not _listens(state.http_port):
                with self.progress.stage("Starting Neo4j"):
                    self._wait(state)
            return state

    def stop(self) -> bool:
        """Stop the server cleanly. False if it was not running."""
        if not self.running():
            return False
        with self.lock:
            if state := self.running():
                psutil.Process(state.pid).terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while self.running() or _listens(state.bolt_port) or _listens(state.http_port):
                    if time.monotonic() > deadline:
                        raise Unavailable(f"Neo4j (process {state.pid}) is still shutting down. See {self.log}.")
                    time.sleep(0.05)
            self._state.unlink(missing_ok=True)
        return True

    def admin(self, *arguments: str) -> str:
        """Run neo4j-admin and return what it printed."""
        words = (word.replace("\\", "\\\\").replace('"', '\\"') for word in ("org.neo4j.cli.AdminTool", *arguments))
        # Java reads the arguments from a private file, which keeps a password out of the process list.
        with NamedTemporaryFile("w", dir=self.root, encoding="utf-8") as file:
            file.writelines(f'"{word}"\n' for word in words)
            file.flush()
            done = subprocess.run(
                [*self._java(), "-cp", f"{self.root}/lib/*", f"@{file.name}"],
                env=self._environment(),
                cwd=self.root,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
        if done.returncode:
            raise PersError(f"neo4j-admin {' '.join(arguments[:2])} failed:\n{done.stdout[-2000:]}")
        return done.stdout

    def _java(self) -> list[str]:
        return [str(install.java(self.settings.cache, self.progress)), *JAVA_OPTIONS]

    def _environment(self) -> dict[str, str]:
        return os.environ | {"NEO4J_HOME": str(self.root), "NEO4J_CONF": str(self.root / "conf")}

    def _launch(self) -> Running:
        bolt_port, http_port = self.settings.bolt_port or 7687, self.settings.http_port or 7474
        _require_free(bolt_port, "PERS_BOLT_PORT")
        _require_free(http_port, "PERS_HTTP_PORT")
        for folder in (self.root, self.root / "conf", self.log.parent):
            folder.mkdir(mode=0o700, exist_ok=True)
        install.link_jars(self.root, self.settings.cache, self.progress)
        self._configure(bolt_port, http_port)
        if not self.password_file.exists():
            self._set_first_password()
        command = [
            *self._java(),
            *("-cp", f"{self.root}/lib/*{os.pathsep}{self.root}/plugins/*", install.RELEASE.main_class),
            *(self._home_option, f"--config-dir={self.root / 'conf'}"),
        ]
        if self.log.exists():
            self.log.replace(self.log.with_suffix(".log.1"))
        with self.log.open("wb") as log:
            # Its own session: Ctrl-C on the command that started it must not stop it.
            output = [(os.POSIX_SPAWN_DUP2, log.fileno(), stream) for stream in (1, 2)]
            no_input = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
            pid = os.posix_spawn(
                command[0], command, self._environment(), file_actions=[no_input, *output], setsid=True
            )
        state = Running(pid, bolt_port, http_port)
        self._state.write_bytes(msgspec.json.encode(state))
        return state

    def _wait(self, state: Running) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(state.http_port):  # HTTP opens last.
            time.sleep(0.1)
            if not self.running() or time.monotonic() > deadline:
                lines = [line for line in self.log.read_text(errors="replace").splitlines() if line[:1] != "\t"]
                raise Unavailable(f"Neo4j did not start. The end of {self.log}:\n" + "\n".join(lines[-8:]))

    def _configure(self, bolt_port: int, http_port: int) -> None:
        options: dict[str, str | int | Path] = {
            "server.default_listen_address": HOST,
            "server.default_advertised_address": HOST,
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f":{bolt_port}",
            "server.bolt.advertised_address": f":{bolt_port}",
            "server.http.enabled": "true",
            "server.http.listen_address": f":{http_port}",
            "server.http.advertised_address": f":{http_port}",
            "server.logs.config": install.RUNTIME / "logs.xml",
            "server.logs.user.config": install.RUNTIME / "logs.xml",
            "server.memory.pagecache.size": f"{int(psutil.virtual_memory().total * PAGE_CACHE_SHARE) >> 20}m",
            "db.shutdown_transaction_end_timeout": "1s",
            "internal.dbms.bolt.netty_server_shutdown_quiet_period": 0,
            "db.checkpoint.interval.time": "3m",  # A build logs 600 MB a minute, which only a checkpoint frees.
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "keep_none",
            "dbms.security.procedures.unrestricted": "gds.*",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
        }
        text = "".join(f"{name}={value}\n" for name, value in options.items())
        (self.root / "conf" / "neo4j.conf").write_text(f"# PERS writes this file at each start.\n{text}")

    def _set_first_password(self) -> None:
        given = self.settings.neo4j_password
        password = given.get_secret_value() if given else secrets.token_hex(16)
        if len(password) < SHORTEST_PASSWORD:
            raise BadInput(f"NEO4J_PASSWORD needs at least {SHORTEST_PASSWORD} characters. Lengthen it, or unset it.")
        self.admin("dbms", "set-initial-password", "--", password)
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(f"{password}\n", encoding="utf-8")
