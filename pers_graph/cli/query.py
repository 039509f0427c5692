"""`pers query`."""

from typing import Annotated

import typer

from pers_graph.cli.output import Format, FormatOption, print_rows


def query(
    cypher: Annotated[str, typer.Argument(help="One Cypher statement.")],
    form: FormatOption = Format.table,
) -> None:
    """Run Cypher on the graph."""
    from pers_graph import Pers

    with Pers(progress=True) as pers:
        rows = pers.query(cypher)
    if rows or form is Format.json:
        print_rows(list(rows[0]) if rows else [], rows, form)
