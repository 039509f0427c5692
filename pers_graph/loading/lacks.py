"""Says in words what a load's data lacks, and what that costs."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from pers_graph.tables import Table

# For each column that matters: what it is called, and what follows for the rows that lack it.
COSTS: dict[Table, dict[str, tuple[str, str]]] = {
    Table.reviews: {
        "user_id": ("an author", "they describe places, but make nobody's list personal"),
        "stars": ("stars", "only their words can tell whether the place was liked"),
        "date": ("a date", "recent ones cannot count for more than old ones"),
        "text": ("a text", "they give no reasons or quotes"),
    },
    Table.places: {
        "name": ("a name", "lists show their ids"),
        "latitude": ("coordinates", "they cannot be found by distance"),
        "categories": ("a category", "they cannot be filtered by kind, or compared with their like"),
    },
}
WORTH_SAYING = 0.1  # The share of rows that must lack a field.


class Lacks:
    def __init__(self) -> None:
        self._rows = Counter[Table]()
        self._lacking = Counter[tuple[Table, str]]()

    def count(self, table: Table, rows: pl.DataFrame) -> None:
        self._rows[table] += rows.height
        for column in COSTS.get(table, ()):
            self._lacking[table, column] += rows[column].null_count()

    def notes(self) -> Iterator[str]:
        """Nothing is said of a load with no reviews, which only adds to earlier ones."""
        for (table, column), lacking in self._lacking.items() if self._rows[Table.reviews] else ():
            (what, cost), total = COSTS[table][column], self._rows[table]
            if table is Table.places:  # What one load leaves out, a place keeps from another.
                cost += ", unless another load supplies that"
            if lacking == total:
                yield f"No {table.removesuffix('s')} in this load has {what}, so {cost}."
            elif lacking >= WORTH_SAYING * total:
                yield f"Of these {total:,} {table}, {lacking:,} came without {what}, so {cost}."
