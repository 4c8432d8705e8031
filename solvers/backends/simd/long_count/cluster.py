"""The pool that counts units on the workers of a Dask scheduler."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import nqsolve
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.backends.simd.count_unit import Tally
from nqsolve.solvers.backends.simd.long_count.pool import Batch, Delivery, count_batch
from nqsolve.solvers.running.background import awaited
from nqsolve.wording import describe_error, printable, quoted

_CONNECT_SECONDS = 4
_CENSUS_SECONDS = 2


class Cluster:
    batch_seconds = 0.5  # Dask spends about 10 ms on a task

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from None
        if not address.rpartition(":")[2].isdigit():
            raise InputError(f"{quoted(address)} is not a scheduler's address: write HOST:PORT")
        connect: Callable[..., Any] = Client
        try:
            self._client = awaited(
                lambda: connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"no Dask scheduler answers at {quoted(address)}") from error
        self._futures: set[Any] = set()  # Dask cancels a task whose future is dropped
        self._hands, self._census_time = 0, -float("inf")
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def capacity(self) -> int:
        if time.monotonic() - self._census_time > _CENSUS_SECONDS:
            self._hands = sum(_asking(self._client.nthreads).values())
            self._census_time = time.monotonic()
        return self._hands

    def submit(self, batch: Batch, middle: int, deliver: Delivery) -> None:
        version = nqsolve.__version__
        future = _asking(
            lambda: self._client.submit(count_on_worker, version, batch, middle, pure=False)
        )

        def tallies() -> list[Tally]:
            self._futures.discard(future)
            result: list[Tally] = _asking(future.result)
            return result

        self._futures.add(future)
        future.add_done_callback(lambda _: deliver(batch, tallies))

    def close(self) -> None:
        self._futures.clear()
        with suppress(OSError):
            self._client.close(timeout=0.5)

    def _check_workers(self) -> None:
        def installed_version() -> str | None:  # local, so that Dask sends its code
            try:
                import nqsolve as installed
            except ImportError:
                return None
            return installed.__version__

        for worker, version in _asking(lambda: self._client.run(installed_version)).items():
            _require_version(f"the worker at {printable(worker)}", version, nqsolve.__version__)


def count_on_worker(version: str, batch: Batch, middle: int) -> list[Tally]:
    # Checked for each task, because workers may join at any time.
    _require_version("a worker", nqsolve.__version__, version)
    from distributed import get_worker

    # Dask cannot stop a running task. It only marks one whose client has gone.
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return count_batch(batch, middle, lambda: task.state == "cancelled")


def _require_version(worker: str, has: str | None, needs: str) -> None:
    if has != needs:
        found = f"nqsolve {printable(has)}" if has else "no nqsolve"
        raise InputError(f"{worker} has {found}, and this count needs {needs}")


def _asking(request: Callable[[], Any]) -> Any:
    try:
        return request()
    except InputError:
        raise
    except (Exception, CancelledError) as error:
        raise GaveUp(f"the cluster failed: {describe_error(error)}") from error
