"""`pers unload`."""

from typing import Annotated

import typer


def unload(source: Annotated[str, typer.Argument(help="The name that the load's summary gave, such as yelp.")]) -> None:
    """Remove a source's places, users, reviews and tips from the graph."""
    from pers_graph import loading
    from pers_graph.graph.connection import connect
    from pers_graph.progress import Progress
    from pers_graph.settings import read_settings

    progress = Progress(shown=True)
    with connect(read_settings(), progress) as graph:
        removed = loading.unload(graph, source, progress=progress)
    print(f"Removed {', '.join(f'{count:,} {kind}' for kind, count in removed.items())}.")
    progress.note("Run `pers build`, so that the models forget them too.")
