"""`pers quotes`."""

from typing import Annotated

import typer

app = typer.Typer(help="Choose which reviews may be quoted.", no_args_is_help=True)
ReviewId = Annotated[str, typer.Argument(help="The review's id, as `pers explain` or a list in CSV gives it.")]


@app.command()
def block(review: ReviewId) -> None:
    """Stop quoting a review, without deleting it. The block outlasts builds and loads."""
    from pers_graph import Pers

    with Pers.open() as pers:
        pers.block_quote(review)
    print("The review is no longer quoted. It still counts toward its place's claims.")


@app.command()
def unblock(review: ReviewId) -> None:
    """Let a review be quoted again."""
    from pers_graph import Pers

    with Pers.open() as pers:
        pers.unblock_quote(review)
    print("The review may be quoted again from the next build.")
