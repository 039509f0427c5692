"""`pers query`."""

from typing import Annotated

import typer

from pers_graph.cli.output import Format, FormatOption, print_rows


def query(
    cypher: Annotated[str, typer.Argument(help="One Cypher statement.")],
    form: FormatOption = Format.table,
) -> None:
    """Run Cypher on the graph."""
    from pers_graph.graph.connection import reach
    from pers_graph.progress import Progress
    from pers_graph.settings import read_settings

    with reach(read_settings(), Progress(shown=True)) as graph:
        rows = graph.query(cypher)
    if rows or form is Format.json:
        print_rows(list(rows[0]) if rows else [], rows, form)
