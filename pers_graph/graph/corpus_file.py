"""A build's copy of all reviews, tips and events as numbers, so that an update need not read the whole graph.

The file has rows of one width, and no id or text: keys, which are hashes of ids, stand in their place. It is the one
file of a build that changes. Rows are only appended, or overwritten with zeros, so a killed job leaves it sound.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.errors import NeedsBuild
from pers_graph.graph.erased import Kind

REVIEW, TIP = -1, -2  # the kinds of row that are no event
NO_KEY = 0
KEYS = ("review", "user", "place")
UNSAID = np.iinfo(np.int16).min  # the polarity of an aspect that a text does not mention
POLARITY_STEPS = 1000  # The graph holds polarities to three digits.
ERASED_KEYS = "erased.keys"
_NO_DAY = np.iinfo(np.int32).min
_COLUMNS = pl.Schema(
    dict.fromkeys(KEYS, pl.UInt64())
    | {"day": pl.Int32(), "stars": pl.Float32(), "kind": pl.Int8()}
    | {"established": pl.Boolean()}  # whether the author was, when the place's quotes were last chosen
    | {"update": pl.UInt32()}  # the number of the update that added the row
)


def keys_of(kind: Kind, ids: pl.Series) -> pl.Series:
    """A null id has NO_KEY."""
    return (ids.cast(pl.String).hash(KEYS.index(kind)) * ids.is_not_null().cast(pl.UInt64)).alias(kind)


def _prefix() -> str:
    """Hashes may differ between releases of polars, so a file's name says which it has."""
    return f"corpus.{keys_of('user', pl.Series(['user'])).item():016x}."


def polarity_columns(aspects: int) -> list[str]:
    return [f"polarity{number}" for number in range(aspects)]


class CorpusFile:
    def __init__(self, folder: Path, aspects: int) -> None:
        self.polarities = polarity_columns(aspects)
        self.schema = pl.Schema(_COLUMNS | dict.fromkeys(self.polarities, pl.Int16()))
        self._type = np.dtype([(name, pl.Series(dtype=kind).to_numpy().dtype) for name, kind in self.schema.items()])
        self._path = folder / f"{_prefix()}{self._type.itemsize}"

    def read(self, updates: int) -> pl.DataFrame:
        """The rows, each with its position `at`. Those that a later, unfinished update added are removed."""
        if not self._path.is_file():
            raise NeedsBuild(f"The file {self._path} is missing. Run `pers build` to make it again.")
        self._path.with_name(ERASED_KEYS).unlink(missing_ok=True)
        rows = _mapped(self._path, self._type)
        table = pl.DataFrame({name: np.array(rows[name]) for name in self.schema}).with_row_index("at")
        self.remove(table.filter(pl.col("update") > updates)["at"])
        table = table.filter(pl.col("place") != NO_KEY, pl.col("update") <= updates)
        return table.with_columns(pl.col("day").replace(_NO_DAY, None), pl.col("stars").fill_nan(None))

    def append(self, table: pl.DataFrame) -> None:
        rows = np.empty(table.height, self._type)
        filled = table.with_columns(pl.col("day").fill_null(_NO_DAY))
        for name in self.schema:
            rows[name] = filled[name].to_numpy()
        with self._path.open("ab") as file:
            file.truncate(file.tell() - file.tell() % self._type.itemsize)  # A crash may have cut the last row short.
            file.write(rows.data)
            file.flush()
            os.fsync(file.fileno())
        # Someone may have been erased after these rows were read from the graph.
        with suppress(FileNotFoundError):
            _remove_keys(self._path, np.fromfile(self._path.with_name(ERASED_KEYS), np.uint64))

    def remove(self, positions: pl.Series) -> None:
        _blank(self._path, self._type.itemsize, positions.to_numpy())

    def flip_established(self, positions: pl.Series) -> None:
        if len(positions):
            rows = np.memmap(self._path, self._type, "r+", shape=_length(self._path, self._type))
            rows["established"][positions.to_numpy()] ^= True
            rows.flush()


def forget(builds: Path, kind: Kind, ids: Sequence[str]) -> None:
    """Remove the rows of erased users, reviews or places from the file of each build, also one that is under way."""
    keys = keys_of(kind, pl.Series(ids, dtype=pl.String)).to_numpy()
    for folder in builds.glob("*/"):
        with suppress(FileNotFoundError):  # A build may be cleared away meanwhile.
            with (folder / ERASED_KEYS).open("ab") as noted:
                noted.write(keys.tobytes())
            for path in folder.glob("corpus.*"):
                if path.name.startswith(_prefix()):
                    _remove_keys(path, keys)
                else:
                    path.unlink()


def _remove_keys(path: Path, keys: NDArray[np.uint64]) -> None:
    width = int(path.suffix.removeprefix("."))
    rows = _mapped(path, np.dtype({"names": KEYS, "formats": [np.uint64] * len(KEYS), "itemsize": width}))
    _blank(path, width, np.flatnonzero(np.any([np.isin(rows[name], keys) for name in KEYS], axis=0)))


def _blank(path: Path, width: int, positions: NDArray[Any]) -> None:
    if len(positions):
        rows = np.memmap(path, np.uint8, "r+", shape=(path.stat().st_size // width, width))
        rows[positions] = 0
        rows.flush()


def _length(path: Path, row: np.dtype[Any]) -> int:
    return path.stat().st_size // row.itemsize


def _mapped(path: Path, row: np.dtype[Any]) -> NDArray[Any]:
    length = _length(path, row)
    return np.memmap(path, row, "r", shape=length) if length else np.empty(0, row)
