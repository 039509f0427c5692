"""How the local Neo4j and its Java are configured.

Neo4j garbles letters outside ASCII in its configuration, and its importer splits paths at commas. So every path that
it is given is relative to the server's folder.
"""

import shutil
from pathlib import Path

from pers_graph.graph.browser import post_connect_commands
from pers_graph.localdb.install import RUNTIME
from pers_graph.resources import memory_bytes
from pers_graph.settings import Settings

HOST = "127.0.0.1"
HEAP_PERCENT = 20
FIRST_HEAP_PERCENT = 8
PAGE_CACHE_PERCENT = 30
LOG_CONFIG = RUNTIME / "logs.xml"
# docker-compose.yml gives its Neo4j these too.
SHARED_OPTIONS = {
    "db.checkpoint.interval.time": "3m",  # A build logs 600 MB a minute, which only a checkpoint frees.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "dbms.security.procedures.unrestricted": "gds.*",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
}


def java_options(settings: Settings) -> list[str]:
    return [
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
        # Java reads a container's limit itself.
        f"-Xmx{settings.graph_heap}" if settings.graph_heap else f"-XX:MaxRAMPercentage={HEAP_PERCENT}",
        f"-XX:InitialRAMPercentage={FIRST_HEAP_PERCENT}",
        "-XX:+UseParallelGC",
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:-BytecodeVerificationRemote",  # Every jar is pinned by its checksum.
        "-Dfile.encoding=UTF-8",
    ]


def write_config(folder: Path, settings: Settings, bolt_port: int, http_port: int) -> None:
    # Neo4j looks for these names by default. Its releases differ on where a relative path to another would begin.
    for name in ("server-logs.xml", "user-logs.xml"):
        shutil.copyfile(LOG_CONFIG, folder / name)
    usual_page_cache = f"{memory_bytes() * PAGE_CACHE_PERCENT // 100 // 2**20}m"
    options = SHARED_OPTIONS | {
        "browser.post_connect_cmd": post_connect_commands(),
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        "server.memory.pagecache.size": settings.graph_page_cache or usual_page_cache,
        "db.shutdown_transaction_end_timeout": "1s",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    text = "".join(f"{name}={value}\n" for name, value in options.items())
    (folder / "neo4j.conf").write_text(f"# PERS writes this file at each start.\n{text}")
