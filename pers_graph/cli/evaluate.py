"""`pers evaluate`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pers_graph.cli.config import ConfigOption
from pers_graph.errors import BadInput


class Protocol(StrEnum):
    time = "time"
    replay = "replay"
    paper = "paper"


class Format(StrEnum):
    table = "table"
    json = "json"


def evaluate(
    protocol: Annotated[
        Protocol, typer.Option(help="Hold out the last half year, replay the last weeks one by one, or use five folds.")
    ] = Protocol.time,
    form: Annotated[Format, typer.Option("--format")] = Format.table,
    html: Annotated[Path | None, typer.Option(dir_okay=False, help="Also write a report with plots.")] = None,
    scorer: Annotated[
        list[str] | None, typer.Option(help="Also compare this scorer: a registered name, or module:Class. Repeatable.")
    ] = None,
    tune: Annotated[bool, typer.Option("--tune", help="Search for the rivals' best settings first.")] = False,
    config: ConfigOption = None,
    seed: Annotated[int | None, typer.Option(help="For training and sampling. The build's unless given.")] = None,
) -> None:
    """Measure the lists against popularity, EASE and DAP, and the explanations against later reviews."""
    from pers_graph import Pers
    from pers_graph.evaluation.rendering import as_html, as_json, as_text

    if html:
        _check_writable(html)
    with Pers.open() as pers:
        report = pers.evaluate(protocol.value, config=config, scorers=scorer or (), tune=tune, seed=seed)
    print(as_json(report) if form is Format.json else as_text(report))
    if html:
        with _writing(html):
            html.write_text(as_html(report), encoding="utf-8")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "Name a file in a folder that exists, that you may write to and that has room."
        raise BadInput(f"Cannot write {path}: {error.strerror}. {cure}") from None


def _check_writable(path: Path) -> None:
    """Only trying tells for sure. An earlier report stays as it is, and no empty file is left."""
    with _writing(path):
        is_new = not os.path.lexists(path)
        path.open("a").close()
        if is_new:
            path.unlink()
