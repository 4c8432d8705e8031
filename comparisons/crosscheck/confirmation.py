"""Whose answers are confirmed. A program needs a backend or a published fact, never a program."""

from collections.abc import Collection, Sequence

from nqsolve.board import Board
from nqsolve.checking.published_counts import published_count
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.results import Silence
from nqsolve.solvers.interface import Task

PUBLISHED_VERDICT = "the published verdict"


def published_facts(
    board: Board, task: Task, count: int | None, expected: bool | None
) -> list[str]:
    """The published facts that back an answer which nothing has refuted."""
    facts = []
    if count is not None and published_count(board) == count:
        facts.append("the published count")
    if expected is not None and (task is Task.FIRST or count == 0):
        facts.append(PUBLISHED_VERDICT)
    return facts


def confirmed(
    board: Board,
    task: Task,
    clean: Sequence[CheckedRun],
    expected: bool | None,
    programs: Collection[str],
) -> list[CheckedRun]:
    """Those of the `clean` runs, which are finished and faultless, that are also confirmed."""
    clean = [each for each in clean if each.run.silence is not Silence.UNEXPLAINED]
    backends = [each for each in clean if each.run.backend not in programs]

    def is_confirmed(each: CheckedRun) -> bool:
        count = each.run.count
        if count is None or published_facts(board, task, count, expected):
            return True  # with no count it gave a valid placement, which needs no second
        witnesses = backends if each.run.backend in programs else clean
        return any(w.family != each.family and w.run.count == count for w in witnesses)

    return list(filter(is_confirmed, clean))
