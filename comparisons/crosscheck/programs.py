"""A program as a solver. It runs with no shell, and is read as `judge` reads."""

import hashlib
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from errno import EDQUOT, EFBIG, ENOSPC
from functools import cached_property, partial
from pathlib import Path
from time import perf_counter
from typing import IO

from nqsolve.board import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.crosscheck.runs import CheckedRun, checked, skipped
from nqsolve.comparisons.outputs.answer import Hints, UnreadableOutput
from nqsolve.comparisons.outputs.reader import OutputReader
from nqsolve.comparisons.results import FOUND_ONE, Run, Settings, SolverInfo
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.errors import InputError, Setting
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.supervisor import (
    Supervisor,
    Watch,
    children_cpu_seconds,
    describe_exit,
)
from nqsolve.wording import printable, quoted
from nqsolve.writing.formats import MAX_GRID_SIZE, grid_rows

MAX_OUTPUT = 16 << 30
_OUTPUT_ALLOWANCE = 16 << 20  # besides the room for every solution as a wide grid
_READ_OF_A_FLOOD = 1 << 20
_SHORTEST_SAMPLED = 0.2  # seconds; the watchdog sees too little of a quicker run's memory
_EXTERNAL = Setting("external")
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"}


def name_of(command: str) -> str:
    """A short name: `python queens.py {n}` is external:queens.py."""
    return f"external:{printable(_program(split_command(command)).name, 40)}"


def _program(words: Sequence[str]) -> Path:
    """The script that a command runs, or else its executable."""
    files = (word for word in words[1:] if os.path.isfile(word))  # noqa: PTH113 (never raises)
    return Path(next(files, None) or shutil.which(words[0]) or words[0])


def _description(command: str) -> str:
    """With the program's digest, a record cannot be carried on by a program that has changed."""
    digest = ""
    with suppress(OSError), _program(split_command(command)).open("rb") as file:
        digest = f" (SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()[:12]})"
    return f"An external program{digest}, run as: {printable(command)}"


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command, posix=os.name != "nt")  # a backslash is a path's on Windows
    except ValueError as error:
        raise InputError("cannot split ", _EXTERNAL, f" {quoted(command)}: {error}") from None
    if os.name == "nt":
        words = [word.strip('"') for word in words]
    if not words or "\0" in command:
        raise InputError(_EXTERNAL, " needs a command, such as 'python queens.py {n}'")
    if operator := next((word for word in words if word in _SHELL_WORDS), None):
        raise InputError(_EXTERNAL, f" runs with no shell, so {quoted(operator)} needs a script")
    if shutil.which(words[0]) is None:
        cause = "is not a program that can be found"
        if os.path.isfile(words[0]):  # noqa: PTH113
            cause = "cannot be run by that name: put ./ or its interpreter in front, or chmod +x it"
        raise InputError(_EXTERNAL, f": {quoted(words[0])} {cause}")
    return words


def takes_file(command: str) -> bool:
    """Whether the program is given the board, and not only n."""
    return "{file}" in command


def output_limit(n: int) -> int:
    """How many bytes a program may print for one board."""
    room = ALL_SOLUTIONS.get(n, MAX_OUTPUT) * 16 * (n + 2) ** 2
    return min(MAX_OUTPUT, _OUTPUT_ALLOWANCE + room)


