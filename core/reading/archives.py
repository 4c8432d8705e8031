"""The files in a folder or an archive. Nothing is unpacked to disk."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from nqsolve.reading.text import (
    MAX_FILE_BYTES,
    Malformed,
    cannot_read,
    expanded,
    read_bytes,
    too_large,
)
from nqsolve.wording import describe_error

MAX_MEMBERS = 100_000
MAX_EXPANDED_BYTES = 256 << 20
MAX_DEPTH = 32

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Member:
    """A file, with its path from the folder or the archive that was named, that one included."""

    parts: Parts
    load: Callable[[str], bytes] | None  # takes the name to use in errors; None if not a file

    def matches(self, globs: Sequence[str]) -> bool:
        """A glob may match the file's name, or its path from any folder above it."""
        tails = ("/".join(self.parts[start:]).lower() for start in range(len(self.parts)))
        return any(fnmatchcase(tail, glob.lower()) for tail in tails for glob in globs)


class _PastLimit(Malformed):
    pass


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(_ARCHIVE_SUFFIXES)


def natural_order(member: Member) -> list[list[str | tuple[int, str]]]:
    """Runs of digits compare as numbers, so that 2 comes before 10."""
    return [
        [
            (len(piece.lstrip("0")), piece.lstrip("0")) if index % 2 else piece
            for index, piece in enumerate(re.split(r"([0-9]+)", part.lower()))
        ]
        for part in member.parts
    ]


class Lister:
    """Lists folders and archives. The limits hold for all that one lister is given."""

    def __init__(self) -> None:
        self._members = self._bytes = 0

    def members(self, path: Path, name: str) -> list[Member]:
        root = Path(os.path.abspath(path)).parts[1:]  # noqa: PTH100 (a link keeps its own name)
        try:
            found = list(self._folder(path, root) if path.is_dir() else self._archive(path, root))
        except Malformed as error:
            raise error.within(name) from None
        except OSError as error:
            raise cannot_read(name, error) from None
        return sorted(found, key=lambda member: (natural_order(member), member.parts))

    def _folder(self, folder: Path, root: Parts, depth: int = 0) -> Iterator[Member]:
        if depth > MAX_DEPTH:
            raise _PastLimit(f"its folders are nested deeper than the limit of {MAX_DEPTH}")
        for path in folder.iterdir():
            self._charge(members=1)
            parts, hidden = (*root, path.name), path.name.startswith(".")
            try:
                if path.is_dir() and not path.is_symlink() and not hidden:
                    yield from self._folder(path, parts, depth + 1)
                elif path.is_file() and is_archive(path) and not hidden:
                    yield from list(self._archive(path, parts))
                else:
                    yield Member(parts, partial(read_bytes, path) if path.is_file() else None)
            except _PastLimit:
                raise
            except (Malformed, OSError) as error:
                yield Member(parts, DamagedMember(error))

    def _archive(self, path: Path, root: Parts) -> Iterator[Member]:
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"
            file.seek(0)
            try:
                # As when unpacking, the last file of a name is the one that counts.
                files = dict(self._zip(file) if zipped else self._tar(file))
            except (Malformed, MemoryError):
                raise
            except Exception as error:  # each decompressor has errors of its own
                cause = f"it is damaged, or is not an archive ({describe_error(error)})"
                raise Malformed(cause) from None
        for name, load in files.items():
            parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
            if len(parts) > MAX_DEPTH + 1:
                raise _PastLimit(f"its folders are nested deeper than the limit of {MAX_DEPTH}")
            yield Member((*root, *parts), load)

    def _zip(self, file: io.BufferedReader) -> Iterator[tuple[str, Callable[[str], bytes] | None]]:
        import stat
        import zipfile

        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            if _stated_entries(file) not in (len(entries) % 0x10000, 0xFFFF):
                raise Malformed("it is damaged: its index has lost some of its files")
            self._charge(len(entries), sum(entry.file_size for entry in entries))
            for entry in entries:
                if entry.flag_bits & 1:
                    raise Malformed("it needs a password: unpack it first")
                if stat.S_ISLNK(entry.external_attr >> 16):
                    yield entry.filename, None
                elif not entry.is_dir():
                    with archive.open(entry) as stream:
                        yield entry.filename, _held(stream.read, entry.file_size)

    def _tar(self, file: io.BufferedReader) -> Iterator[tuple[str, Callable[[str], bytes] | None]]:
        import tarfile

        # Expanding it first bounds its headers too, and checks the checksum at its end.
        data = _decompressing(file).read(MAX_EXPANDED_BYTES - self._bytes + 1)
        self._charge(size=len(data))
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for entry in archive:
                self._charge(members=1, size=entry.size if entry.issparse() else 0)
                if entry.isfile() and (stream := archive.extractfile(entry)):
                    yield entry.name, _held(stream.read, entry.size)
                elif not entry.isdir():
                    yield entry.name, None
            # tarfile stops at the first bad or zeroed header. At the true end, only zeros follow.
            rest = len(data) - archive.offset
            if rest < tarfile.BLOCKSIZE or data.count(0, archive.offset) < rest:
                raise Malformed("it is damaged or cut short")

    def _charge(self, members: int = 0, size: int = 0) -> None:
        self._members += members
        self._bytes += size
        if self._members > MAX_MEMBERS:
            raise _PastLimit(f"that is more than the limit of {MAX_MEMBERS:,} files")
        if self._bytes > MAX_EXPANDED_BYTES:
            raise _PastLimit(f"that expands past the limit of {MAX_EXPANDED_BYTES >> 20} MiB")


@dataclass(frozen=True)
class DamagedMember:
    """The `load` of a folder or an archive, inside a folder, that could not be listed."""

    error: Malformed | OSError

    def __call__(self, name: str) -> bytes:
        if isinstance(self.error, OSError):
            raise cannot_read(name, self.error)
        raise self.error.within(name)


def _stated_entries(file: io.BufferedReader) -> int:
    """How many files a zip's last record counts, which zipfile does not check."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 0x10000 - 22))
    return int.from_bytes(file.read().rpartition(b"PK\5\6")[2][6:8], "little")


def _held(read: Callable[[int], bytes], size: int) -> Callable[[str], bytes]:
    return _refuse if size > MAX_FILE_BYTES else partial(expanded, read(size))


def _refuse(name: str) -> bytes:
    raise too_large(name)


def _decompressing(file: io.BufferedReader) -> io.BufferedIOBase:
    start = file.peek(6)
    if start.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.GzipFile(fileobj=file)
    if start.startswith(b"BZh"):
        import bz2

        return bz2.BZ2File(file)
    if start.startswith(b"\xfd7zXZ"):
        import lzma

        return lzma.LZMAFile(file)
    return file
