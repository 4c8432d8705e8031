"""A connection to a Dask scheduler whose workers have this version of nqsolve."""

import math
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import nqsolve
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.running.background import awaited
from nqsolve.wording import describe_error, printable, quoted

_CONNECT_SECONDS = 4
_CENSUS_SECONDS = 2


class DaskClient:
    def __init__(self, address: str) -> None:
        self.futures: set[Any] = set()  # Dask cancels a task whose future is dropped
        self._threads, self._census_time = 0, -math.inf
        self._opened = ExitStack()
        try:
            self._client = _connect(address, self._opened)
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def threads(self) -> int:
        """How many the workers have between them. Workers come and go."""
        if time.monotonic() - self._census_time > _CENSUS_SECONDS:
            self._threads = sum(asking(self._client.nthreads).values())
            self._census_time = time.monotonic()
        return self._threads

    def submit(self, task: Callable[..., object], *arguments: object) -> Any:
        """The task's future. The caller takes it out of `futures` when it is done."""
        future = asking(lambda: self._client.submit(task, *arguments, pure=False))
        self.futures.add(future)
        return future

    def close(self) -> None:
        self.futures.clear()
        with suppress(OSError):
            self._opened.close()

    def _check_workers(self) -> None:
        def installed_version() -> str | None:  # local, so that Dask sends its code
            try:
                import nqsolve as installed
            except ImportError:
                return None
            return installed.__version__

        for worker, version in asking(lambda: self._client.run(installed_version)).items():
            _require_version(f"the worker at {printable(worker)}", version, nqsolve.__version__)


def _connect(address: str, opened: ExitStack) -> Any:
    """To the scheduler at HOST:PORT, or to one of our own, for the workers of a key file."""
    from nqsolve.solvers.running.private_cluster import SUFFIX, dask, scheduling

    open_client, security = partial(dask().Client, timeout=_CONNECT_SECONDS), None
    if address.endswith(SUFFIX):
        address, security = opened.enter_context(scheduling(Path(address)))
    elif not address.rpartition(":")[2].isdigit():
        advice = f"write HOST:PORT, or name a new {SUFFIX} file"
        raise InputError(f"{quoted(address)} is not a scheduler's address: {advice}")
    try:
        client = awaited(lambda: open_client(address, security=security, set_as_default=False))
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}") from error
    opened.callback(client.close, timeout=0.5)
    return client


def asking(request: Callable[[], Any]) -> Any:
    """Whatever goes wrong in the cluster means that there is no answer."""
    try:
        return request()
    except (InputError, GaveUp):
        raise
    except (Exception, CancelledError) as error:
        raise GaveUp(f"the cluster failed: {describe_error(error)}") from error


def begin_task(version: str) -> Callable[[], bool]:
    """For a task on a worker. The result tells whether the task's client has gone."""
    # Checked for each task, because workers may join at any time.
    _require_version("a worker", nqsolve.__version__, version)
    from distributed import get_worker

    # Dask cannot stop a running task. It only marks it.
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: task.state == "cancelled"


def _require_version(worker: str, has: str | None, needs: str) -> None:
    if has != needs:
        found = f"nqsolve {printable(has)}" if has else "no nqsolve"
        raise InputError(f"{worker} has {found}, and this job needs {needs}")
