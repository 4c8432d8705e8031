"""The checks that lead from a program's output to the judgement on it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from math import factorial
from typing import Any

from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.crosscheck.evidence import set_findings, wrong_count
from nqsolve.comparisons.findings import Fault, Finding, Mistake, Remark
from nqsolve.comparisons.judging import reference
from nqsolve.comparisons.judging.diagnosis import Diagnosis, other_size, unchecked_direction
from nqsolve.comparisons.judging.judgement import Assignment, Judgement
from nqsolve.comparisons.judging.submission import Submission, with_attacks
from nqsolve.comparisons.outputs.answer import (
    SILENT,
    Answer,
    Hints,
    OutputProtocol,
    SearchEnd,
    UnreadableOutput,
)
from nqsolve.comparisons.outputs.reader import OutputReader
from nqsolve.comparisons.results import FOUND_ONE
from nqsolve.comparisons.sets.solutions import Batch, SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.errors import GaveUp, InputError, Setting
from nqsolve.outcome import Complete
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import Deadline, TimeLimit, time_limit
from nqsolve.wording import plural

WHO = "It"
MAX_LABELLED_SIZE = 1_000
_STOPPED = Remark("the output does not come from a finished search")
_ABRIDGED = Remark("the solver showed only its last solution", Setting("task", "count"))
_SPARE_BOARDS = 100_000  # beyond twice the solutions, before repeats can end the reading


class _Flood(Exception):
    """The output repeats itself far beyond what the board can have."""


class PlacementReader:
    """Takes batches of placements where `OutputReader` takes bytes. Nothing is guessed."""

    def __init__(self, sink: Callable[[Batch], None]) -> None:
        self._sink, self._boards = sink, 0

    def read(self, batches: Iterable[list[Any]]) -> Answer:
        for batch in batches:
            self._sink(batch)
            self._boards += len(batch)
        return Answer(self._boards, None, SearchEnd.COMPLETE, plural(self._boards, "placement"))

    def abandon(self) -> int:
        return self._boards


def check(
    assignment: Assignment,
    output: Iterable[Any],
    hints: Hints | None,
    timeout: float | None,
    elsewhere: Mapping[int, int] | None = None,
) -> Judgement:
    """`output` is pieces of bytes or, if there are no hints, batches of placements."""
    judgement = Judgement(assignment)
    deadline = Deadline(timeout)
    with closing(Submission(assignment.board)) as printed:
        reader: OutputReader | PlacementReader = PlacementReader(printed.add)
        if hints:
            reader = OutputReader(assignment.board, printed.add, hints, printed.add_labels)
        try:
            with time_limit(deadline.left):
                answer = reader.read(_short_of_flood(assignment, output, printed))
            judgement.answer = answer
            judgement.assignment = _settled(assignment, answer, printed)
            _check_boards(judgement, answer, printed)
            with time_limit(deadline.left):
                _check_completeness(judgement, answer, printed)
        except UnreadableOutput as error:
            return Judgement(assignment, unreadable=error)
        except TimeLimit:
            judgement.doubt = Remark("the time ran out")
            if judgement.answer is None:
                judgement.doubt = Remark("the time ran out before the output ended")
                _check_part(judgement, reader, printed)
        except _Flood:
            judgement.doubt = Remark("the output mostly repeats itself, so the rest was not read")
            _check_part(judgement, reader, printed)
        except (GaveUp, DiskError) as error:
            judgement.doubt = Remark(str(error))
        if judgement.findings and judgement.answer and not judgement.doubt:
            with suppress(TimeLimit, GaveUp, DiskError), time_limit(deadline.left):
                _diagnose(judgement, judgement.answer, printed, elsewhere or {})
    judgement.findings = [with_attacks(assignment.board, each) for each in judgement.findings]
    judgement.other_task = _other_task(judgement, assignment.task)
    return judgement


def _other_task(judgement: Judgement, asked: Task | None) -> Task | None:
    answer, right = judgement.answer, judgement.right
    assumed_first = asked is None and judgement.assignment.task is Task.FIRST
    if judgement and assumed_first and answer and answer.protocol is OutputProtocol.MINIZINC:
        return Task.ALL  # anybody's list may have ten dashes after its one board
    if not answer or not judgement.has(Fault.MISSING) or judgement.has(Fault.INVALID):
        return None
    if right and answer.count == right.count:
        return Task.COUNT
    return Task.FIRST if answer.boards == 1 else None


def _short_of_flood(
    assignment: Assignment, output: Iterable[Any], printed: Submission
) -> Iterator[Any]:
    """Finding repeats takes a sort, so it waits for more boards than right output can hold."""
    n = assignment.board.n
    enough = _SPARE_BOARDS + (2 * ALL_SOLUTIONS[n] if n <= reference.LARGEST_LISTED else 0)
    for piece in output:
        if printed.solutions.seen > enough:
            if printed.is_mostly_repeats(assignment.labelled):
                raise _Flood
            enough = 2 * printed.solutions.seen
        yield piece


def _check_part(
    judgement: Judgement, reader: OutputReader | PlacementReader, printed: Submission
) -> None:
    """The faults that refute even half an output, whatever the rest holds."""
    assignment, solutions = judgement.assignment, printed.solutions
    n, findings = assignment.board.n, judgement.findings
    with suppress(DiskError):
        reader.abandon()
        labelled = assignment.labelled or printed.tells_queens_apart
        if assignment.task not in (None, Task.ALL) or (labelled and solutions.invalid):
            findings += solutions.invalid_boards(WHO)
        elif not labelled:
            findings += solutions.findings(WHO)
        elif printed.has_labels:
            findings += printed.repeated_labellings(WHO)
        elif solutions.seen > solutions.distinct * printed.most_copies:
            message = f"gives a solution more than {n}! times"
            findings.append(Finding(Fault.COUNT, WHO, solutions.seen, message))


def _settled(assignment: Assignment, answer: Answer, printed: Submission) -> Assignment:
    task = Task.ALL if assignment.cover else assignment.task
    if answer.abridged and task is None:
        task = Task.COUNT
    if answer.is_bare_count and task not in (None, Task.COUNT):
        setting = Setting("cover") if assignment.cover else Setting("task", str(task))
        raise UnreadableOutput(
            None, "expected solutions for ", setting, f", found {answer.reading}"
        )
    if answer.is_bare_count or (task is Task.COUNT and answer.count is not None):
        task = Task.COUNT
    elif task is None and answer.boards == 1 and answer.count is None:
        is_solver = answer.unfinished and answer.protocol
        one_was_meant = is_solver or assignment.board.n > reference.LARGEST_LISTED
        task = Task.FIRST if one_was_meant else Task.ALL
    elif task is not Task.FIRST:
        task = Task.ALL
    labelled = assignment.labelled or printed.tells_queens_apart
    if labelled and task is not Task.FIRST and assignment.board.n > MAX_LABELLED_SIZE:
        raise InputError(
            f"labellings are judged up to n = {MAX_LABELLED_SIZE:,}: try ", Setting("task", "first")
        )
    return replace(assignment, task=task, labelled=labelled)


def _check_boards(judgement: Judgement, answer: Answer, printed: Submission) -> None:
    """The faults that show without solving the board."""
    assignment = judgement.assignment
    solutions, claim = printed.solutions, answer.claim(assignment.task or Task.ALL)
    is_list = assignment.task is Task.ALL
    if not (is_list or claim == Complete(0)) or answer.abridged:  # it need not show what it counts
        claim = FOUND_ONE
    own = list(set_findings([reference.as_run(WHO, claim, solutions)], []))
    may_repeat = assignment.labelled or not is_list
    if is_list and assignment.labelled and not solutions.invalid:
        _check_labellings(judgement, answer, printed)
    judgement.findings += [
        each for each in own if not (may_repeat and each.fault is Fault.REPEATED)
    ]


def _check_labellings(judgement: Judgement, answer: Answer, printed: Submission) -> None:
    assignment, findings = judgement.assignment, judgement.findings
    if printed.has_labels:
        faults = printed.labelling_findings(WHO)
        findings += [f for f in faults if f.fault is not Fault.MISSING or not answer.unfinished]
        if len(faults) > len(findings):
            judgement.doubt = _STOPPED
    elif answer.unfinished and not printed.gives_each(factorial(assignment.board.n)):
        judgement.doubt = _STOPPED
    elif answer.boards and not printed.gives_each(factorial(assignment.board.n)):
        message = f"does not give each of its solutions {assignment.board.n}! times"
        findings.append(Finding(Fault.COUNT, WHO, answer.boards, message))


def _check_completeness(judgement: Judgement, answer: Answer, printed: Submission) -> None:
    assignment = judgement.assignment
    board, finding = assignment.board, None
    try:
        if board.optimises and (worse := reference.shortfall(printed.solutions, WHO)):
            finding = worse
        elif assignment.task is Task.COUNT:
            judgement.right = reference.total(board, assignment.unique)
        elif assignment.task is Task.ALL:
            finding, judgement.right = _missing(judgement, printed)
        elif not answer.boards:
            finding, judgement.right = reference.one_solution(board, WHO)
    except InputError:  # the request was sound, but no backend takes the board
        text = f"no backend can check this answer for n = {board.n:,}"
        judgement.doubt = Remark(text)
        if assignment.task is Task.ALL and answer.boards:
            judgement.doubt = Remark(
                f"{text}, unless one solution is enough", Setting("task", "first")
            )
        return
    if assignment.task is Task.COUNT and judgement.right and answer.count is not None:
        right = judgement.right.count * (factorial(board.n) if assignment.labelled else 1)
        finding = wrong_count(WHO, answer.count, right) or finding
    is_partial = not isinstance(answer.claim(assignment.task or Task.ALL), Complete)
    unfounded = answer.end is SearchEnd.UNKNOWN and assignment.task is not Task.FIRST
    if finding and finding.fault is Fault.VALUE and not answer.may_be_worse:
        judgement.findings.append(finding)
    elif unfounded or (is_partial and (finding or not (answer.boards or answer.count))):
        judgement.doubt = SILENT if answer.silent else _STOPPED if answer.unfinished else _ABRIDGED
    elif finding:
        judgement.findings.append(finding)


def _missing(
    judgement: Judgement, printed: Submission
) -> tuple[Finding | None, reference.Total | None]:
    board = judgement.assignment.board
    if not judgement.assignment.by_class:
        return reference.missing(printed.solutions, WHO, unique=False)
    with SolutionSet(board, of_classes=True) as classes:
        for array in printed.solutions.arrays():
            classes.add(array)
        if judgement.assignment.unique:
            judgement.findings += classes.findings(WHO)
        return reference.missing(classes, WHO, unique=True)


def _diagnose(
    judgement: Judgement, answer: Answer, printed: Submission, elsewhere: Mapping[int, int]
) -> None:
    assignment = judgement.assignment
    if answer.size:
        judgement.mistakes.append(other_size(assignment.board.n, answer.size))
    if answer.size or not assignment.board.is_classic or assignment.by_class or assignment.labelled:
        return
    if not isinstance(answer.claim(assignment.task or Task.ALL), Complete):
        judgement.mistakes += unchecked_direction(printed)
        return
    right = judgement.right.count if judgement.right else None
    counting = assignment.task is Task.COUNT
    claimed = answer.count or 0 if counting else answer.boards
    only_the_total = not counting and all(f.fault is Fault.COUNT for f in judgement.findings)
    if only_the_total and answer.count == 2 * (right or 0):
        judgement.mistakes.append(Mistake("counts each solution twice"))
    elif not only_the_total and not (counting and claimed == right):
        diagnosis = Diagnosis(
            assignment.board, claimed, right, None if counting else printed, elsewhere
        )
        for mistake in diagnosis.mistakes():  # one by one, to keep them if the time runs out
            judgement.mistakes.append(mistake)
