"""A real Dask scheduler and worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pytest

from nqsolve import Board, GaveUp, InputError
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint
from nqsolve.solvers.backends.simd.long_count.cluster import Cluster, count_on_worker
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import masks_of
from nqsolve.solvers.backends.simd.planning import joining, plan

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MASKS = masks_of(Board(15))


@contextmanager
def running(*arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **quiet) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def scheduling(folder):
    card = folder / "scheduler.json"
    with running("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card) as process:
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        yield json.loads(card.read_text())["address"], process


@contextmanager
def workers(address, count, *extra):
    command = "dask", "worker", address, *LOOPBACK, "--no-nanny", "--nthreads", 1, *extra
    with ExitStack() as stack, distributed.Client(address) as client:
        wait_until(lambda: not client.nthreads())
        processes = [stack.enter_context(running(*command)) for _ in range(count)]
        wait_until(lambda: len(client.nthreads()) == count)
        yield processes


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with scheduling(tmp_path_factory.mktemp("dask")) as (address, _):
        yield address


class Echoing(Cluster):
    def submit(self, batch, middle, deliver):
        super().submit(batch, middle, lambda *done: (deliver(*done), deliver(*done)))
        self.most_in_flight = max(getattr(self, "most_in_flight", 0), len(self._futures))


def test_the_total_is_exact_whatever_dies(address, tmp_path, cli):
    with workers(address, 2) as processes:
        pool = Echoing(address)
        assert LongCount(MASKS, plan(MASKS)).run(pool) == ALL_SOLUTIONS[15]
        assert pool.most_in_flight <= 8

        path = tmp_path / "q.db"
        Checkpoint(path, Board(15), MASKS, joining(MASKS, 6)).close()
        command, empty = ("count", 15, "--scheduler", address, "--checkpoint", path), path.stat()
        with running("nqsolve", *command):
            wait_until(lambda: path.stat().st_size > empty.st_size)
        result = cli(*command)
        assert "Resuming" in result.err
        assert result.out == f"{ALL_SOLUTIONS[15]}\n"

        def kill_a_worker(run):
            if run.units_counted >= 5:
                processes[0].kill()

        total = LongCount(MASKS, plan(MASKS)).run(Cluster(address), kill_a_worker)
        assert total == ALL_SOLUTIONS[15]
        assert processes[0].wait() != 0


def test_workers_drop_the_units_of_a_client_that_has_gone(address):
    with workers(address, 1), distributed.Client(address) as client:

        def busy():
            return any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

        with closing(Cluster(address)) as pool:
            pool.submit((masks_of(Board(30)),), 0, lambda *_: None)  # it would never end
            wait_until(busy)
        wait_until(lambda: not busy())
        assert LongCount(MASKS, plan(MASKS)).run(Cluster(address)) == ALL_SOLUTIONS[15]


def test_a_worker_with_another_version_is_refused(address, tmp_path, cli):
    preload = tmp_path / "older.py"
    preload.write_text("import nqsolve\nnqsolve.__version__ = '0.9'\n")
    with workers(address, 1, "--preload", preload):
        result = cli("count", 15, "--scheduler", address)
    assert (result.status, result.out) == (2, "")
    assert "has nqsolve 0.9" in result.err
    with pytest.raises(InputError, match=r"needs 0\.9"):
        count_on_worker("0.9", (MASKS,), 7)


def test_a_scheduler_that_dies_leaves_no_total(tmp_path):
    with scheduling(tmp_path) as (address, scheduler), pytest.raises(GaveUp):
        LongCount(MASKS, plan(MASKS)).run(Cluster(address), lambda _: scheduler.kill())


def test_an_unreachable_scheduler_is_named(cli):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        result = cli("count", 15, "--scheduler", address)
    assert (result.status, result.err) == (
        2,
        f"nqsolve: no Dask scheduler answers at '{address}'\n",
    )
