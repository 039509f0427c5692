"""The files under some paths, read straight out of any archives. Nothing is unpacked, so no member can escape."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self

from pers_graph.errors import BadInput

from .streams import BUFFER_BYTES, File, as_utf8
from .workbooks import WORKBOOK_SUFFIX, sheets

Paths = str | Path | Sequence[str | Path]

EXPANSION = 200
FREE_EXPANSION_BYTES = 64 << 20
ARCHIVE_DEPTH = 4
ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", "")
COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ\0": lzma.open}
COMPRESSIONS |= {b"BZh%d" % level: bz2.open for level in range(1, 10)}
ZIP_MAGIC, TAR_MAGIC, TAR_MAGIC_AT, TAR_HEADER_BYTES = b"PK\x03\x04", b"ustar", 257, 512
OLD_EXCEL_MAGIC, PARQUET_MAGIC = b"\xd0\xcf\x11\xe0", b"PAR1"
DAMAGE = (EOFError, tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


def existing(paths: Paths) -> list[Path]:
    listed = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
    for path in listed:
        if not path.exists():
            raise BadInput(f"{path} does not exist. Check the path.")
    return listed


def files(paths: Paths, suffixes: Sequence[str], encoding: str | None = None) -> Iterator[File]:
    """Each file that is named outright, and those with one of `suffixes` in folders and archives.

    Text comes out as UTF-8, whatever `encoding` it was saved in.
    """
    seen = set()
    for given in existing(paths):
        inside = sorted(path for path in given.rglob("*") if path.is_file() and not _hidden(path.relative_to(given)))
        for path in inside if given.is_dir() else [given]:
            if path.resolve() not in seen and (path == given or path.suffix.lower() in (*suffixes, *ARCHIVES)):
                seen.add(path.resolve())
                with _open(path) as stream:
                    unpacker = _Unpacker(path, suffixes, encoding)
                    yield from unpacker.unpack(File(str(path), stream), wanted=path == given)


def _open(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error


def _hidden(path: Path | PurePosixPath) -> bool:
    """Also what macOS adds to an archive, and Excel beside an open workbook."""
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in path.parts)


def _other_spreadsheet(file: File) -> BadInput:
    return BadInput(f"{file.name} is a kind of spreadsheet that cannot be read. Save it as .xlsx, with no password.")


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

    def __init__(self, path: Path, suffixes: Sequence[str], encoding: str | None) -> None:
        self._path, self._suffixes, self._encoding = path, suffixes, encoding
        self._limit = max(FREE_EXPANSION_BYTES, EXPANSION * path.stat().st_size)
        self._expanded = [0] * (ARCHIVE_DEPTH + 2)

    def unpack(self, file: File, wanted: bool = False, depth: int = 0) -> Iterator[File]:
        if depth > ARCHIVE_DEPTH:
            raise BadInput(f"{self._path} nests archives over the limit of {ARCHIVE_DEPTH} deep. Unpack it first.")
        head = file.stream.peek(TAR_HEADER_BYTES)
        with self.naming_damage():
            if opener := next((opener for magic, opener in COMPRESSIONS.items() if head.startswith(magic)), None):
                yield from self._inner(file.name, opener(file.stream), depth, wanted)
            elif head.startswith(ZIP_MAGIC):
                yield from self._zip(file, depth, wanted)
            elif head.startswith(TAR_MAGIC, TAR_MAGIC_AT):
                yield from self._tar(file, depth)
            elif wanted or file.path.suffix in self._suffixes:
                if head.startswith(OLD_EXCEL_MAGIC):
                    raise _other_spreadsheet(file)
                yield as_utf8(file, self._encoding) if self._encoding and not head.startswith(PARQUET_MAGIC) else file

    def _inner(self, name: str, stream: IO[bytes], depth: int, wanted: bool = False) -> Iterator[File]:
        counted = io.BufferedReader(_Counted(stream, self, depth), BUFFER_BYTES)
        yield from self.unpack(File(name, counted), wanted, depth + 1)

    def _zip(self, file: File, depth: int, wanted: bool) -> Iterator[File]:
        if file.path.suffix == ".ods":
            raise _other_spreadsheet(file)
        with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
            self.check(sum(member.file_size for member in archive.infolist()))
            if file.path.suffix == WORKBOOK_SUFFIX:
                if wanted or WORKBOOK_SUFFIX in self._suffixes:
                    yield from sheets(file.name, stream)
                return
            for member in archive.infolist():
                if not member.is_dir() and not _hidden(PurePosixPath(member.filename)):
                    try:
                        opened = archive.open(member)
                    except RuntimeError as error:  # A password, or a rare compression.
                        raise BadInput(f"{file.name} cannot be opened: {error}. Unpack it first.") from error
                    yield from self._inner(f"{file.name}/{member.filename}", opened, depth)

    def _tar(self, file: File, depth: int) -> Iterator[File]:
        with tarfile.open(fileobj=file.stream, mode="r|", bufsize=BUFFER_BYTES, tarinfo=_WholeTar) as archive:
            for member in archive:
                self.check(member.size)
                if (
                    member.isfile()
                    and not _hidden(PurePosixPath(member.name))
                    and (opened := archive.extractfile(member))
                ):
                    yield from self._inner(f"{file.name}/{member.name}", opened, depth)
        while file.stream.read(BUFFER_BYTES):  # A compression's checksum comes last.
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
