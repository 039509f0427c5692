"""`pers serve`."""

from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs PERS_READ_KEY.")] = (
        "127.0.0.1"
    ),
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes. By default one a core, up to 8.")] = None,
) -> None:
    """Serve the HTTP API and the page."""
    from pers_graph.settings import read_settings

    from . import server

    server.serve(read_settings(), host, port, workers)