class ProgramSolver:
    def __init__(self, name: str, command: str, supervisor: Supervisor, settings: Settings) -> None:
        self.info = SolverInfo(name, name, _description(command), program=True)
        self.library: str | None = None
        self._words, self._supervisor, self._settings = split_command(command), supervisor, settings
        self._takes_file = takes_file(command)
        self._takes_n = any("{n}" in word for word in self._words)

    def run(self, board: Board, task: Task) -> CheckedRun:
        if refusal := self._refusal(board):
            return skipped(self.info, refusal)
        name = self.info.name
        with ExitStack() as files:
            # Files, unlike pipes, never make the program wait while its output is checked.
            try:
                given, output, errors = (
                    files.enter_context(tempfile.TemporaryFile(dir=self._supervisor.folder))
                    for _ in range(3)
                )
                run = self._run(board, given, output, errors)
            except OSError as error:
                outcome: Outcome = Failed(f"cannot be started: {error.strerror or error}")
                if error.errno in (ENOSPC, EDQUOT, EFBIG):
                    outcome = Stopped(StopReason.DISK, 0)
                return CheckedRun(Run(name, outcome), name)
            ambiguous = board.n == 1 and re.search(r"(?m)\b0\s*$", _tail(output)) is not None
            hints = Hints(counting=ambiguous and self._only_counts)
            return checked(run, name, board, task, partial(_read, output, hints, run.outcome, task))

    @cached_property
    def _only_counts(self) -> bool:
        """At n = 1, `0` is the right board or a wrong count. What it prints for n = 4 tells."""
        probe = self.run(Board(4), Task.ALL)
        probe.close()
        return not (probe.solutions and probe.solutions.seen)

    def _refusal(self, board: Board) -> str | None:
        if not self._takes_file:
            return None if board.is_empty else "it is given only n, and no {file} with the board"
        if not 0 < board.n <= MAX_GRID_SIZE:
            return f"a grid file holds boards from n = 1 to {MAX_GRID_SIZE:,}"
        if board.queens & board.blocked:
            return "a grid file cannot show a given queen on a blocked cell"
        return None

    def _run(self, board: Board, given: IO[bytes], output: IO[bytes], errors: IO[bytes]) -> Run:
        """The run, with `Complete(0)` for any program that ended well."""
        supervisor, settings, limit = self._supervisor, self._settings, output_limit(board.n)
        grid = supervisor.folder / "board.txt"
        if self._takes_file:
            grid.write_bytes("".join(f"{row}\n" for row in grid_rows(board)).encode())
        elif not self._takes_n:
            given.write(b"%d\n" % board.n)
            given.seek(0)
        words = [w.replace("{n}", str(board.n)).replace("{file}", str(grid)) for w in self._words]

        def overflowing() -> bool:
            return sum(os.fstat(file.fileno()).st_size for file in (output, errors)) > limit

        cpu_before, start = children_cpu_seconds(), perf_counter()
        process = supervisor.start(words, stdin=given, stdout=output, stderr=errors)
        watch = Watch(process, memory=settings.memory, overflowing=overflowing)
        watch.allow(settings.timeout)
        with supervisor.watching(watch):
            status = process.wait()
            seconds = perf_counter() - start
        watch.kill()
        supervisor.end(process)
        cpu = children_cpu_seconds()
        outcome: Outcome = Complete(0)
        if shutil.disk_usage(supervisor.folder).free < 1 << 16:  # it may have lost output unawares
            outcome = Stopped(StopReason.DISK, 0)
        elif watch.breach is StopReason.LIMIT or overflowing():
            outcome = Failed(f"printed more than the limit of {limit / 1e6:,.0f} MB")
        elif watch.breach or (settings.timeout and seconds > settings.timeout):
            outcome = Stopped(watch.breach or StopReason.TIME, 0)
        elif status:
            outcome = Failed(describe_exit(status) + _last_words(errors))
        cpu_seconds = None if cpu is None or cpu_before is None else round(cpu - cpu_before, 6)
        peak = watch.peak_bytes if seconds >= _SHORTEST_SAMPLED else 0
        return Run(self.info.name, outcome, round(seconds, 6), cpu_seconds, peak or None)


def _read(
    output: IO[bytes], hints: Hints, ending: Outcome, task: Task, solutions: SolutionSet
) -> Outcome:
    """Put the program's boards into `solutions`, and say what its output amounts to."""
    reader = OutputReader(solutions.board, solutions.add, hints)
    flooded = output.seek(0, os.SEEK_END) > output_limit(solutions.board.n)
    output.seek(0)
    try:
        while piece := output.read(_READ_OF_A_FLOOD):
            reader.feed(piece)
            if flooded:
                break
        answer = reader.finish() if isinstance(ending, Complete) else None
    except UnreadableOutput as error:
        answer = None
        ending = Failed(f"unreadable output, {error}") if isinstance(ending, Complete) else ending
    if answer is None:
        seen = reader.abandon()
        return Stopped(ending.reason, seen) if isinstance(ending, Stopped) else ending
    if task is Task.FIRST and answer.boards and answer.count != 0:
        return FOUND_ONE
    if answer.unfinished:
        return Stopped(StopReason.GAVE_UP, answer.boards)
    if task is Task.FIRST and answer.is_bare_count:
        return Failed("printed a count, where the task first needs a board")
    return Complete(answer.boards if answer.count is None else answer.count)


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - 2_000))
    return file.read().decode(errors="replace").strip()


def _last_words(errors: IO[bytes]) -> str:
    lines = _tail(errors).splitlines()
    return f" ({printable(lines[-1].strip(), 200)})" if lines else ""
