"""Neo4j's reads take no snapshot, so one that meets a write or a switch of builds half way is run again."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import msgspec

from pers_graph.graph.builds import Superseded

ATTEMPTS = 4
P = ParamSpec("P")
R = TypeVar("R")


def consistent(read: Callable[P, R]) -> Callable[P, R]:
    @wraps(read)
    def retrying(*arguments: P.args, **keywords: P.kwargs) -> R:
        for _ in range(ATTEMPTS - 1):
            try:
                return read(*arguments, **keywords)
            except (Superseded, msgspec.ValidationError):  # A row that was half deleted has nulls.
                continue
        return read(*arguments, **keywords)

    return retrying
