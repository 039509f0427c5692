"""`pers config`, and the option by which other commands take settings."""

from typing import Annotated

import typer

ConfigOption = Annotated[
    str | None,
    typer.Option("--config", metavar="FILE", help='A TOML file of the settings that differ, or "default".'),
]


def config(
    file: ConfigOption = None,
    built: Annotated[bool, typer.Option("--built", help="Print the served build's settings.")] = False,
) -> None:
    """Print every setting of a build, as commented TOML."""
    from pers_graph import Pers

    with Pers(progress=True) as pers:
        print(pers.config(file, built=built).to_toml(), end="")
