"""`pers recommend`, `pers similar` and `pers explain`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pers_graph.cli.filters import City, Latitude, Length, Longitude, Offset, repeated, with_filters
from pers_graph.cli.lists import print_lists, print_verdict
from pers_graph.cli.output import Format, FormatOption, print_json
from pers_graph.errors import BadInput

if TYPE_CHECKING:
    from pers_graph.recommend.options import FilterKeywords, ListKeywords
    from pers_graph.results import Recommendations


Explain = Literal["core", "rank", "dense", "none"]
Want = Annotated[str | None, typer.Option(help='A wish in plain words, such as "quiet sushi for a date".')]


@with_filters
def recommend(
    user: Annotated[str | None, typer.Argument(help="A user's id. Put -- before one that starts with a dash.")] = None,
    users_file: Annotated[
        typer.FileText | None, typer.Option(encoding="utf-8-sig", errors="replace", help="User ids, one a line.")
    ] = None,
    members: Annotated[list[str] | None, repeated("--with", "USER", "Make one list for USER and this user.")] = None,
    guest: Annotated[
        bool, typer.Option("--guest", help="USER brings someone new, as --likes and --cares say.")
    ] = False,
    cluster: Annotated[str | None, typer.Option(help="Make one list for a cluster of `pers clusters`.")] = None,
    likes: Annotated[list[str] | None, repeated("--likes", "PLACE", "For someone new: a place they like.")] = None,
    cares: Annotated[list[str] | None, repeated("--cares", "ASPECT", "For someone new: what they care about.")] = None,
    want: Want = None,
    n: Length = 10,
    offset: Offset = 0,
    explain: Annotated[Explain, typer.Option(help="The method that groups the list.")] = "core",
    per_group: Annotated[int | None, typer.Option(metavar="K", help="Fill each group with K of the top 100.")] = None,
    lat: Latitude = None,
    lon: Longitude = None,
    radius_km: Annotated[float | None, typer.Option(help="Around --lat and --lon, or else around the user.")] = None,
    city: City = None,
    categories: Annotated[list[str] | None, repeated("--category", "NAME", "Only places of this category.")] = None,
    aspect: Annotated[str | None, typer.Option(help="Only places that stand out for this aspect.")] = None,
    among: Annotated[list[str] | None, repeated("--among", "PLACE", "Choose from these places.")] = None,
    exclude: Annotated[list[str] | None, repeated("--exclude", "PLACE", "Leave this place out.")] = None,
    *,
    filters: "FilterKeywords",
    revisit: Annotated[bool, typer.Option("--revisit", help="Let places return that were visited and liked.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Recommend places to a user, many users, a group, or (with no user) someone new."""
    from pers_graph import Pers
    from pers_graph.events import Preferences

    if sum((user is not None, users_file is not None, cluster is not None, bool(likes or cares) and not guest)) > 1:
        raise BadInput("Give only one of: USER, --users-file, --cluster, or --likes and --cares. Or add --guest.")
    if (members or guest) and user is None:
        raise BadInput(f"{'--with' if members else '--guest'} needs a USER as well.")
    options: ListKeywords = {
        "want": want,
        "n": n,
        "offset": offset,
        "explain": explain,
        "per_group": per_group,
        "lat": lat,
        "lon": lon,
        "radius_km": radius_km,
        "city": city,
        "categories": categories or (),
        "aspect": aspect,
        "among": among or None,
        "exclude": exclude or (),
        **filters,
        "revisit": revisit,
    }
    answers: Iterable[Recommendations]
    with Pers.open() as pers:
        if users_file is not None:
            answers = pers.recommend_many(filter(None, map(str.strip, users_file)), **options)
        elif cluster is not None:
            answers = [pers.recommend_cluster(cluster, **options)]
        elif user is None:
            answers = [pers.recommend_new(likes or (), cares or (), **options)]
        elif members or guest:
            guests = [Preferences(likes or (), cares or ())] if guest else []
            answers = [pers.recommend_group([user, *(members or ())], guests, **options)]
        else:
            answers = [pers.recommend(user, **options)]
        print_lists(answers, form)


@with_filters
def similar(
    place: str,
    want: Want = None,
    n: Length = 10,
    city: City = None,
    *,
    filters: "FilterKeywords",
    form: FormatOption = Format.table,
) -> None:
    """List places like a given one."""
    from pers_graph import Pers

    with Pers.open() as pers:
        print_lists([pers.similar(place, want=want, n=n, city=city, **filters)], form)


def explain(user: str, place: str, form: FormatOption = Format.table) -> None:
    """Say why a place is recommended to a user, or why not."""
    from pers_graph import Pers

    with Pers.open() as pers:
        verdict = pers.explain(user, place)
    (print_json if form is Format.json else print_verdict)(verdict)
