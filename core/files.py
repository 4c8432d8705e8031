"""Output files, written whole or not at all, and never over an input or stored results."""

import errno
import os
import re
import shutil
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from nqsolve.errors import InputError
from nqsolve.wording import printable

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_SHARING_VIOLATION = 32


_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}\.part")
_DAY = 86_400
# We write no such file, and cannot know which of them a user's solver imports.
_CODE = re.compile(r"(?i)\.(py|[cm]?js|ts|[ch](pp)?|cc|cxx|java|rb|pl|php|lua|jl|rs|go|hs|sh)")

Stored = Literal["record", "checkpoint"]


def check_output(
    path: Path, inputs: Iterable[Path | str] = (), continues: Stored | None = None
) -> None:
    """Refuse, before any work is done, a path that cannot be written or holds what must be kept.

    That is an input, or stored results other than those that the caller `continues`.
    """
    name = printable(str(path))
    kind = _stored_in(path)
    if kind and kind != continues:
        raise InputError(f"{name} is a {kind}, which would be lost: choose another output file")
    if os.path.lexists(path) and not kind and any(same_file(path, each) for each in inputs):
        raise InputError(f"{name} is an input of this command: choose another output file")
    if _CODE.fullmatch(Path(os.path.realpath(path)).suffix) and os.path.lexists(path):
        raise InputError(f"{name} is source code, which would be lost: choose another output file")
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:  # too long a name, or a folder that may not be entered
        raise InputError(f"cannot write {name}: {str(error.strerror).lower()}") from None
    if path.is_dir():
        raise InputError(f"cannot write {name}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {name}: its folder does not exist")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {name}: permission denied")
    if sys.platform == "win32" and _is_held_open(path):
        raise InputError(f"cannot write {name}: another program has it open")


def same_file(path: Path, other: Path | str) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def _stored_in(path: Path) -> Stored | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            opening = file.read(1024)
        if opening.startswith(b"\x1f\x8b"):
            opening = zlib.decompressobj(31).decompress(opening, 128)
    except (OSError, zlib.error):
        return None
    if opening.startswith(b"SQLite format 3") and opening[68:72] == b"NQsv":
        return "checkpoint"
    return "record" if b'"nqsolve-record"' in opening.replace(b"\0", b"") else None


def _is_held_open(path: Path) -> bool:
    """Windows cannot replace an open file, nor rename it, even to the name that it has."""
    try:
        if path.is_file():
            path.rename(path)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on the error of a failed write, such as a full disk's, which has none."""
    try:
        yield
    except OSError as error:
        if not error.filename and error.errno in _WRITE_FAILURES:
            error.filename = printable(str(path))
        raise


@contextmanager
def writing_whole(
    path: Path, continues: Stored | None = None, one_of_many: bool = False
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an exception.

    For `one_of_many` new files, it does not wait for the disk, nor search the folder again.
    """
    check_output(path, continues=continues)
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with naming(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    if not one_of_many:
        _remove_dead_drafts(target)
    try:
        with naming(path), draft.open("xb") as stream, locked(draft):
            yield stream
            stream.close()  # Windows cannot rename an open file
            if not one_of_many:  # or a power cut could leave the new name on no data
                _sync(draft, os.O_RDWR)
            if target.exists():
                shutil.copymode(target, draft)
            check_output(path, continues=continues)  # the work may have taken hours
            draft.replace(target)
        if not one_of_many:
            with suppress(OSError):  # not every system can sync a folder
                _sync(target.parent, os.O_RDONLY)
    except OSError as error:
        if error.filename == str(draft):  # a name that the user never chose
            error.filename = printable(str(path))
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Hold a lock on the file itself, which no kill can leave behind. False if there are no locks.

    Windows has none of these, but refuses to replace or remove a file that is open.
    """
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    with path.open("ab") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = True
        except BlockingIOError:
            raise InputError(f"another nqsolve is writing {printable(str(path))}") from None
        except OSError:
            held = False
        yield held


def _remove_dead_drafts(target: Path) -> None:
    """Those that killed commands left. Other files' get a day: a lock may not reach other hosts."""
    for draft in target.parent.glob(".*.part"):
        with suppress(OSError, InputError):
            if (named := _DRAFT.fullmatch(draft.name)) and draft.is_file():
                is_old = time.time() - draft.stat().st_mtime > _DAY
                with locked(draft) as held:
                    is_dead = held or sys.platform == "win32"
                    if is_dead and (is_old or named[1] == target.name[:100]):
                        draft.unlink()


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
