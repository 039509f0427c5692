"""The files under some paths, read straight out of any archives. Nothing is unpacked, so no member can escape."""

import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from pers_graph.errors import BadInput

Paths = str | Path | Sequence[str | Path]

RECORD_BYTES = 16 << 20
EXPANSION = 200
FREE_EXPANSION_BYTES = 64 << 20
ARCHIVE_DEPTH = 4
ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", "")
COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ\0": lzma.open}
DAMAGE = (EOFError, tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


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

    def lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(self.stream, encoding="utf-8-sig", newline="")
        try:
            for number, line in enumerate(iter(lambda: text.readline(RECORD_BYTES + 1), ""), 1):
                if len(line) > RECORD_BYTES:
                    raise too_long(self, number)
                yield line
        except UnicodeDecodeError as error:
            raise BadInput(f"{self.name} is not UTF-8 text ({error.reason}). Save it as UTF-8, and in full.") from error

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(self.stream, copy)
                copy.seek(0)
                yield copy


def too_long(file: File, line: int) -> BadInput:
    return BadInput(f"{file.name}, line {line}: a record is over the limit of {RECORD_BYTES >> 20} MiB. Remove it.")


def existing(paths: Paths) -> list[Path]:
    listed = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    for path in listed:
        if not path.exists():
            raise BadInput(f"{path} does not exist. Check the path.")
    return listed


def files(paths: Paths, suffixes: Sequence[str]) -> Iterator[File]:
    """Each file that is named outright, and those with one of `suffixes` in folders and archives."""
    seen = set()
    for given in existing(paths):
        inside = sorted(path for path in given.rglob("*") if path.is_file() and not _hidden(path.relative_to(given)))
        for path in inside if given.is_dir() else [given]:
            if path.resolve() not in seen and (path == given or path.suffix.lower() in (*suffixes, *ARCHIVES)):
                seen.add(path.resolve())
                with _open(path) as stream:
                    unpacker = _Unpacker(path, suffixes)
                    yield from unpacker.unpack(File(str(path), stream), wanted=path == given)


def _open(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error


def _hidden(path: Path | PurePosixPath) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)


class _WholeTar(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """Left alone, tarfile takes an archive that is cut between two members for a whole one."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise EOFError(error) from error


class _Unpacker:
    """Opens one file on disk, layer by layer, and counts what comes out of it."""

    def __init__(self, path: Path, suffixes: Sequence[str]) -> None:
        self._path, self._suffixes = path, suffixes
        self._limit = max(FREE_EXPANSION_BYTES, EXPANSION * path.stat().st_size)
        self._expanded = [0] * (ARCHIVE_DEPTH + 2)

    def unpack(self, file: File, wanted: bool = False, depth: int = 0) -> Iterator[File]:
        if depth > ARCHIVE_DEPTH:
            raise BadInput(f"{self._path} nests archives over the limit of {ARCHIVE_DEPTH} deep. Unpack it first.")
        head = file.stream.peek(512)
        with self.naming_damage():
            if opener := next((opener for magic, opener in COMPRESSIONS.items() if head.startswith(magic)), None):
                yield from self._inner(file.name, opener(file.stream), depth, wanted)
            elif head.startswith(b"PK\x03\x04"):
                yield from self._zip(file, depth)
            elif head[257:262] == b"ustar":
                yield from self._tar(file, depth)
            elif wanted or file.path.suffix in self._suffixes:
                yield file

    def _inner(self, name: str, stream: IO[bytes], depth: int, wanted: bool = False) -> Iterator[File]:
        counted = io.BufferedReader(_Counted(stream, self, depth), 1 << 18)
        yield from self.unpack(File(name, counted), wanted, depth + 1)

    def _zip(self, file: File, depth: int) -> Iterator[File]:
        if file.path.suffix in (".xlsx", ".ods"):
            raise BadInput(f"{file.name} is a spreadsheet. Save it as CSV (UTF-8).")
        with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
            self.check(sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                if not member.is_dir() and not _hidden(PurePosixPath(member.filename)):
                    try:
                        opened = archive.open(member)
                    except RuntimeError as error:  # A password, or a rare compression.
                        raise BadInput(f"{file.name} cannot be opened: {error}. Unpack it first.") from error
                    yield from self._inner(f"{file.name}/{member.filename}", opened, depth)

    def _tar(self, file: File, depth: int) -> Iterator[File]:
        with tarfile.open(fileobj=file.stream, mode="r|", bufsize=1 << 18, tarinfo=_WholeTar) as archive:
            for member in archive:
                self.check(member.size)
                if (
                    member.isfile()
                    and not _hidden(PurePosixPath(member.name))
                    and (opened := archive.extractfile(member))
                ):
                    yield from self._inner(f"{file.name}/{member.name}", opened, depth)
        while file.stream.read(1 << 20):  # A compression's checksum comes last.
            pass

    def count(self, size: int, depth: int) -> None:
        self._expanded[depth] += size
        self.check(self._expanded[depth])

    def check(self, size: int) -> None:
        if size > self._limit:
            raise BadInput(f"{self._path} expands over the limit of {EXPANSION} times its size. Unpack it first.")

    @contextmanager
    def naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (*DAMAGE, OSError) as error:
            raise BadInput(f"{self._path} is truncated or damaged ({error}). Download it again.") from error


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], unpacker: _Unpacker, depth: int) -> None:
        self._stream, self._unpacker, self._depth = stream, unpacker, depth

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._unpacker.naming_damage():
            data = self._stream.read(len(buffer))
        self._unpacker.count(len(data), self._depth)
        buffer[: len(data)] = data
        return len(data)
