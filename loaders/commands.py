"""`pers load`."""

import re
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
Mapped = Annotated[list[str] | None, typer.Option(metavar="FIELD=COLUMN", help="Say where a field is. Repeatable.")]
Filter = Annotated[list[str] | None, typer.Option(help="Load only the places that match. Repeat it for several.")]


def _load(kind: str, paths: list[Path], **options: Any) -> None:
    from pers_graph import Pers
    from pers_graph.terminal import printable

    from .files import existing

    existing(paths)  # Before a server is fetched and started for nothing.
    with Pers(progress=True) as pers:
        summary = pers.load(kind, paths, **options)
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


@app.command()
def airbnb(
    paths: Paths,
    date_order: DateOrder = None,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load Inside Airbnb's listings and reviews."""
    _load("airbnb", paths, date_order=date_order, source=source, prefix=prefix, attach=attach, rejects=rejects)


@app.command()
def tripadvisor(
    paths: Paths, source: Source = None, prefix: Prefix = "", attach: Attach = False, rejects: Rejects = None
) -> None:
    """Load TripAdvisor's hotel reviews, a file a hotel."""
    _load("tripadvisor", paths, source=source, prefix=prefix, attach=attach, rejects=rejects)


@app.command()
def csv(
    paths: Paths,
    places: Annotated[Path | None, typer.Option(help="A file with a row for each place.")] = None,
    column: Mapped = None,
    place_column: Mapped = None,
    scale: Annotated[str, typer.Option(metavar="WORST-BEST", help="The scale of the ratings.")] = "1-5",
    date_order: DateOrder = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the mapping and the counts; store nothing.")] = False,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load your own reviews from CSV, JSON Lines or Parquet. The source is named after the first file."""
    ends = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(?:-|\.\.|:) ?(-?\d+(?:\.\d+)?)", scale)
    if not ends:
        raise typer.BadParameter("Give the worst and the best rating, as in 1-10.", param_hint="--scale")
    options: dict[str, Any] = {
        "places": places,
        "columns": _mapping(column, "--column"),
        "place_columns": _mapping(place_column, "--place-column"),
        "scale": (float(ends[1]), float(ends[2])),
        "date_order": date_order,
    }
    _load("csv", paths, source=source, prefix=prefix, attach=attach, rejects=rejects, dry_run=dry_run, **options)


def _mapping(pairs: list[str] | None, option: str) -> dict[str, str]:
    if not all("=" in pair for pair in pairs or ()):
        raise typer.BadParameter("Give FIELD=COLUMN, as in text=Comments.", param_hint=option)
    return dict(pair.split("=", 1) for pair in pairs or ())
