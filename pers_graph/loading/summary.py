"""What became of every row of a load."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from pers_graph.tables import SCHEMAS, Table

EXAMPLES = 3
KEPT_CHARACTERS = 2000


@dataclass
class Count:
    """Each row that was read is stored, skipped for a reason, or rejected."""

    read: int = 0
    stored: int = 0
    rejected: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    implied: int = 0  # Users or places with no row of their own, which other rows name.


@dataclass
class Summary:
    source: str
    counts: dict[Table, Count] = field(default_factory=lambda: {table: Count() for table in Table})
    notes: list[str] = field(default_factory=list)
    first_rejects: list[str] = field(default_factory=list)
    rejects_file: Path | None = None
    offline: bool = False  # Written by Neo4j's offline importer.

    @property
    def rejected(self) -> int:
        return sum(count.rejected for count in self.counts.values())

    def skip(self, table: Table, reason: str, rows: int) -> None:
        if rows:
            self.counts[table].skipped[reason] += rows

    def reject(self, table: Table, rows: pl.DataFrame) -> None:
        """Count rows, which have `file`, `line` and `problem`, and add them to the rejects file."""
        if rows.is_empty():
            return
        self.counts[table].rejected += rows.height
        record = rows.select(*SCHEMAS[table]).with_columns(pl.col(pl.String).str.head(KEPT_CHARACTERS))
        rejects = rows.select("file", "line", reason="problem", table=pl.lit(table.value), record=record.to_struct())
        for file, line, reason, *_ in rejects.head(EXAMPLES - len(self.first_rejects)).iter_rows():
            self.first_rejects.append(f"{file or table}{f', line {line}' if line else ''}: {reason}")
        if self.rejects_file:
            self.rejects_file.parent.mkdir(parents=True, exist_ok=True)
            with self.rejects_file.open("ab") as file:
                rejects.write_ndjson(file)

    def __str__(self) -> str:
        lines = [f"Source: {self.source}", f"{'':<12}{'read':>12}{'stored':>12}{'skipped':>12}{'rejected':>12}"]
        details = []
        for table, count in self.counts.items():
            if count.read:
                numbers = (count.read, count.stored, count.skipped.total(), count.rejected)
                lines.append(f"{table:<12}" + "".join(f"{number:>12,}" for number in numbers))
            details += [f"{table}: {rows:,} skipped: {reason}" for reason, rows in count.skipped.items()]
            if count.implied:
                details.append(f"{table}: {count.implied:,} more have no row of their own, only an id in other rows")
        lines += details + self.notes
        if self.rejected:
            where = f" All are in {self.rejects_file}." if self.rejects_file else ""
            lines += [f"Rejected: {self.rejected:,}.{where}", *(f"  {reject}" for reject in self.first_rejects)]
        return "\n".join(lines)
