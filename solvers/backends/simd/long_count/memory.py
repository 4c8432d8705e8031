"""How much memory each thread of a count may use."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from nqsolve.errors import InputError, Setting
from nqsolve.wording import megabytes

_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def default_memory() -> int:
    """Half of what is free, or of the limit of this container or batch job if that is less."""
    return int(min([psutil.virtual_memory().available, *_limits()])) // 2


def require_memory(memory: int, needed: int) -> None:
    """Refuse a count that may not use the bytes that one thread needs."""
    if memory < needed:
        enough = megabytes(needed + 500_000)  # rounded up, so that this figure is accepted
        raise InputError(
            f"this count needs {enough} for one thread, and may use only "
            f"{megabytes(memory)}: raise ",
            Setting("memory"),
        )


def _limits() -> Iterator[int]:
    """Those of Linux's control groups, in either version: this process's, and all above it."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            file = {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controllers)
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents) if file else ():
                with suppress(OSError, ValueError):  # absent, or "max"
                    yield int((_GROUPS / controllers / folder / str(file)).read_text())
