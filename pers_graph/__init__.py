"""Recommends places from reviews, each with a reason and a quote that proves it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pers_graph.client import Pers

__all__ = ["Pers"]


def __getattr__(name: str) -> object:
    """`Pers` is imported on first use, so that `pers --help` need not wait for the libraries behind it."""
    if name != "Pers":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from pers_graph.client import Pers

    return Pers
