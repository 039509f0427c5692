"""`pers aspects`, `pers clusters` and `pers export`: what a build found."""

from contextlib import closing

import typer

from pers_graph.cli.output import Format, FormatOption, print_rows

TERMS_SHOWN = 12
export = typer.Typer(help="Write what a build found as CSV.", no_args_is_help=True)


def aspects(form: FormatOption = Format.table) -> None:
    """List each aspect with its share of all mentions and its top terms."""
    from msgspec.structs import asdict

    from pers_graph import Pers

    with Pers.open() as pers:
        rows = [asdict(aspect) for aspect in pers.aspects()]
    if form is not Format.json:
        rows = [row | {"terms": ", ".join(row["terms"][:TERMS_SHOWN])} for row in rows]
    print_rows(("name", "share", "citable", "terms"), rows, form)


def clusters(form: FormatOption = Format.table) -> None:
    """List the clusters of users and places that share aspects."""
    from msgspec.structs import asdict

    from pers_graph import Pers

    with Pers.open() as pers:
        print_rows(("cluster_id", "users", "places"), map(asdict, pers.clusters()), form)


@export.command()
def place_aspects(form: FormatOption = Format.csv) -> None:
    """Each place's score, counts, reason and quote for each aspect."""
    from pers_graph import Pers
    from pers_graph.recommend.lookups import PLACE_ASPECT_COLUMNS

    # Closed before the connection is, also when the reader of a pipe stops early.
    with Pers.open() as pers, closing(pers.place_aspects()) as rows:
        print_rows(PLACE_ASPECT_COLUMNS, rows, form)
