"""`pers search` and `pers categories`."""

from typing import Annotated

import typer

from pers_graph.cli import filters
from pers_graph.cli.output import Format, FormatOption, print_rows

COLUMNS = ("place_id", "name", "address", "city", "stars", "price")


def search(
    name: Annotated[str | None, typer.Argument(help="Some of the place's name. Small slips are forgiven.")] = None,
    aspect: Annotated[str | None, typer.Option(help="Only places praised for this aspect, best first.")] = None,
    category: Annotated[str | None, typer.Option(help="Only places of this category.")] = None,
    city: str | None = None,
    lat: float | None = None,
    lon: float | None = None,
    radius_km: Annotated[float | None, typer.Option(help="Around --lat and --lon.")] = None,
    open_at: filters.OpenAt = None,
    unknown_hours: filters.UnknownHours = False,
    max_price: filters.MaxPrice = None,
    min_stars: filters.MinStars = None,
    attribute: filters.Attributes = None,
    not_category: filters.NotCategories = None,
    closed: Annotated[bool, typer.Option("--closed", help="Include places that have closed down.")] = False,
    n: Annotated[int, typer.Option("-n", help="How many places.")] = 20,
    offset: Annotated[int, typer.Option(help="How many places to skip.")] = 0,
    form: FormatOption = Format.table,
) -> None:
    """Find places and their ids."""
    from msgspec.structs import asdict

    from pers_graph import Pers

    with Pers.open() as pers:
        found = pers.search(
            name,
            aspect=aspect,
            category=category,
            city=city,
            lat=lat,
            lon=lon,
            radius_km=radius_km,
            closed=closed,
            n=n,
            offset=offset,
            **filters.filter_keywords(open_at, unknown_hours, max_price, min_stars, attribute, not_category),
        )
    asked = {"distance_km": lat is not None, "opening": open_at, "open": closed, "reason": aspect}
    print_rows([*COLUMNS, *(column for column in asked if asked[column])], map(asdict, found), form)


def categories(
    city: Annotated[str | None, typer.Option(help="Count only this city's places.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the categories, each with its number of places."""
    from msgspec.structs import asdict

    from pers_graph import Pers

    with Pers.open() as pers:
        print_rows(("name", "places"), map(asdict, pers.categories(city)), form)
