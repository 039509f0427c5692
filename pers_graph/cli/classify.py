"""`pers classify`: the aspects of each line of text."""

import sys
from typing import Annotated

import typer

_LINES_A_BATCH = 200_000


def classify(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="UTF-8 text, a sentence or a whole review on each line; - is standard input."),
    ] = "-",  # type: ignore[assignment]
) -> None:
    """Print each line's aspects as JSON, each with a polarity from -1 (complaint) to 1 (praise)."""
    from pers_graph import Pers
    from pers_graph.text.lines import classify_lines

    with Pers.open() as pers:
        model = pers.models.served(pers.graph).text_model
    # Read as bytes, so that only a newline ends a line.
    for answers in classify_lines(model, file, batch=1 if file.isatty() else _LINES_A_BATCH):
        sys.stdout.write(answers)
        sys.stdout.flush()
