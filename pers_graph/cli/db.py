"""`pers db`: the local Neo4j."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pers_graph.cli.output import Format, FormatOption, print_json, print_rows
from pers_graph.errors import BadInput

if TYPE_CHECKING:
    from pers_graph.graph.server import LocalServer

app = typer.Typer(help="Start, stop, back up or restore the local Neo4j.", no_args_is_help=True)


def _server(holding_the_graph: bool = False) -> "LocalServer":
    from pers_graph.graph.server import LocalServer
    from pers_graph.progress import Progress
    from pers_graph.settings import read_settings

    settings = read_settings()
    if holding_the_graph and settings.neo4j_uri:
        raise BadInput("NEO4J_URI names your own server, which PERS does not manage. Unset it to use the local one.")
    return LocalServer(settings, Progress(shown=True))


def _report(server: "LocalServer", form: Format) -> None:
    state = server.running()
    facts: dict[str, object] = {"running": state is not None, "home": str(server.settings.home)}
    if state:
        facts |= {"pid": state.pid, "uri": state.uri, "browser": state.browser, "username": "neo4j"}
        facts |= {"password_file": str(server.password_file), "log": str(server.log)}
    if form is Format.json:
        print_json(facts)
    else:
        print_rows(("name", "value"), ({"name": name, "value": value} for name, value in facts.items()), form)


@app.command()
def start(form: FormatOption = Format.table) -> None:
    """Start the local Neo4j, fetching it the first time."""
    server = _server()
    server.start()
    _report(server, form)


@app.command()
def stop(form: FormatOption = Format.table) -> None:
    """Stop the local Neo4j, and the demo town's."""
    from pers_graph.graph.server import LocalServer

    server = _server()
    server.stop()
    LocalServer(server.settings.model_copy(update={"home": server.settings.demo_home})).stop()
    _report(server, form)


@app.command()
def status(form: FormatOption = Format.table) -> None:
    """Say whether the local Neo4j runs, and where."""
    _report(_server(), form)


@app.command()
def backup(file: Path) -> None:
    """Save the graph and its models to one file. The server stops for as long as that takes."""
    from pers_graph.graph.backup import back_up
    from pers_graph.graph.reach import reach

    server = _server(holding_the_graph=True)
    with reach(server.settings, server.progress) as graph:
        back_up(graph, server, file)
    print(f"Saved {file}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a graph that is not empty.")] = False,
) -> None:
    """Bring back the graph and models from a backup."""
    from pers_graph.graph import backup
    from pers_graph.graph.reach import reach

    server = _server(holding_the_graph=True)
    with reach(server.settings, server.progress) as graph:
        backup.restore(graph, server, file, replace)
    print(f"Restored {file}")
