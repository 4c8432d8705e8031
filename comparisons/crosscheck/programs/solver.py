"""A program as a solver."""

import math
import re
import shutil
import tempfile
from collections.abc import Sequence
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
from nqsolve.comparisons.outputs.answer import SILENT, Answer, Hints, Template
from nqsolve.comparisons.outputs.freeform.learning import SIZES, learn
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.results import ClassMembers, Run, Settings, Silence, SolverInfo
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor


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
        self._template = Template()
        self._samples: dict[int, tuple[FreeFormReader, int | None] | None] = {}  # by size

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

    def shares_model(self, board: Board, run: Run) -> bool:
        return takes_model(self._program) and not board.is_classic

    def _run(self, board: Board, task: Task, folder: Path) -> CheckedRun:
        ended = self._execute(board, folder)
        # At n = 1, `0` is the right board or a wrong count.
        may_count = board.n == 1 and re.search(r"(?m)\b0\s*$", tail(ended.output)) is not None
        counting = may_count and not takes_model(self._program) and not self._lists()
        run = Run(self.info.name, Complete(0), ended.seconds, ended.cpu_seconds, ended.peak_bytes)
        while True:
            output = self._output(board, task, ended, self._template, counting)
            result = checked(
                run, self.info.family, board, task, output.read_into, self._settings.classes
            )
            answer, template = output.answer, self._template
            is_bare = not board.is_classic and (board.total == 0 or 1 in (board.n, board.width))
            if is_bare and output.is_unreadable:  # no program can help that, so it is no fault
                result.close()
                return skipped(self.info, "a solution this small cannot be told from other text")
            if output.is_unreadable or (answer and answer.unfinished and not answer.protocol):
                self._learn(SIZES[:1] if answer and answer.silent else SIZES, output)
            if self._template == template:
                break
            result.close()
        if output.is_void:  # as in `judge`, what was read before the fault convicts nobody
            result.close()
            return CheckedRun(replace(result.run, valid=None, value=None), self.info.family)
        if answer:
            self._template = replace(
                template, lists=template.lists or (board.n > 1 and answer.boards > 0)
            )
            result = replace(result, run=self._with_answer(result.run, answer))
        if isinstance(result.run.outcome, Failed):
            return result
        return replace(result, mistakes=lambda: output.mistakes(self._elsewhere(board, answer)))

    def _output(
        self, board: Board, task: Task, ended: Execution, template: Template, counting: bool = False
    ) -> Output:
        if not board.is_classic:  # its words for n = 2 and 3 were about another puzzle
            template = replace(template, denial=frozenset())
        first, ignore = task is Task.FIRST, self._program.ignore
        hints = Hints(
            counting=counting, first=first, unique=self._unique, ignore=ignore, template=template
        )
        return Output(self._program, board, task, ended, hints, self._settings.classes is not None)

    def _learn(self, sizes: Sequence[int], at_hand: Output | None = None) -> None:
        """Run it once on each of these empty boards, to see what in its output stays the same."""
        if takes_model(self._program) or self._samples.keys() >= {*sizes}:
            return
        for board in (Board(n) for n in sizes if n not in self._samples):
            self._samples[board.n] = None
            if refusal(self._program, board, self._unique):
                continue
            with tempfile.TemporaryDirectory(
                dir=self._supervisor.folder, ignore_cleanup_errors=True
            ) as folder:
                ended = (
                    at_hand.execution
                    if at_hand and at_hand.board == board
                    else self._execute(board, Path(folder))
                )
                self._samples[board.n] = self._output(board, Task.ALL, ended, Template()).sample()
        learnt = learn({n: each[0] for n, each in self._samples.items() if each and n in SIZES})
        self._template = replace(learnt, lists=learnt.lists or self._template.lists)

    def _elsewhere(self, board: Board, answer: Answer | None) -> dict[int, int]:
        """Its counts for other sizes. Many mistakes give no solution, and these tell them apart."""
        if board.is_classic and answer and not (answer.boards or answer.count or answer.protocol):
            self._learn((1, 5))
        counts = {n: each[1] for n, each in self._samples.items() if each and n != board.n}
        return {n: count for n, count in counts.items() if count is not None}

    def _execute(self, board: Board, folder: Path) -> Execution:
        return execute(self._program, board, folder, self._supervisor, self._settings)

    def _with_answer(self, run: Run, answer: Answer) -> Run:
        numbers = {
            re.sub(r"\W+", "_", key.lower()).strip("_"): value
            for key, value in answer.statistics.items()
            if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
        }
        run = replace(run, statistics=numbers)
        if answer.silent and run.finished:
            if self._program.lists or self._lists():
                return replace(run, silence=Silence.EMPTY_LIST)
            why = SILENT.worded(self._program.word_setting)
            run = replace(run, outcome=Stopped(StopReason.GAVE_UP, 0), valid=None, fingerprint=None)
            return replace(run, silence=Silence.UNEXPLAINED, detail=why)
        gave_one = run.stopped_by is StopReason.GAVE_UP and answer.boards == 1
        detail = "it showed one solution, which is enough for the task first" if gave_one else None
        return replace(run, detail=detail)

    def _lists(self) -> bool:
        """Whether it prints boards. If it has printed none so far, extra runs tell."""
        for n in SIZES[:2]:
            if not self._template.lists:
                self._learn([n])
        return self._template.lists

    def _not_started(self, error: OSError) -> CheckedRun:
        outcome: Outcome = Failed(f"cannot be started: {error.strerror or error}")
        if error.errno in (ENOSPC, EDQUOT, EFBIG):
            outcome = Stopped(StopReason.DISK, 0)
        return CheckedRun(Run(self.info.name, outcome), self.info.family)
