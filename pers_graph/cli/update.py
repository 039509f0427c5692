"""`pers update` and `pers store`."""

import re
import signal
import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from pers_graph.cli import build
from pers_graph.cli.output import Format, FormatOption, print_json
from pers_graph.errors import BadInput, PersError
from pers_graph.terminal import printable

if TYPE_CHECKING:
    from pers_graph.results import UpdateSummary

UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
LONGEST_INTERVAL_DAYS = 365


def parse_interval(text: str) -> float:
    """Seconds."""
    if found := re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)([smhd])", text):
        seconds = float(found[1]) * UNIT_SECONDS[found[2]]
        if 1 <= seconds <= LONGEST_INTERVAL_DAYS * UNIT_SECONDS["d"]:
            return seconds
    raise BadInput(f"--every takes a time from 1s to {LONGEST_INTERVAL_DAYS}d, such as 30s, 10m or 2h, not {text!r}.")


def describe(summary: "UpdateSummary") -> str:
    if summary.full_build:
        return f"Ran a full build. {summary.reason}\n{build.describe(summary.full_build)}"
    if not (summary.places or summary.users):
        return f"Nothing has changed since {summary.build}."
    return (
        f"Updated to {summary.build} in {sum(summary.seconds.values()):.1f} s. New reviews and tips: "
        f"{summary.reviews:,}. Places: {summary.places:,} ({summary.new_places:,} new). Users: {summary.users:,}."
    )


def update(
    every: Annotated[
        str | None, typer.Option(metavar="TIME", help="Keep running, and update this often, such as 10m.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Take in what has changed since the last build or update. It runs a full build when one is due."""
    from pers_graph import Pers

    def report(summary: "UpdateSummary") -> None:
        if form is Format.json:
            print_json(summary)
        else:
            print(describe(summary))
        sys.stdout.flush()

    if every is None:
        with Pers.open() as pers:
            return report(pers.update())

    interval = parse_interval(every)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # An update may be stopped at any point.
    while True:
        start = time.monotonic()
        try:
            with Pers.open() as pers:
                pers.freshness()  # Refuses before the first build, whose settings are the user's to choose.
                report(pers.update())
        except PersError as error:  # A load may be running, or Neo4j restarting.
            print(f"No update this time. {printable(str(error))}", file=sys.stderr, flush=True)
        time.sleep(max(0, start + interval - time.monotonic()))


def store(user_ids: Annotated[list[str], typer.Argument(metavar="USER...", help="Ids of users.")]) -> None:
    """Write these users' current lists to the graph as RECOMMENDED edges, for Neo4j Browser."""
    from pers_graph import Pers

    with Pers.open() as pers:
        pers.store_lists(user_ids)
    print(f"Stored lists: {len(set(user_ids)):,}.")
