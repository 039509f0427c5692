"""`pers demo`: load, build, show a list and serve, in one command."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pers_graph.settings import Settings


def _town_settings(settings: "Settings") -> "Settings":
    """A home and a server of its own, on ports that the user's server does not need."""
    from pers_graph.localdb.server import free_port

    own = {"home": settings.demo_home, "bolt_port": free_port(), "http_port": free_port()}
    return settings.model_copy(update=own | {"neo4j_uri": None, "neo4j_password": None})


def _town_environment(settings: "Settings") -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("NEO4J_")}
    ports = {"PERS_BOLT_PORT": str(settings.bolt_port), "PERS_HTTP_PORT": str(settings.http_port)}
    return inherited | ports | {"PERS_HOME": str(settings.home)}


def demo(
    path: Annotated[
        Path | None, typer.Argument(exists=True, help="A dump to load instead of the made-up town.")
    ] = None,
    kind: Annotated[str, typer.Option(help="The dump's kind, as for `pers load`.")] = "yelp",
    serve: Annotated[bool, typer.Option(help="Serve the page and the API at the end.")] = True,
    port: int = 8000,
) -> None:
    """Load a made-up town or a dump, build, show a recommendation, and serve."""
    from tempfile import TemporaryDirectory

    from pers_graph import Pers
    from pers_graph.cli.build import describe
    from pers_graph.cli.lists import print_lists
    from pers_graph.cli.output import Format
    from pers_graph.localdb.server import LocalServer
    from pers_graph.progress import Progress
    from pers_graph.settings import read_settings

    from .town import write_events, write_town

    progress, settings = Progress(shown=True), read_settings()
    if path is None:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings = _town_settings(settings)
    with Pers(settings, progress=True) as pers, TemporaryDirectory() as scratch:
        if path is None:
            dump, events = Path(scratch, "town"), Path(scratch, "events.csv")
            write_town(dump)
            write_events(events)
            progress.note(str(pers.load("yelp", dump)))
            progress.note(str(pers.load("events", events)))
        else:
            progress.note(str(pers.load(kind, path)))
        progress.note(describe(pers.build()))
        users = pers.users(n=1)
        print_lists([pers.recommend(users[0].user_id, n=5) if users else pers.recommend_new(n=5)], Format.table)
        server = LocalServer(settings) if pers.graph.local else None
        if server and (running := server.running()):
            progress.note(f"\nNeo4j Browser: {running.browser} (user neo4j, password in {server.password_file})")
    if path is None:
        progress.note(f"To use other commands on the town, set PERS_HOME={settings.home}")
    progress.note("Neo4j runs until `pers db stop`." if server else "")
    if serve:
        sys.stdout.flush()
        # A fresh process: gunicorn forks, which the threads of a build would not survive.
        command = [sys.executable, "-m", "pers_graph", "serve", "--port", str(port)]
        os.execve(sys.executable, command, _town_environment(settings) if path is None else os.environ)
