"""The public function that judges an answer."""

from collections.abc import Iterable
from contextlib import ExitStack

from nqsolve.board import Board, as_board
from nqsolve.comparisons.judging.checks import check
from nqsolve.comparisons.judging.judgement import Assignment, Judgement
from nqsolve.comparisons.judging.sources import Output, opened
from nqsolve.comparisons.outputs.answer import (
    Hints,
    Layout,
    OutputProtocol,
    format_named,
    patterns_of,
)
from nqsolve.errors import InputError, Setting
from nqsolve.solvers.interface import Task
from nqsolve.wording import quoted


def judge(
    board: Board | int,
    output: Output,
    *,
    task: str | None = None,
    unique: bool = False,
    cover: bool = False,
    labelled: bool = False,
    format: str | None = None,
    base: int | None = None,
    transposed: bool = False,
    ignore: str | Iterable[str] = (),
    timeout: float | None = None,
) -> Judgement:
    """Check another program's answer, and name its mistake.

    `output` is what it printed (text, bytes, a `Path` or an open file), or what it returned:
    boards, one placement, a count, or None for "no solution".
    """
    if task is not None and task not in list(Task):
        raise InputError(Setting("task"), f" is all, count or first, not {quoted(task)}")
    if base not in (None, 0, 1):
        raise InputError(Setting("base"), f" is 0 or 1, not {quoted(base)}")
    if cover and (unique or labelled or task not in (None, Task.ALL)):
        other = (
            Setting("unique" if unique else "labelled")
            if unique or labelled
            else Setting("task", task)
        )
        raise InputError(Setting("cover"), " cannot be combined with ", other)
    assignment = Assignment(as_board(board), Task(task) if task else None, unique, labelled, cover)
    named = format_named(format) if format else None
    hints = Hints(
        layout=named if isinstance(named, Layout) else None,
        protocol=named if isinstance(named, OutputProtocol) else None,
        base=base,
        transposed=transposed,
        counting=task == Task.COUNT,
        first=task == Task.FIRST,
        unique=unique,
        ignore=patterns_of(ignore),
    )
    with ExitStack() as files:
        is_text, pieces = opened(output, files, as_text=bool(named or base or transposed))
        return check(assignment, pieces, hints if is_text else None, timeout)
