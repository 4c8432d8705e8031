"""A connection to a Dask scheduler whose workers have this version of nqsolve."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import nqsolve
from nqsolve.errors import GaveUp, InputError, Setting
from nqsolve.solvers.running.background import awaited
from nqsolve.wording import describe_error, printable, quoted

_CONNECT_SECONDS = 4


def connect(address: str) -> Any:
    """A Dask client. Close it with `disconnect`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(Setting("scheduler"), ' needs Dask: pip install ".[cluster]"') from None
    if not address.rpartition(":")[2].isdigit():
        raise InputError(f"{quoted(address)} is not a scheduler's address: write HOST:PORT")
    open_client: Callable[..., Any] = Client
    try:
        client = awaited(
            lambda: open_client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler answers at {quoted(address)}") from error

    def installed_version() -> str | None:  # local, so that Dask sends its code
        try:
            import nqsolve as installed
        except ImportError:
            return None
        return installed.__version__

    try:
        for worker, version in asking(lambda: client.run(installed_version)).items():
            _require_version(f"the worker at {printable(worker)}", version, nqsolve.__version__)
    except BaseException:
        disconnect(client)
        raise
    return client


def disconnect(client: Any) -> None:
    with suppress(OSError):
        client.close(timeout=0.5)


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
