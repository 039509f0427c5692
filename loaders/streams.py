"""An open file, and its text."""

import codecs
import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import IO, Any

from pers_graph.errors import BadInput

RECORD_BYTES = 16 << 20
BUFFER_BYTES = 1 << 18


@dataclass(frozen=True)
class File:
    """Readable until the next file is asked for. `name` is its path, through any archives."""

    name: str
    stream: "io.BufferedReader[Any]"

    @property
    def path(self) -> PurePosixPath:
        """In lower case, and without the suffix of a compression."""
        path = PurePosixPath(self.name.lower())
        return path.with_suffix("") if path.suffix in (".gz", ".bz2", ".xz") else path

    def lines(self, first: int = 1) -> Iterator[str]:
        """`first` is the number of the line that the stream is at."""
        text = io.TextIOWrapper(self.stream, encoding="utf-8-sig", newline="")
        number = first
        try:
            while line := text.readline(RECORD_BYTES + 1):
                if len(line) > RECORD_BYTES:
                    raise too_long(self, number)
                yield line
                number += 1
        except UnicodeDecodeError as error:
            raise _not_text(self, number, error) from error

    def starting_with(self, taken: bytes) -> "File":
        """The file with bytes put back that were read from it."""
        return file_of(self.name, chain([taken], iter(partial(self.stream.read, BUFFER_BYTES), b"")))

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(self.stream, copy)
                copy.seek(0)
                yield copy


def file_of(name: str, chunks: Iterator[bytes]) -> File:
    return File(name, io.BufferedReader(_Chunks(chunks), BUFFER_BYTES))


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._left = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size


def as_utf8(file: File, encoding: str) -> File:
    try:
        text = io.TextIOWrapper(file.stream, encoding=encoding, newline="")
    except LookupError:
        raise BadInput(f"No encoding is named {encoding!r}. Common ones are windows-1252 and utf-16.") from None

    def chunks() -> Iterator[bytes]:
        line = 1
        try:
            while chunk := text.read(BUFFER_BYTES):
                yield chunk.encode()
                line += chunk.count("\n")
        except UnicodeError as error:
            raise BadInput(
                f"{file.name} is not {encoding} text, at or after line {line} ({error}). Pass another --encoding."
            ) from error

    return file_of(file.name, chunks())


def decoded(file: File, content: bytes, first_line: int = 1) -> str:
    try:
        return content.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError as error:
        raise _not_text(file, first_line, error) from error


def _not_text(file: File, line: int, error: UnicodeDecodeError) -> BadInput:
    """`line` is where the bytes start that could not be decoded as a whole."""
    line += error.object[: error.start].count(b"\n")
    return BadInput(
        f"{file.name}, line {line}: this is not UTF-8 text. Name the file's encoding, as in --encoding windows-1252 "
        "(Excel's CSV) or --encoding utf-16 (its Unicode text)."
    )


def too_long(file: File, line: int) -> BadInput:
    return BadInput(f"{file.name}, line {line}: a record is over the limit of {RECORD_BYTES >> 20} MiB. Remove it.")
