"""`pers query`."""

import json
from typing import Annotated, Any

import typer

from pers_graph.cli.filters import repeated
from pers_graph.cli.output import Format, FormatOption, print_rows
from pers_graph.errors import BadInput


def parse_parameter(setting: str) -> tuple[str, Any]:
    """NAME=TEXT is always text, since an id may look like a number. NAME:=JSON gives any other type."""
    name, equals, value = setting.partition("=")
    if not (equals and name.removesuffix(":")):
        raise BadInput(f"--param takes NAME=TEXT or NAME:=JSON, such as user=u1 or n:=5, not {setting!r}.")
    if not name.endswith(":"):
        return name, value
    try:
        return name.removesuffix(":"), json.loads(value)
    except ValueError:
        raise BadInput(f"In --param {setting!r}, what follows := is not JSON. For text, use a plain =.") from None


def query(
    cypher: Annotated[str | None, typer.Argument(help="One Cypher statement.")] = None,
    saved: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run one of the queries for Neo4j Browser, such as core_groups.")
    ] = None,
    settings: Annotated[
        list[str] | None, repeated("--param", "NAME=TEXT", "Set the parameter $NAME. NAME:=JSON gives other types.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Run Cypher on the graph."""
    from pers_graph import Pers

    if (cypher is None) == (saved is None):
        raise BadInput("Give either a Cypher statement or --saved NAME.")
    parameters = dict(map(parse_parameter, settings or ()))
    with Pers(progress=True) as pers:
        rows = pers.query(cypher or "", **parameters) if saved is None else pers.saved_query(saved, **parameters)
    if rows or form is Format.json:
        print_rows(list(rows[0]) if rows else [], rows, form)
