"""What the benchmark scripts share: timing a command, and printing a ratio beside its target."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

NQSOLVE = (sys.executable, "-m", "nqsolve")

# Users run with neither, and both change what start-up and output cost.
_UNUSUAL = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    status: int


def cost_of(
    command: Sequence[object],
    output: Path = Path(os.devnull),
    environment: Mapping[str, str] | None = None,
    statuses: Container[int] = (0,),
) -> Cost:
    """Wall time and peak memory of a command whose standard output goes to `output`. POSIX only.

    Any exit status but `statuses` ends the benchmark, since a command that fails is often quick.
    """
    words = list(map(str, command))
    variables = {k: v for k, v in os.environ.items() if k not in _UNUSUAL} | dict(environment or {})
    with output.open("wb") as stream:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=stream, stderr=subprocess.DEVNULL, env=variables)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{shlex.join(words)} exited with status {process.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_maxrss * unit / 1e6, process.returncode)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(
    what: str, value: float, *, at_least: float | None = None, at_most: float | None = None
) -> None:
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    target = f"at least {at_least:g}" if at_least is not None else f"at most {at_most:g}"
    print(f"{what}: {value:.2f} (target {target}: {'met' if met else 'MISSED'})", flush=True)
