"""A table kept on disk in chunks, so that memory does not grow with the size of a dump."""

import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

SLICE_BYTES = 96 << 20


class Spool:
    def __init__(self, parent: Path) -> None:
        self._folder = Path(mkdtemp(dir=parent))
        self._files: list[Path] = []
        self._rows = self._bytes = 0

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return map(pl.read_ipc, self._files)

    def append(self, rows: pl.DataFrame) -> None:
        if rows.height:
            self._files.append(self._folder / f"{len(self._files)}.arrow")
            rows.write_ipc(self._files[-1])
            self._rows += rows.height
            self._bytes += self._files[-1].stat().st_size

    def drain(self) -> Iterator[pl.DataFrame]:
        """Read each chunk for the last time, and give back its space."""
        for file in self._files:
            yield pl.read_ipc(file)
            file.unlink()

    def slices(self, key: str) -> Iterator[pl.DataFrame]:
        """The rows in parts that fit in memory. Rows with equal keys are in one part, in their first order."""
        count = math.ceil(self._bytes / SLICE_BYTES)
        parts = [Spool(self._folder) for _ in range(count)] if count > 1 else [self] * count
        if count > 1:
            for rows in self._joined():
                # The seed differs from that of the grouping that follows.
                numbered = rows.with_columns(_part=pl.col(key).hash(seed=1) % count)
                for (number,), part in numbered.partition_by("_part", as_dict=True, include_key=False).items():
                    parts[number].append(part)
        for spool in parts:
            if len(spool):
                yield pl.concat(spool.drain())

    def _joined(self) -> Iterator[pl.DataFrame]:
        held: list[pl.DataFrame] = []
        for rows in self.drain():
            held.append(rows)
            if sum(chunk.estimated_size() for chunk in held) > SLICE_BYTES / 3:
                yield pl.concat(held)
                held = []
        if held:
            yield pl.concat(held)
