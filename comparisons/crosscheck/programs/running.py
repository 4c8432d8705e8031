"""One run of a program, within its limits."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import psutil

from nqsolve.board import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.inputs import write_inputs
from nqsolve.comparisons.crosscheck.programs.placeholders import Placeholder, filled
from nqsolve.comparisons.results import ClassMembers, Settings
from nqsolve.outcome import Failed, Stopped, StopReason
from nqsolve.solvers.running.isolation.supervisor import Supervisor, Watch, children_cpu_seconds
from nqsolve.wording import printable

MAX_OUTPUT = 16 << 30
_OUTPUT_ALLOWANCE = 16 << 20  # besides the room for every solution as a wide grid
_SCRATCH_FILE = 256 << 20  # so that one endless log does not fill the disk for the class
_PROCESSES = 256  # of a confined program, at one time
_SHORTEST_SAMPLED = 0.2  # seconds; the watchdog sees too little of a quicker run's memory


@dataclass(frozen=True)
class Execution:
    """How a program ended, before its output is read."""

    status: int
    cut_short: Stopped | Failed | None  # by one of nqsolve's limits
    output: Path  # its standard output, or the file that {outfile} named
    errors: Path
    to_file: bool  # whether it is the latter
    last_words: str  # the line that is most likely to say what went wrong
    seconds: float
    cpu_seconds: float | None
    peak_bytes: int | None


def output_limit(board: Board) -> int:
    """How many bytes a program may print for one board."""
    solutions = ALL_SOLUTIONS.get(board.n, MAX_OUTPUT) if board.is_classic else MAX_OUTPUT
    room = solutions * 16 * (board.n + 2) ** 2
    return min(MAX_OUTPUT, _OUTPUT_ALLOWANCE + room)


def execute(
    program: Program, board: Board, folder: Path, supervisor: Supervisor, settings: Settings
) -> Execution:
    """`folder` is this run's alone, so that no program can spoil another's files."""
    values, stdin = write_inputs(program, board, settings.classes is ClassMembers.ONE, folder)
    words = [filled(word, values) for word in program.words]
    stdout, stderr, limit = folder / "stdout", folder / "stderr", output_limit(board)
    output = Path(values.get(Placeholder.OUTFILE, stdout))
    scratch, memory = folder / "tmp", settings.memory
    if program.home:
        shutil.copytree(program.home, scratch, symlinks=True)
        if words[0].startswith(("./", ".\\")):  # Windows would look in our own folder
            words[0] = str(scratch / words[0])
    else:
        scratch.mkdir()
    if program.confinement:
        output.touch()
        memory = memory or psutil.virtual_memory().total // 2
    reads = [stdin, *folder.glob("board.*")]

    def overflowing() -> bool:
        return sum(map(_size, {stdout, stderr, output})) > limit

    # Files, unlike pipes, never make it wait. Appending lets it open /dev/stdout by name as well.
    with (
        stdin.open("rb") as given,
        stdout.open("ab") as out,
        stderr.open("ab") as errors,
        _surroundings(program, scratch, reads, [stdout, stderr, output], limit) as options,
    ):
        cpu_before, start = children_cpu_seconds(), perf_counter()
        process = supervisor.start(words, stdin=given, stdout=out, stderr=errors, **options)
    most = _PROCESSES if program.confinement else None
    watch = Watch(process, memory=memory, overflowing=overflowing, processes=most)
    watch.allow(settings.timeout)
    with supervisor.watching(watch):
        status = process.wait()
        seconds = perf_counter() - start
    watch.kill()
    supervisor.end(process)
    cpu = children_cpu_seconds()

    cut_short: Stopped | Failed | None = None
    if shutil.disk_usage(supervisor.folder).free < 1 << 16:  # it may have lost output unawares
        cut_short = Stopped(StopReason.DISK, 0)
    elif watch.is_crowded:
        cut_short = Failed(f"started more than {most} processes")
    elif watch.breach is StopReason.LIMIT or overflowing():
        cut_short = Failed(f"printed more than the limit of {limit / 1e6:,.0f} MB")
    elif watch.breach or (settings.timeout and seconds > settings.timeout):
        cut_short = Stopped(watch.breach or StopReason.TIME, 0)
    return Execution(
        status,
        cut_short,
        output,
        stderr,
        output != stdout,
        _last_line(stderr) or (_last_line(stdout) if output != stdout else ""),
        round(seconds, 6),
        None if cpu is None or cpu_before is None else round(cpu - cpu_before, 6),
        watch.peak_bytes or None if seconds >= _SHORTEST_SAMPLED else None,
    )


def _surroundings(
    program: Program, scratch: Path, reads: Sequence[Path], writes: Sequence[Path], limit: int
) -> AbstractContextManager[dict[str, Any]]:
    if program.confinement:
        return program.confinement.applied(scratch, reads, writes, limit + _SCRATCH_FILE)
    environment = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    return nullcontext({"env": environment, "cwd": scratch if program.home else None})


def head(path: Path, size: int = 2_000) -> str:
    with suppress(OSError), path.open("rb") as file:
        return file.read(size).decode(errors="replace")
    return ""


def tail(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, _size(path) - 2_000))
        return file.read().decode(errors="replace").strip()
    return ""


def _last_line(path: Path) -> str:
    """Java and Node name the error first, and follow it with a trace."""
    text = tail(path)
    errors = re.findall(r"(?m)^(?:Exception in thread .*|\w*Error\b.*)", text)
    return printable((errors or text.split("\n"))[-1].strip(), 200)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
