import csv

import pytest

from pers_graph import Pers

COLUMNS = ("review_id", "user_id", "place_id", "stars", "date", "text")


@pytest.fixture
def pers(graph, scratch_home):
    """On an empty graph, with nothing built."""
    return Pers(scratch_home.settings, graph)


@pytest.fixture
def export(tmp_path):
    """Write rows as a CSV file under a name, and return its path."""

    def export(name, *rows, columns=COLUMNS):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([columns, *rows])
        return path

    return export


@pytest.fixture
def column(graph):
    """The sorted values of a query's one column."""
    return lambda query: sorted(value for row in graph.query(query) for value in row.values())
