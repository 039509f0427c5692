"""What became of every row of a load."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from pers_graph.loading.bolt import Outcome
from pers_graph.tables import QUOTED_VALUE, Table

EXAMPLES = 3


@dataclass
class Count:
    """Each row that was read is stored, skipped for a reason, or rejected."""

    read: int = 0
    stored: int = 0
    rejected: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    implied: int = 0  # Users or places with no row of their own, which other rows name.
    missing: Counter[str] = field(default_factory=Counter)  # Rows that were stored without a field, by reason.
    # What the stored and the implied rows did to the graph. A dry run leaves these at zero.
    new: int = 0
    changed: int = 0
    unchanged: int = 0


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
        """Count rows, which have `file`, `line` and `problem`, and list them in the rejects file."""
        if rows.is_empty():
            return
        self.counts[table].rejected += rows.height
        for file, line, reason in (
            rows.select("file", "line", "problem").head(EXAMPLES - len(self.first_rejects)).rows()
        ):
            self.first_rejects.append(f"{file or table}{f', line {line}' if line else ''}: {reason}")
        if self.rejects_file:
            # Nothing that a row says is kept, since an erasure could not reach it here.
            reason = pl.col("problem").str.replace(QUOTED_VALUE, "")
            self.rejects_file.parent.mkdir(parents=True, exist_ok=True)
            with self.rejects_file.open("ab") as file:
                rows.select("file", "line", reason=reason, table=pl.lit(table.value)).write_ndjson(file)

    def written(self, table: Table, staged: int, outcome: Outcome) -> None:
        """Of the `staged` rows, those that were not taken had been erased."""
        count, left_out = self.counts[table], staged - outcome.taken
        own_rows = min(left_out, count.stored)  # An erased user may have had no row of their own.
        count.stored -= own_rows
        count.implied = max(0, count.implied - (left_out - own_rows))
        if table is Table.friendships:
            self.skip(table, "a user is erased, or both are another source's", own_rows)
        else:
            self.skip(table, "erased on request, or by an erased user", own_rows)
        count.new, count.changed = outcome.new, outcome.changed
        count.unchanged = outcome.taken - outcome.new - outcome.changed

    def __str__(self) -> str:
        lines = [f"Source: {self.source}", f"{'':<12}{'read':>12}{'stored':>12}{'skipped':>12}{'rejected':>12}"]
        effects, details = [], []
        for table, count in self.counts.items():
            if count.read:
                numbers = (count.read, count.stored, count.skipped.total(), count.rejected)
                lines.append(f"{table:<12}" + "".join(f"{number:>12,}" for number in numbers))
            if count.new or count.changed or count.unchanged:
                effects.append(f"{table}: {count.new:,} new, {count.changed:,} changed, {count.unchanged:,} unchanged")
            details += [f"{table}: {rows:,} stored without {reason}" for reason, rows in count.missing.items()]
            details += [f"{table}: {rows:,} skipped: {reason}" for reason, rows in count.skipped.items()]
            if count.implied:
                details.append(f"{table}: {count.implied:,} more have no row of their own, only an id in other rows")
        lines += effects + details + self.notes
        if self.rejected:
            where = f" All are in {self.rejects_file}." if self.rejects_file else ""
            lines += [f"Rejected: {self.rejected:,}.{where}", *(f"  {reject}" for reject in self.first_rejects)]
        return "\n".join(lines)
