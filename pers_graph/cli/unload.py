"""`pers unload`."""

from typing import Annotated

import typer


def unload(
    source: Annotated[str, typer.Argument(help="The name that the load's summary gave, such as yelp.")],
    with_attached: Annotated[
        bool, typer.Option("--with-attached", help="Also remove others' reviews and events at its places.")
    ] = False,
) -> None:
    """Remove a source's places, users, reviews, tips and events from the graph."""
    from pers_graph import Pers

    with Pers.open() as pers:
        removed = pers.unload(source, with_attached=with_attached)
    print(f"Removed {', '.join(f'{count:,} {kind}' for kind, count in removed.items())}.")
    typer.echo("Run `pers build`, so that the models forget them too.", err=True)
