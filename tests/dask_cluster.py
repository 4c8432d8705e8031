"""A real Dask scheduler and its workers, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import distributed

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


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
