"""`pers db`: the local Neo4j."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pers_graph.cli.output import Format, FormatOption, print_json, print_rows

if TYPE_CHECKING:
    from pers_graph import Pers
    from pers_graph.results import DatabaseStatus

app = typer.Typer(help="Start, stop, back up or restore the local Neo4j.", no_args_is_help=True)


def _pers() -> "Pers":
    from pers_graph import Pers

    return Pers(progress=True)


def _report(status: "DatabaseStatus", form: Format) -> None:
    import msgspec

    if form is Format.json:
        print_json(status)
    else:
        rows = ({"name": name, "value": value} for name, value in msgspec.to_builtins(status).items())
        print_rows(("name", "value"), rows, form)


@app.command()
def start(form: FormatOption = Format.table) -> None:
    """Start the local Neo4j, fetching it the first time."""
    _report(_pers().start_database(), form)


@app.command()
def stop(form: FormatOption = Format.table) -> None:
    """Stop the local Neo4j, and the demo town's."""
    _report(_pers().stop_database(), form)


@app.command()
def status(form: FormatOption = Format.table) -> None:
    """Say whether the local Neo4j runs, and where."""
    _report(_pers().database_status(), form)


@app.command()
def backup(file: Path) -> None:
    """Save the graph and its models to one file. The server stops for as long as that takes."""
    with _pers() as pers:
        pers.backup(file)
    print(f"Saved {file}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a graph that is not empty.")] = False,
) -> None:
    """Bring back the graph and models from a backup. What was erased since stays erased."""
    with _pers() as pers:
        pers.restore(file, replace=replace)
    print(f"Restored {file}")
