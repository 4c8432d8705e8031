"""Output files, written whole or not at all, and never over an input."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nqsolve.errors import InputError
from nqsolve.wording import printable

_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_SHARING_VIOLATION = 32


def check_output(path: Path, inputs: Iterable[Path | str] = ()) -> None:
    """Refuse, before any work is done, a path that is an input or cannot be written."""
    name = printable(str(path))
    for source in inputs:
        with suppress(OSError):
            if path.samefile(source):
                raise InputError(f"{name} is an input of this command: choose another output file")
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
def writing_whole(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an exception."""
    check_output(path)
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with naming(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with naming(path), draft.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):  # a name that the user never chose
            error.filename = printable(str(path))
        raise
    finally:
        draft.unlink(missing_ok=True)
