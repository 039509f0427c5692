"""`pers search` and `pers categories`."""

from typing import TYPE_CHECKING, Annotated

import typer

from pers_graph.cli.filters import City, Latitude, Length, Longitude, Offset, with_filters
from pers_graph.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from pers_graph.recommend.options import FilterKeywords

COLUMNS = ("place_id", "name", "address", "city", "stars", "price")


@with_filters
def search(
    name: Annotated[str | None, typer.Argument(help="Some of the place's name. Small slips are forgiven.")] = None,
    aspect: Annotated[str | None, typer.Option(help="Only places praised for this aspect, best first.")] = None,
    category: Annotated[str | None, typer.Option(help="Only places of this category.")] = None,
    city: City = None,
    lat: Latitude = None,
    lon: Longitude = None,
    radius_km: Annotated[float | None, typer.Option(help="Around --lat and --lon.")] = None,
    *,
    filters: "FilterKeywords",
    closed: Annotated[bool, typer.Option("--closed", help="Include places that have closed down.")] = False,
    n: Length = 20,
    offset: Offset = 0,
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
            **filters,
        )
    asked = {"distance_km": lat is not None, "opening": filters["open_at"], "open": closed, "reason": aspect}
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
