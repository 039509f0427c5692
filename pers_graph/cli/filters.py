"""The options that lists and searches share."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from pers_graph.recommend.options import FilterKeywords


def repeated(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_text} May be repeated.")


OpenAt = Annotated[
    str | None, typer.Option(metavar="TIME", help="Only places open at this local time, such as 2027-01-08T19:30.")
]
UnknownHours = Annotated[
    bool, typer.Option("--unknown-hours", help="With --open-at, also take places whose hours are unknown.")
]
MaxPrice = Annotated[int | None, typer.Option(metavar="LEVEL", help="From 1 ($) to 4 ($$$$).")]
MinStars = Annotated[float | None, typer.Option(metavar="STARS", help="From 1 to 5.")]
Attributes = Annotated[
    list[str] | None, repeated("--attribute", "NAME", "Only places that have it, such as OutdoorSeating or WiFi=free.")
]
NotCategories = Annotated[list[str] | None, repeated("--not-category", "NAME", "Leave this category out.")]


def filter_keywords(
    open_at: OpenAt,
    unknown_hours: UnknownHours,
    max_price: MaxPrice,
    min_stars: MinStars,
    attribute: Attributes,
    not_category: NotCategories,
) -> "FilterKeywords":
    return {
        "open_at": open_at,
        "unknown_hours": unknown_hours,
        "max_price": max_price,
        "min_stars": min_stars,
        "attribute": attribute or (),
        "not_category": not_category or (),
    }
