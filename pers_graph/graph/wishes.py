"""What the index of wishes needs to know of the graph as it is now."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from pers_graph.graph.connection import Runner
from pers_graph.results import Quote

IDS_A_QUERY = 50_000
GONE = -1


def read_withdrawals(runner: Runner, place_ids: Sequence[str]) -> NDArray[np.int64]:
    """[2, places]: how often a review was withdrawn from each, and how many it has. GONE for a removed place."""
    return _read_numbers(runner, "wishes/withdrawals", place_ids, 2)


def read_nodes(runner: Runner, review_ids: Sequence[str]) -> NDArray[np.int64]:
    """Neo4j's own number for each review, or GONE."""
    return _read_numbers(runner, "wishes/nodes", review_ids, 1).ravel()


def read_review_ids(runner: Runner, place_id: str) -> list[str]:
    ((ids,),) = runner.read("wishes/reviews_of_place", id=place_id)
    return list(ids)


def read_quotable(runner: Runner, nodes: Sequence[int]) -> list[Quote]:
    """The whole reviews that now have these numbers, but for those that are blocked."""
    ((rows,),) = runner.read("wishes/quotable", nodes=nodes)
    return msgspec.convert(rows, list[Quote])


def _read_numbers(runner: Runner, query: str, ids: Sequence[str], columns: int) -> NDArray[np.int64]:
    numbers = np.full((columns, len(ids)), GONE)
    for start in range(0, len(ids), IDS_A_QUERY):
        ((found, *values),) = runner.read(query, ids=ids[start : start + IDS_A_QUERY])
        numbers[:, start + np.array(found, np.int64)] = values
    return numbers
