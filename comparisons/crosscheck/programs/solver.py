"""A program as a solver."""

import math
import re
import shutil
import tempfile
from dataclasses import replace
from errno import EDQUOT, EFBIG, ENOSPC
from functools import partial
from pathlib import Path

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.inputs import refusal, takes_model
from nqsolve.comparisons.crosscheck.programs.reading import Output
from nqsolve.comparisons.crosscheck.programs.running import Execution, execute, tail
from nqsolve.comparisons.crosscheck.runs import CheckedRun, checked, skipped
from nqsolve.comparisons.outputs.answer import Answer, Hints
from nqsolve.comparisons.results import ClassMembers, Run, Settings, Silence, SolverInfo
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor

_PROBE = Board(4)  # the smallest board on which a count cannot be taken for a placement


class ProgramSolver:
    def __init__(
        self, name: str, program: Program, supervisor: Supervisor, settings: Settings
    ) -> None:
        # The prefix keeps a program that is merely named `sat` out of that backend's family.
        family = program.engine or f"external:{name.removeprefix('external:')}"
        self.info = SolverInfo(name, family, program.description, program=True)
        self.library: str | None = None
        self._program, self._supervisor, self._settings = program, supervisor, settings
        self._unique = settings.classes is ClassMembers.ONE
        self._has_listed = self._probed = False

    def run(self, board: Board, task: Task) -> CheckedRun:
        if reason := refusal(self._program, board, self._unique):
            return skipped(self.info, reason)
        try:
            folder = Path(tempfile.mkdtemp(dir=self._supervisor.folder))
        except OSError as error:
            return self._not_started(error)
        remove = partial(shutil.rmtree, folder, ignore_errors=True)
        try:
            return replace(self._run(board, task, folder), release=remove)
        except OSError as error:
            remove()
            return self._not_started(error)

    def _run(self, board: Board, task: Task, folder: Path) -> CheckedRun:
        ended = self._execute(board, folder)
        # At n = 1, `0` is the right board or a wrong count.
        ambiguous = board.n == 1 and re.search(r"(?m)\b0\s*$", tail(ended.output)) is not None
        counting = ambiguous and not takes_model(self._program) and not self._lists()
        first, classes = task is Task.FIRST, self._settings.classes
        hints = Hints(
            counting=counting, first=first, unique=self._unique, ignore=self._program.ignore
        )
        output = Output(self._program, board, task, ended, hints, classes is not None)
        run = Run(self.info.name, Complete(0), ended.seconds, ended.cpu_seconds, ended.peak_bytes)
        result = checked(run, self.info.family, board, task, output.read_into, classes)
        if output.answer:
            self._has_listed |= board.n > 1 and output.answer.boards > 0
            result = replace(result, run=self._with_answer(result.run, output.answer))
        crashed = isinstance(result.run.outcome, Failed)
        return result if crashed else replace(result, mistakes=output.mistakes)

    def _execute(self, board: Board, folder: Path) -> Execution:
        return execute(self._program, board, folder, self._supervisor, self._settings)

    def _with_answer(self, run: Run, answer: Answer) -> Run:
        numbers = {
            re.sub(r"\W+", "_", key.lower()).strip("_"): value
            for key, value in answer.statistics.items()
            if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
        }
        silence = None
        if answer.silent and run.finished:
            silence = Silence.EMPTY_LIST if self._lists() else Silence.UNEXPLAINED
        gave_one = run.stopped_by is StopReason.GAVE_UP and answer.boards == 1
        detail = "it showed one solution, which is enough for the task first" if gave_one else None
        return replace(run, statistics=numbers, silence=silence, detail=detail)

    def _lists(self) -> bool:
        """Whether it prints boards. If it has printed none so far, one extra run tells."""
        if not (self._has_listed or self._probed):
            self._probed = True
            self.run(_PROBE, Task.ALL).close()
        return self._has_listed

    def _not_started(self, error: OSError) -> CheckedRun:
        outcome: Outcome = Failed(f"cannot be started: {error.strerror or error}")
        if error.errno in (ENOSPC, EDQUOT, EFBIG):
            outcome = Stopped(StopReason.DISK, 0)
        return CheckedRun(Run(self.info.name, outcome), self.info.family)
