"""Places and friendships as tables."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.graph.connection import Graph

PLACE_COLUMNS = pl.Schema(
    dict.fromkeys(("id", "name", "source", "city", "state"), pl.String())
    | {"lat": pl.Float64(), "lon": pl.Float64(), "open": pl.Boolean(), "checkins": pl.Int64()}
    | {"price": pl.Float64(), "categories": pl.List(pl.String())}
)
USERS_A_QUERY = 20_000


def read_places(graph: Graph) -> pl.DataFrame:
    """Sorted by id, which gives each place its number."""
    return pl.DataFrame(list(map(tuple, graph.stream("build/places"))), PLACE_COLUMNS, orient="row").sort("id")


def read_friendships(graph: Graph, user_ids: pl.Series) -> NDArray[np.int32]:
    """[pairs, 2] of positions in the sorted `user_ids`, for the pairs who are both there."""
    parts = [pl.DataFrame(schema={"user": pl.Int32, "friend": pl.Int32})]
    for start in range(0, len(user_ids), USERS_A_QUERY):
        ((users, names),) = graph.read("build/friendships", ids=user_ids.slice(start, USERS_A_QUERY).to_list())
        friends = pl.Series(names, dtype=pl.String)
        at = user_ids.search_sorted(friends).clip(upper_bound=len(user_ids) - 1)
        pairs = pl.DataFrame({"user": pl.Series(users, dtype=pl.Int32) + start, "friend": at.cast(pl.Int32)})
        parts.append(pairs.filter(user_ids.gather(at) == friends))
    return pl.concat(parts).sort("user", "friend").to_numpy()
