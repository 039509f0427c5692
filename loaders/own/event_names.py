"""Tells a log of events from a file of reviews."""

import shlex
from pathlib import PurePath

import polars as pl

from pers_graph.errors import BadInput
from pers_graph.events import KIND_NAMES

from .layout import TEXTS, Layout
from .names import words
from .sample import Sample

KIND_COLUMNS = ("event", "event type", "event name", "action", "interaction", "interaction type")
# Rows that are named so are no visits. A bare list of visits or bookings may stand for reviews with no stars.
NO_VISITS = ("view", "click", "save", "dismissal")


def kind_names(text: pl.Series) -> pl.Series:
    """Null where the text names no kind of event."""
    spelt = text.str.strip_chars().str.to_lowercase().str.replace_all(r"[\s-]+", "_")
    return spelt.replace_strict(KIND_NAMES, default=None, return_dtype=pl.String)


def kind_column(layout: Layout) -> str | None:
    """The one whose values are mostly kinds of event, or else one that is named as such a column is."""
    found = (name for name in layout.filled() if _holds_kinds(layout.sample, name))
    return next(found, None) or layout.named(*map(words, KIND_COLUMNS))


def refuse_events(layout: Layout) -> None:
    """Stored as a review, a click would keep its place out of the user's lists."""
    if layout.column("stars", *TEXTS):
        return
    command = f"pers load events {shlex.quote(layout.file)}"
    if name := kind_column(layout):
        sign = f"its column {name!r}"
    else:
        names = words(" ".join([PurePath(layout.file).stem, *layout.sample.names])).split()
        if not (word := next((word for word in names if KIND_NAMES.get(word) in NO_VISITS), None)):
            return
        sign, command = f"the word {word!r}", f"{command} --event {KIND_NAMES[word]}"
    raise BadInput(f"{layout.file} has no stars or text, and {sign} says that it holds events. Run: {command}")


def _holds_kinds(sample: Sample, name: str) -> bool:
    kinds = kind_names(sample.values(name))
    return kinds.count() > kinds.null_count()
