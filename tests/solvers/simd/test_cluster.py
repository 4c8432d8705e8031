"""A real Dask scheduler and worker processes, on loopback."""

import socket
import ssl
from contextlib import closing, contextmanager, suppress

import distributed
import psutil
import pytest
from dask_cluster import running, scheduling, wait_until, workers

from nqsolve import Board, GaveUp, InputError
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint
from nqsolve.solvers.backends.simd.long_count.pools import Cluster, count_on_worker
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import masks_of, masks_text
from nqsolve.solvers.backends.simd.planning import joining
from nqsolve.solvers.backends.simd.units import Split, units
from nqsolve.solvers.running.dask_client import DaskClient

pytestmark = pytest.mark.slow

MASKS = masks_of(Board(15))
SPLIT = joining(MASKS, 8)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with scheduling(tmp_path_factory.mktemp("dask")) as (address, _):
        yield address


class Echoing(Cluster):
    def submit(self, batch, split, deliver):
        super().submit(batch, split, lambda *done: (deliver(*done), deliver(*done)))
        self.most_in_flight = max(getattr(self, "most_in_flight", 0), len(self._client.futures))


def test_the_total_is_exact_whatever_dies(address, tmp_path, cli):
    with workers(address, 2) as processes:
        pool = Echoing(address)
        assert LongCount(MASKS, SPLIT).run(pool) == ALL_SOLUTIONS[15]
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

        total = LongCount(MASKS, SPLIT).run(Cluster(address), kill_a_worker)
        assert total == ALL_SOLUTIONS[15]
        assert processes[0].wait() != 0


def test_workers_drop_the_units_of_a_client_that_has_gone(address):
    with workers(address, 1), distributed.Client(address) as client:

        def busy():
            return any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

        with closing(Cluster(address)) as pool:
            pool.submit((masks_of(Board(30)),), Split(), lambda *_: None)  # it would never end
            wait_until(busy)
        wait_until(lambda: not busy())
        assert LongCount(MASKS, SPLIT).run(Cluster(address)) == ALL_SOLUTIONS[15]


def test_a_worker_with_another_version_is_refused(address, tmp_path, cli):
    preload = tmp_path / "older.py"
    preload.write_text("import nqsolve\nnqsolve.__version__ = '0.9'\n")
    with workers(address, 1, "--preload", preload):
        result = cli("count", 15, "--scheduler", address)
    assert (result.status, result.out) == (2, "")
    assert "has nqsolve 0.9" in result.err
    with pytest.raises(InputError, match=r"needs 0\.9"):
        count_on_worker("0.9", (MASKS,), Split(), None, 1)


def test_a_worker_with_too_little_memory_is_refused(address, cli):
    with workers(address, 1):
        result = cli("count", 22, "--scheduler", address, "--memory", "2M")
    assert (result.status, result.out) == (2, "")
    assert "a worker with 1 thread may use 2 MB: give it fewer, or raise --memory" in result.err


@contextmanager
def dying_workers(dies):
    """A cluster in this process, whose worker is replaced when it gets a task that `dies`."""

    class Reaper(distributed.SchedulerPlugin):
        def transition(self, key, start, finish, *args, **kwargs):
            if finish == "processing" and dies(task := scheduler.tasks[key]):
                cluster.loop.add_callback(replace, task.processing_on.address)

    async def replace(worker):
        await scheduler.remove_worker(worker, stimulus_id="test", close=False)
        started.append(await distributed.Worker(scheduler.address, nthreads=1, **quiet))

    quiet, started = {"host": "127.0.0.1", "dashboard_address": None}, []
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **quiet
    ) as cluster:
        scheduler = cluster.scheduler
        scheduler.add_plugin(Reaper())
        yield cluster.scheduler_address
        for worker in started:
            cluster.sync(worker.close)


SMALL = masks_of(Board(8))
FEW_UNITS = joining(SMALL, 6)


def test_a_unit_is_resubmitted_however_many_workers_die_under_it():
    deaths = iter(range(21, 0, -1))
    with dying_workers(lambda _: next(deaths, 0)) as address:
        assert LongCount(SMALL, joining(SMALL)).run(Cluster(address)) == 92
    assert next(deaths, None) is None


def test_a_unit_that_kills_its_workers_is_named():
    *_, deadly = (unit.masks for unit in units(SMALL, FEW_UNITS))
    with (
        dying_workers(lambda task: repr(deadly) in repr(task.run_spec.args)) as address,
        pytest.raises(GaveUp, match=f"unit {masks_text(deadly)} kills its workers"),
    ):
        LongCount(SMALL, FEW_UNITS).run(Cluster(address))


def test_a_scheduler_that_dies_leaves_no_total(tmp_path):
    with scheduling(tmp_path) as (address, scheduler), pytest.raises(GaveUp):
        LongCount(MASKS, SPLIT).run(Cluster(address), lambda _: scheduler.kill())


def test_an_unreachable_scheduler_is_named(cli):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        result = cli("count", 15, "--scheduler", address)
    assert (result.status, result.err) == (
        2,
        f"nqsolve: no Dask scheduler answers at '{address}'\n",
    )


@pytest.mark.slow
def test_a_private_cluster_answers_only_to_its_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("NQSOLVE_HOST", "127.0.0.1")
    key, others = tmp_path / "job.key", psutil.Process().children(recursive=True)
    with running("nqsolve", "worker", key, "-j1") as worker:
        with closing(DaskClient(str(key))) as client:
            wait_until(client.threads)
            assert key.stat().st_mode & 0o777 == 0o600
            ours = set(psutil.Process().children(recursive=True)) - set(others)
            sockets = [s for process in ours for s in process.net_connections()]
            ports = [s.laddr for s in sockets if s.status == "LISTEN"]
            assert [address.ip for address in ports] == ["127.0.0.1"] * 2
            for address in ports:
                stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
                with (
                    suppress(ssl.SSLError, ConnectionError),
                    socket.create_connection(address) as plain,
                ):
                    assert not stranger.wrap_socket(plain).recv(1)
            with pytest.raises(InputError, match="another nqsolve"):
                DaskClient(str(key))
        assert worker.wait(60) == 0 and not key.exists()
    key.write_text("my own key")
    with pytest.raises(InputError, match="some other file"):
        DaskClient(str(key))
