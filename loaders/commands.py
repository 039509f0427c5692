"""`pers load`."""

import re
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

app = typer.Typer(help="Load places, reviews and events into the graph.", no_args_is_help=True)

REJECTED_STATUS = 3

Paths = Annotated[list[Path], typer.Argument(help="Folders, files or archives, in any order.", metavar="PATH...")]
Source = Annotated[str | None, typer.Option(help="The name to store them under. Loading it again updates it.")]
Prefix = Annotated[str, typer.Option(help="Put this before each id, to keep it apart from another source's.")]
Attach = Annotated[bool, typer.Option("--attach", help="Ids of another source's places and users mean those.")]
Rejects = Annotated[Path | None, typer.Option(help="A new file for rejected rows, instead of one in PERS_HOME.")]
DateOrder = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read a date such as 03/04/2020.")]
Encoding = Annotated[str | None, typer.Option(help="That of text files, if not UTF-8, such as windows-1252.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the mapping and the counts; store nothing.")]
Mapped = Annotated[list[str] | None, typer.Option(metavar="FIELD=COLUMN", help="Say where a field is. Repeatable.")]
Filter = Annotated[list[str] | None, typer.Option(help="Load only the places that match. Repeat it for several.")]


class _NoRepeats(TyperCommand):
    """Left alone, the last of a repeated option wins and the others are dropped without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise typer.BadParameter(
                    f"It takes one value, and was given {times}. Keep one.", param_hint=option.opts[0]
                )
        return super().parse_args(ctx, args)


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


@app.command(cls=_NoRepeats)
def yelp(
    paths: Paths,
    city: Filter = None,
    state: Filter = None,
    category: Filter = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load a Yelp dump of any year, or Kaggle's CSV files of it."""
    filters = {"city": city or (), "state": state or (), "category": category or ()}
    options = {"date_order": date_order, "encoding": encoding, **filters}
    _load("yelp", paths, source=source, prefix=prefix, attach=attach, rejects=rejects, **options)


@app.command(cls=_NoRepeats)
def airbnb(
    paths: Paths,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load Inside Airbnb's listings and reviews."""
    options = {"date_order": date_order, "encoding": encoding}
    _load("airbnb", paths, source=source, prefix=prefix, attach=attach, rejects=rejects, **options)


@app.command(cls=_NoRepeats)
def tripadvisor(
    paths: Paths,
    encoding: Encoding = None,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load TripAdvisor's hotel reviews, a file a hotel."""
    _load("tripadvisor", paths, encoding=encoding, source=source, prefix=prefix, attach=attach, rejects=rejects)


@app.command(cls=_NoRepeats)
def csv(
    paths: Paths,
    places: Annotated[list[Path] | None, typer.Option(help="A file with a row for each place. Repeatable.")] = None,
    place: Annotated[str | None, typer.Option(metavar="NAME", help="The one place that all reviews are about.")] = None,
    column: Mapped = None,
    place_column: Mapped = None,
    scale: Annotated[str | None, typer.Option(metavar="WORST-BEST", help="The scale of the ratings.")] = None,
    saved_on: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day that dates such as 'a week ago' count from.")
    ] = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    source: Source = None,
    prefix: Prefix = "",
    attach: Attach = False,
    rejects: Rejects = None,
) -> None:
    """Load your own reviews from CSV, Excel, JSON or Parquet. The source is named after the first file."""
    options: dict[str, Any] = {
        "places": places,
        "place": place,
        "columns": _mapping(column, "--column"),
        "place_columns": _mapping(place_column, "--place-column"),
        "scale": _scale(scale) if scale else None,
        "saved_on": saved_on.date() if saved_on else None,
        "encoding": encoding,
        "date_order": date_order,
    }
    _load("csv", paths, source=source, prefix=prefix, attach=attach, rejects=rejects, dry_run=dry_run, **options)


@app.command(cls=_NoRepeats)
def events(
    paths: Paths,
    event: Annotated[str | None, typer.Option(metavar="KIND", help="The kind of every row, such as click.")] = None,
    column: Mapped = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    dry_run: DryRun = False,
    source: Source = None,
    prefix: Annotated[str, typer.Option(help="The prefix that the users and places were loaded with.")] = "",
    rejects: Rejects = None,
) -> None:
    """Load views, clicks, saves, visits, bookings and dismissals: a user, place, event and timestamp in each row."""
    options = {"event": event, "columns": _mapping(column, "--column"), "date_order": date_order, "encoding": encoding}
    _load("events", paths, source=source, prefix=prefix, attach=False, rejects=rejects, dry_run=dry_run, **options)


def _scale(text: str) -> tuple[float, float]:
    ends = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(?:-|\.\.|:) ?(-?\d+(?:\.\d+)?)", text)
    if not ends:
        raise typer.BadParameter("Give the worst and the best rating, as in 1-10.", param_hint="--scale")
    return float(ends[1]), float(ends[2])


def _mapping(pairs: list[str] | None, option: str) -> dict[str, list[str]]:
    if not all("=" in pair for pair in pairs or ()):
        raise typer.BadParameter("Give FIELD=COLUMN, as in text=Comments.", param_hint=option)
    columns: dict[str, list[str]] = {}
    for field, _, column in (pair.partition("=") for pair in pairs or ()):
        columns.setdefault(field, []).append(column)
    return columns
