"""`pers classify`: the aspects of each line of text."""

import sys
from itertools import islice
from typing import Annotated

import typer

_LINES_A_BATCH = 100_000


def classify(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="UTF-8 text, a sentence a line; - is standard input."),
    ] = "-",  # type: ignore[assignment]
) -> None:
    """Print each line's aspects as JSON, each with a polarity from -1 (complaint) to 1 (praise)."""
    from pers_graph import Pers
    from pers_graph.text.lines import json_lines

    with Pers.open() as pers:
        reader = pers.models.served(pers.graph).reader
    names = [aspect.name for aspect in reader.aspects]
    batch = 1 if file.isatty() else _LINES_A_BATCH
    # Read as bytes, so that only a newline ends a line.
    while lines := [line.decode(errors="replace") for line in islice(file, batch)]:
        sys.stdout.write(json_lines(reader.classify(lines), names))
        sys.stdout.flush()
