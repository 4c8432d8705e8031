"""A Dask cluster that only the holders of a key file can join or use.

The command starts the scheduler, and writes its address and throwaway TLS keys to that file.
Whoever reaches a plain Dask port can run any code, and Dask's web pages serve logs to anyone.
"""

import asyncio
import json
import os
import pickle
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from nqsolve.errors import GaveUp, InputError
from nqsolve.files import check_output, locked
from nqsolve.solvers.running.isolation.channel import Child, ChildLost, open_channel
from nqsolve.wording import describe_error, printable, quoted

SUFFIX = ".key"
_OPENING = '{"format": "nqsolve-cluster"'
_CONNECT_SECONDS = 10


def dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError('a cluster needs Dask: pip install ".[cluster]"') from None
    return distributed


@contextmanager
def scheduling(path: Path) -> Iterator[tuple[str, Any]]:
    """The address of a new scheduler, and the keys to it. It and the file last for this block."""
    check_output(path)
    try:
        security = dask().Security.temporary()
    except ImportError:
        raise InputError('keys need cryptography: pip install ".[cluster]"') from None
    keys = {"key": security.tls_client_key, "certificate": security.tls_client_cert}
    if os.path.lexists(path):
        if not path.is_file() or not _OPENING.encode().startswith(
            path.read_bytes()[: len(_OPENING)]
        ):
            raise InputError(f"{printable(str(path))} is some other file: name a new one")
        with locked(path):  # so the command that wrote it is dead
            pass
        path.unlink()
    with ExitStack() as stack:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        stack.callback(path.unlink, missing_ok=True)
        stack.enter_context(locked(path))
        child = stack.enter_context(closing(Child(__name__)))
        host = os.environ.get("NQSOLVE_HOST") or socket.gethostname()
        try:
            address = next(child.ask((host, keys)))
        except ChildLost:
            address = GaveUp("the scheduler did not start")
        if isinstance(address, Exception):
            raise address
        path.write_text(json.dumps({"format": "nqsolve-cluster", "address": address} | keys))
        yield address, security


def main() -> None:
    """The scheduler's process, which ends with the command."""
    requests, send = open_channel()
    host, keys = pickle.load(requests)

    async def schedule() -> None:
        scheduler = _without_web(dask().Scheduler)
        options = {"protocol": "tls", "security": _security(keys), "dashboard": False}
        async with scheduler(host=socket.gethostbyname(host), port=0, **options) as started:
            send(started.address)
            await asyncio.to_thread(requests.read)

    try:
        asyncio.run(schedule())
    except (OSError, RuntimeError, ValueError) as error:
        cause = describe_error(error.__cause__ or error)
        send(InputError(f"cannot listen on {quoted(host)} ({cause}): set NQSOLVE_HOST"))


def work(path: Path, threads: int, note: Callable[[str], object]) -> None:
    """Be a worker until the scheduler ends. The file may come later, or be an earlier job's."""
    name = printable(str(path))
    if path.suffix != SUFFIX or not path.parent.is_dir():
        raise InputError(f"{name} is not a {SUFFIX} file in a folder that exists")
    dask()
    note(f"Waiting for the command that writes {name}.")
    while not ((card := _card(path)) and _has_worked(card, threads, note)):
        time.sleep(0.5)


def _card(path: Path) -> dict[str, str] | None:
    with suppress(FileNotFoundError), path.open("rb") as file:
        # Whoever can write this file chooses the code that a worker runs.
        status, name = os.fstat(file.fileno()), printable(str(path))
        if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
            raise InputError(f"{name} must belong to you, and be closed to everyone else")
        text = file.read(1 << 16).decode("latin-1")
        if not _OPENING.startswith(text[: len(_OPENING)]):
            raise InputError(f"{name} is not a cluster's key file")
        with suppress(ValueError):  # it is still being written
            return dict(json.loads(text))
    return None


def _has_worked(card: dict[str, str], threads: int, note: Callable[[str], object]) -> bool:
    from distributed.comm.addressing import get_address_host_port

    try:
        with socket.create_connection(get_address_host_port(card["address"]), 5) as probe:
            host = probe.getsockname()[0]  # it listens only on the way to the scheduler
    except OSError:
        return False
    joined = threading.Event()

    async def serve() -> None:
        options = {"nthreads": threads, "death_timeout": _CONNECT_SECONDS, "dashboard": False}
        # Near its own limit Dask would pause for ever. A count keeps within the job's, or refuses.
        options["memory_limit"] = 0
        worker = _without_web(dask().Worker)
        async with worker(card["address"], host=host, security=_security(card), **options) as it:
            joined.set()
            note(f"Working for {printable(card['address'])}.")
            await it.finished()

    with suppress(OSError, RuntimeError):
        asyncio.run(serve())
    return joined.is_set()


def _security(keys: dict[str, str]) -> Any:
    roles = "client", "scheduler", "worker"
    pairs = {f"tls_{role}_key": keys["key"] for role in roles}
    pairs |= {f"tls_{role}_cert": keys["certificate"] for role in roles}
    return dask().Security(require_encryption=True, tls_ca_file=keys["certificate"], **pairs)


def _without_web(node: Any) -> Any:
    """Dask has no setting for this: even with no dashboard it starts an HTTP server."""

    def start_http_server(self: Any, *_: object, **__: object) -> None:
        node.start_http_server(self, [], "127.0.0.1:0")
        self.services.pop("dashboard").stop()

    return type(node.__name__, (node,), {"start_http_server": start_http_server})
