"""Refuses a load that would write over what is not its own."""

from pers_graph.errors import Conflict
from pers_graph.graph.connection import Graph
from pers_graph.graph.history import API_SOURCE
from pers_graph.loading.bolt import BoltWriter
from pers_graph.loading.summary import Summary
from pers_graph.tables import Chunks, Table, Tables

SAMPLE_ROWS = 1000
# The columns that tell two things with one id apart. A file that was loaded before may correct texts and names.
IDENTITY = {Table.reviews: ("user_id", "place_id")}
STRICT_IDENTITY = {
    Table.reviews: ("user_id", "place_id", "stars", "text"),
    Table.places: ("name",),
    Table.users: ("name",),
}


def check_owners(writer: BoltWriter, tables: Tables, summary: Summary, attach: bool) -> None:
    for table in (Table.places, Table.users, Table.reviews, Table.tips):
        shareable, shared = table in (Table.places, Table.users), 0
        for node_id, owner in writer.foreign_ids(table, getattr(tables, table)):
            if not (attach and shareable and owner):
                raise _taken(table, node_id, owner, shareable)
            shared += 1
        if shared:
            summary.notes.append(f"{table}: {shared:,} belong to another source, and were attached to")
            summary.counts[table].implied = max(0, summary.counts[table].implied - shared)


def _taken(table: Table, node_id: str, owner: str, shareable: bool) -> Conflict:
    """The owner is blank for a node that PERS did not make."""
    cures = ["--prefix to keep these ids apart"]
    if owner and shareable:
        cures.append(f"--attach if these are the same {table}")
    if owner and owner != API_SOURCE:
        cures.append(f"--source {owner} to update that source")
    user = f"source {owner!r}" if owner else "another program"
    return Conflict(
        f"Some {table} have ids that {user} already uses, such as {node_id!r}. "
        f"Nothing was loaded. Pass {', or '.join(cures)}."
    )


def check_same_data(graph: Graph, source: str, tables: Tables, same_path: bool) -> None:
    """For a source that is named after its file, since unrelated files may share a name and ids such as 1, 2, 3."""
    if not graph.read("load/counts")[0]["places"]:
        return
    for table, columns in (IDENTITY if same_path else STRICT_IDENTITY).items():
        shared, differing = _compare(graph, source, table, getattr(tables, table), columns)
        if len(differing) > shared / 2:
            raise Conflict(
                f"The source {source!r} was loaded from a file of the same name, but its ids stand for other {table} "
                f"than they do here, such as {differing[0]!r}. Nothing was loaded. Pass --source {source}-2 "
                f"--prefix {source}-2: to keep both, or --source {source} to write over the stored ones."
            )


def _compare(
    graph: Graph, source: str, table: Table, chunks: Chunks, columns: tuple[str, ...]
) -> tuple[int, list[str]]:
    """The size of a sample of the rows that are stored already, and the ids of those that differ."""
    shared, differing = 0, []
    for chunk in chunks:
        described = chunk.drop_nulls("name") if "name" in columns else chunk
        for rows in described.select("id", *columns).iter_slices(SAMPLE_ROWS):
            given = rows.rows_by_key("id", named=True, unique=True)
            stored = graph.read(f"load/describe_{table}", ids=list(given), source=source)
            differing += [old["id"] for old in stored if any(old[name] != given[old["id"]][name] for name in columns)]
            shared += len(stored)
            if shared >= SAMPLE_ROWS:
                return shared, differing
    return shared, differing
