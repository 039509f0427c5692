"""`pers load`."""

from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(help="Load places and reviews into the graph.", no_args_is_help=True)

REJECTED_STATUS = 3

Paths = Annotated[list[Path], typer.Argument(help="Folders, files or archives, in any order.", metavar="PATH...")]
Source = Annotated[str | None, typer.Option(help="The name to store them under. Loading it again updates it.")]
Prefix = Annotated[str, typer.Option(help="Put this before each id, to keep it apart from another source's.")]
Attach = Annotated[bool, typer.Option("--attach", help="Ids of another source's places and users mean those.")]
Rejects = Annotated[Path | None, typer.Option(help="A new file for rejected rows, instead of one in PERS_HOME.")]
DateOrder = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read a date such as 03/04/2020.")]
Filter = Annotated[list[str] | None, typer.Option(help="Load only the places that match. Repeat it for several.")]


def _load(kind: str, paths: list[Path], **options: Any) -> None:
    from pers_graph.cli.output import printable
    from pers_graph.graph.connection import connect
    from pers_graph.loading import load_path
    from pers_graph.progress import Progress
    from pers_graph.settings import read_settings

    from .files import existing

    existing(paths)  # Before a server is fetched and started for nothing.
    progress = Progress(shown=True)
    with connect(read_settings(), progress) as graph:
        summary = load_path(graph, kind, paths, progress=progress, **options)
    print(printable(str(summary)))
    if summary.rejected:
        raise typer.Exit(REJECTED_STATUS)


@app.command()
def yelp(
    paths: Paths,
    city: Filter = None,
    state: Filter = None,
    category: Filter = None,
    date_order: DateOrder = None,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load a Yelp dump of any year, or Kaggle's CSV files of it."""
    filters = {"city": city or (), "state": state or (), "category": category or ()}
    _load("yelp", paths, date_order=date_order, source=source, prefix=prefix, attach=attach, rejects=rejects, **filters)
