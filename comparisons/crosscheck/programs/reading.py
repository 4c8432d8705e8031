"""What a program's output amounts to, and the mistake that it shows."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from nqsolve.board import Board
from nqsolve.checking.published_counts import published_count
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.inputs import likely_protocols, takes_model
from nqsolve.comparisons.crosscheck.programs.running import Execution, output_limit
from nqsolve.comparisons.findings import Mistake
from nqsolve.comparisons.judging.checks import check
from nqsolve.comparisons.judging.judgement import Assignment
from nqsolve.comparisons.outputs.answer import (
    Answer,
    Hints,
    OutputProtocol,
    SearchEnd,
    UnreadableOutput,
)
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.reader import OutputReader, normal_exits
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.errors import InputError
from nqsolve.outcome import Complete, Failed, Outcome, Stopped
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.supervisor import describe_exit, was_killed
from nqsolve.wording import printable

_PIECE = 1 << 20  # also all that is read of a flood
_DIAGNOSIS_SECONDS = 10
_CBC_LIMIT = re.compile(r"(?i)\s-*(?:sec(?:onds?)?|maxn\w*)[\s=]")


@dataclass
class Output:
    """One run's output. `answer` is set once it has been read to its end."""

    program: Program
    board: Board
    task: Task
    execution: Execution
    hints: Hints
    of_classes: bool
    answer: Answer | None = None
    is_unreadable: bool = False
    is_void: bool = False  # it cannot be read, whether or not a crash explains that

    def read_into(self, solutions: SolutionSet) -> Outcome:
        reader = OutputReader(self.board, solutions.add, self.hints)
        killed = was_killed(self.execution.status)
        ending = self.execution.cut_short or (self._crash() if killed else None)
        try:
            for piece in self._pieces():
                reader.feed(piece)
            self.answer = None if ending else reader.finish()
        except UnreadableOutput as error:
            failed = self.execution.status and not self._may_end_so(None)
            problem = error.worded(self.program.word_setting)
            self.is_void, self.is_unreadable = not ending, not (ending or failed)
            if not ending:
                return self._crash() if failed else Failed(f"unreadable output, {problem}")
        if self.answer:
            return self._outcome(self.answer, solutions)
        assert ending
        seen = reader.abandon()
        return Stopped(ending.reason, seen) if isinstance(ending, Stopped) else ending

    def sample(self) -> tuple[FreeFormReader, int | None] | None:
        """For a template: its reader at the end of the output, and how many solutions it gave."""
        if self.execution.cut_short or (self.execution.status and not self._may_end_so(None)):
            return None
        reader, count = OutputReader(self.board, lambda batch: None, self.hints), None
        with suppress(UnreadableOutput):
            answer = reader.read(islice(self._pieces(), 1))
            count = answer.boards or answer.count or 0
        free = reader.free
        return (free, count) if free else None

    def mistakes(self, elsewhere: Mapping[int, int]) -> tuple[Mistake, ...]:
        """What `judge` says of the same output. `elsewhere` has its counts for other sizes."""
        if not self.answer or self.of_classes:
            return ()
        is_open = self.task is Task.ALL or (self.task is Task.COUNT and self.answer.count is None)
        assignment = Assignment(self.board, None if is_open else self.task)
        hints = replace(self.hints, template=replace(self.hints.template, lists=True))
        with suppress(InputError):
            judgement = check(assignment, self._pieces(), hints, _DIAGNOSIS_SECONDS, elsewhere)
            return tuple(judgement.mistakes)
        return ()

    def _outcome(self, answer: Answer, solutions: SolutionSet) -> Outcome:
        if self.execution.status and (answer.silent or not self._may_end_so(answer)):
            return self._crash()
        if answer.silent and (takes_model(self.program) or self.execution.to_file):
            what = "wrote no solution file" if self.execution.to_file else "printed nothing"
            return Failed(what + self._last_words)
        if answer.silent:
            return Complete(0)  # if the program lists, which `ProgramSolver` finds out
        if self.task is Task.FIRST and answer.is_bare_count and not answer.unfinished:
            return Failed("printed a count, where the task first needs a solution")
        # CBC can say "Integer infeasible" when its own limit runs out.
        if answer.protocol is OutputProtocol.CBC and _CBC_LIMIT.search(self.program.description):
            answer = replace(answer, end=SearchEnd.STOPPED if answer.boards else SearchEnd.UNKNOWN)
        if self.task is Task.FIRST:  # as in `judge`, only a list may not repeat itself
            solutions.forgive_repeats()
        if self._has_them_all(answer, solutions):
            answer = replace(answer, end=SearchEnd.COMPLETE)
        return answer.claim(self.task)

    def _has_them_all(self, answer: Answer, solutions: SolutionSet) -> bool:
        """A learner's ten dashes look like MiniZinc's, and a word may look like a failure."""
        is_solver = takes_model(self.program) or answer.protocol not in (
            None,
            OutputProtocol.MINIZINC,
        )
        if answer.end is not SearchEnd.STOPPED or is_solver or self.of_classes:
            return False
        return 0 < solutions.distinct == published_count(self.board)

    def _may_end_so(self, answer: Answer | None) -> bool:
        """Whether its exit status, which is not 0, is no sign of a crash."""
        protocols = [answer.protocol] if answer else likely_protocols(self.program)
        is_normal = any(self.execution.status in normal_exits(p) for p in protocols)
        return is_normal or self.program.ignore_exit_status

    def _crash(self) -> Failed:
        return Failed(describe_exit(self.execution.status) + self._last_words)

    @property
    def _last_words(self) -> str:
        error = self.answer and self.answer.statistics.get("error")
        words = printable(str(error), 200) if error else self.execution.last_words
        return f" ({words})" if words else ""

    def _pieces(self) -> Iterator[bytes]:
        path: Path = self.execution.output
        if not path.is_file():
            return
        flooded = path.stat().st_size > output_limit(self.board)
        with path.open("rb") as file:
            while piece := file.read(_PIECE):
                yield piece
                if flooded:
                    return
