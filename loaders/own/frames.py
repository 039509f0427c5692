"""A polars or pandas data frame, read as the file that it would be saved as."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

import polars as pl

from ..files import Paths, files
from ..streams import File

FRAME_NAME = "frame"


@runtime_checkable
class PandasFrame(Protocol):
    """What is needed of a pandas frame, so that pandas need not be installed."""

    @property
    def index(self) -> Any: ...

    def to_csv(self, *args: Any, **options: Any) -> Any: ...


Frame = pl.DataFrame | pl.LazyFrame | PandasFrame


def files_or_frame(given: Paths | Frame, suffixes: Sequence[str], encoding: str | None) -> Iterator[File]:
    if not isinstance(given, Frame):
        yield from files(given, suffixes, encoding)
        return
    saved = io.BytesIO()
    if isinstance(given, PandasFrame):
        # An index with a name holds data. With CRLF, a text that has either half of it is quoted.
        given.to_csv(saved, index=any(given.index.names), lineterminator="\r\n")
    else:
        given.lazy().collect().write_parquet(saved, compression="lz4")
    saved.seek(0)
    yield File(FRAME_NAME, io.BufferedReader(saved))
