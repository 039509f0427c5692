"""Places and friendships as tables."""

from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.graph.connection import Graph

PLACE_COLUMNS = pl.Schema(
    dict.fromkeys(("id", "name", "source", "city", "state"), pl.String())
    | {"lat": pl.Float64(), "lon": pl.Float64(), "open": pl.Boolean(), "checkins": pl.Int64()}
    | {"price": pl.Float64(), "categories": pl.List(pl.String())}
)
USERS_A_TABLE = 20_000


def read_places(graph: Graph) -> pl.DataFrame:
    """Sorted by id, which gives each place its number."""
    return pl.DataFrame(list(map(tuple, graph.stream("build/places"))), PLACE_COLUMNS, orient="row").sort("id")


def read_friendships(graph: Graph, user_ids: pl.Series) -> NDArray[np.int32]:
    """[pairs, 2] of positions in `user_ids`, for the pairs who are both there."""
    numbers = {user: number for number, user in enumerate(user_ids)}
    records, parts = graph.stream("build/friendships"), [np.empty((0, 2), np.int32)]
    while batch := list(islice(records, USERS_A_TABLE)):
        pairs = [
            (numbers[user], numbers[friend])
            for user, friends in batch
            if user in numbers
            for friend in friends
            if friend in numbers
        ]
        parts.append(np.array(pairs, np.int32).reshape(-1, 2))
    return pl.DataFrame(np.concatenate(parts), ["a", "b"], orient="row").sort("a", "b").to_numpy()
