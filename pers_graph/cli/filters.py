"""The options that lists and searches share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from pers_graph.recommend.options import FilterKeywords

Length = Annotated[int, typer.Option("-n", help="How many places.")]
Offset = Annotated[int, typer.Option(help="How many places to skip.")]
City = Annotated[str | None, typer.Option(help="Only places in this city.")]
Latitude = Annotated[float | None, typer.Option(help="Degrees north. Goes with --lon.")]
Longitude = Annotated[float | None, typer.Option(help="Degrees east. Goes with --lat.")]


def repeated(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_text} May be repeated.")


def _filter_options(
    open_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only places open at this local time, such as 2027-01-08T19:30.")
    ] = None,
    unknown_hours: Annotated[
        bool, typer.Option("--unknown-hours", help="With --open-at, also take places whose hours are unknown.")
    ] = False,
    max_price: Annotated[int | None, typer.Option(metavar="LEVEL", help="From 1 ($) to 4 ($$$$).")] = None,
    min_stars: Annotated[float | None, typer.Option(metavar="STARS", help="From 1 to 5.")] = None,
    attribute: Annotated[
        list[str] | None,
        repeated("--attribute", "NAME", "Only places that have it, such as OutdoorSeating or WiFi=free."),
    ] = None,
    not_category: Annotated[list[str] | None, repeated("--not-category", "NAME", "Leave this category out.")] = None,
) -> "FilterKeywords":
    return {
        "open_at": open_at,
        "unknown_hours": unknown_hours,
        "max_price": max_price,
        "min_stars": min_stars,
        "attribute": attribute or (),
        "not_category": not_category or (),
    }


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer an option for each filter in place of the command's parameter `filters`, which gets their values."""
    shared = signature(_filter_options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        filters = _filter_options(**{name: given.pop(name) for name in shared})
        command(filters=filters, **given)

    shown = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for own in signature(command).parameters.values()
        for parameter in (shared.values() if own.name == "filters" else [own])
    ]
    run.__signature__ = Signature(shown)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
    return run
