"""A load's tables as the CSV files that Neo4j's offline importer reads.

Nodes are numbered here, which spares the importer a lookup of every id, the slowest part of its work.
"""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pers_graph.graph.schema import FORMAT
from pers_graph.loading.numbering import Numbering
from pers_graph.progress import Advance
from pers_graph.tables import Chunks, Tables

IMPORT_FOLDER = "import"  # where the importer is to find the files, relative to the server's folder
LIST_SEPARATOR = "\x1f"  # A category's name has no control characters.
OPTIONS = ("--id-type=actual", "--multiline-fields=true", f"--array-delimiter=U+{ord(LIST_SEPARATOR):04X}")
HEADERS = {
    "stars": "stars:double",
    "date": "date:date",
    "open": "open:boolean",
    "derived": "derived:boolean",
    "price": "price:long",
    "checkins": "checkins:long",
    "format": "format:long",
    "categories": "categories:string[]",
    "location": "location:point",
}


class ImportFiles:
    def __init__(self, folder: Path, advance: Advance) -> None:
        self._folder, self._advance = folder, advance
        self._options: dict[str, str] = {}
        self._next_node = 0

    def write(self, source: str, tables: Tables) -> list[str]:
        """Returns the importer's arguments."""
        owner = pl.lit(source).alias("source")
        # The marker lacks `indexed`, so whoever connects next creates the constraints.
        self._nodes("PERS", pl.DataFrame({"name": "PERS", "format": FORMAT}))
        names = (rows["categories"].explode().drop_nulls().unique() for rows in tables.places)
        categories = Numbering(pl.concat([pl.Series(dtype=pl.String), *names]).unique().sort(), self._next_node)
        self._nodes("Category", categories.ids.to_frame("name").with_columns(derived=True))

        places = self._numbering(tables.places)
        for rows in self._counted(tables.places):
            self._nodes("Place", _place_properties(rows).with_columns(owner))
            listed = rows.select("id", "categories").explode("categories")
            self._edges("IN_CATEGORY", places.of(listed["id"]), categories.of(listed["categories"]))

        users = self._numbering(tables.users)
        for rows in self._counted(tables.users):
            self._nodes("User", rows.with_columns(owner))
        for rows in self._counted(tables.friendships):
            self._edges("FRIEND_OF", users.of(rows["user_id"]), users.of(rows["friend_id"]))

        for label, about, chunks in (("Review", "REVIEWS", tables.reviews), ("Tip", "TIP_FOR", tables.tips)):
            for rows in self._counted(chunks):
                written = self._nodes(label, rows.drop("user_id", "place_id", "file", "line").with_columns(owner))
                self._edges("WROTE", users.of(rows["user_id"]), written)
                self._edges(about, written, places.of(rows["place_id"]))
        return [*OPTIONS, *self._options.values()]

    def _counted(self, chunks: Chunks) -> Iterator[pl.DataFrame]:
        for rows in chunks:
            yield rows
            self._advance(rows.height)

    def _numbering(self, chunks: Chunks) -> Numbering:
        """For the nodes that are written next."""
        return Numbering(pl.concat([pl.Series(dtype=pl.String), *(rows["id"] for rows in chunks)]), self._next_node)

    def _nodes(self, label: str, rows: pl.DataFrame) -> pl.Series:
        numbers = pl.int_range(self._next_node, self._next_node + rows.height, eager=True).alias(":ID")
        self._next_node += rows.height
        self._append("nodes", label, rows.rename(HEADERS, strict=False).with_columns(numbers))
        return numbers

    def _edges(self, kind: str, starts: pl.Series, ends: pl.Series) -> None:
        self._append("relationships", kind, pl.DataFrame({":START_ID": starts, ":END_ID": ends}).drop_nulls())

    def _append(self, option: str, name: str, rows: pl.DataFrame) -> None:
        if rows.is_empty():
            return
        path = self._folder / f"{name}.csv"
        with path.open("ab") as file:
            rows.write_csv(file, include_header=name not in self._options, quote_style="non_numeric")
        self._options[name] = f"--{option}={name}={IMPORT_FOLDER}/{path.name}"


def _place_properties(rows: pl.DataFrame) -> pl.DataFrame:
    location = pl.concat_str(pl.lit("{latitude:"), "latitude", pl.lit(",longitude:"), "longitude", pl.lit("}"))
    return rows.with_columns(
        pl.col("open").fill_null(True),
        pl.col("categories").list.join(LIST_SEPARATOR).replace("", None),
        location=location,
    ).drop("latitude", "longitude")
