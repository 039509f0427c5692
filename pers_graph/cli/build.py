"""`pers build`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pers_graph.cli.config import ConfigOption
from pers_graph.cli.output import Format, FormatOption, print_json

if TYPE_CHECKING:
    from pers_graph.results import BuildSummary


def describe(summary: "BuildSummary") -> str:
    counts = (
        f"Built {summary.build} in {sum(summary.seconds.values()):.0f} s from {summary.reviews:,} reviews and tips "
        f"({summary.analysed:,} newly analysed) of {summary.places:,} places by {summary.users:,} users. "
        f"Stored {summary.stored_lists:,} lists."
    )
    if summary.other_language:
        counts += f"\nNot read, since they are not in English: {summary.other_language:,} of the new texts."
    return "\n".join([counts, *summary.notes])


def build(
    config: ConfigOption = None,
    aspects: Annotated[
        str | None,
        typer.Option(
            metavar="SET|FILE",
            help="default, shops, health, outdoors, all, or a TOML file of your own. Later builds keep it.",
        ),
    ] = None,
    linking: Annotated[
        Literal["standout", "paper"] | None,
        typer.Option(
            help="The edges that explanations group by: those that stand out, or all with more praise than blame."
        ),
    ] = None,
    all_users: Annotated[
        bool, typer.Option("--all-users", help="Store a list for every user, not only those with five reviews.")
    ] = False,
    retrain: Annotated[bool, typer.Option("--retrain", help="Train the text and ranking models again.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work on.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds all training. Later builds keep it.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Read the reviews, train the ranker, and write aspects and lists to the graph."""
    from pers_graph import Pers

    with Pers.open() as pers:
        summary = pers.build(
            config=config,
            aspects=aspects,
            linking=linking,
            all_users=all_users,
            retrain=retrain,
            scheduler=scheduler,
            seed=seed,
        )
    if form is Format.json:
        print_json(summary)
    else:
        print(describe(summary))
