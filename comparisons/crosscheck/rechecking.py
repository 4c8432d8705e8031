"""Whether saved runs still speak for their solvers.

No digest sees all that a program depends on, so it is run again on saved boards.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import islice

import nqsolve
from nqsolve.comparisons.crosscheck.programs.student import StudentSolver
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.gate import is_users
from nqsolve.comparisons.results import BoardResult, Results, Run
from nqsolve.errors import InputError
from nqsolve.outcome import Skipped, StopReason
from nqsolve.progress import Progress
from nqsolve.wording import printable

SECONDS = 3.0  # what a built-in backend may spend on a sample of the saved boards
_LEAST_SECONDS = 0.01  # a run costs this much besides its solving time


def reusable(
    solvers: SolverGroup, required: Collection[str], progress: Progress, earlier: Results
) -> list[BoardResult]:
    """The saved boards that need not run again. A confirmed answer that has changed is refused."""
    saved = [result for result in earlier.boards if not result.verdict.stopped_by]
    other_release = earlier.header.versions.get("nqsolve") != nqsolve.__version__
    stale: set[int] = set()
    for name, solver in solvers.by_name.items():
        if is_users(solver.info):
            tried = saved  # all of them, since a report on the record counts them all
            if isinstance(solver, StudentSolver) and solver.is_sealed and name not in required:
                tried = list(islice(_sample(saved, name, True), 1))
        elif other_release or name in required:
            tried = list(_sample(saved, name, name in required))
        else:
            continue
        if not _repeats(solvers, name, tried, progress):
            # It was not confirmed there, so it is flaky or mended. Its other answers must hold.
            if tried is not saved:
                _repeats(solvers, name, [r for r in saved if name in r.verdict.between], progress)
            stale |= {id(result) for result in saved if name not in result.verdict.between}
    return [result for result in earlier.boards if id(result) not in stale]


def _sample(saved: Sequence[BoardResult], name: str, needed: bool) -> Iterator[BoardResult]:
    """The largest boards that fit the time. If none does and one is `needed`, the quickest."""
    costs = [
        (max(run.seconds or 0, _LEAST_SECONDS), result)
        for result in saved
        for run in result.runs_of(name)[-1:]
        if not isinstance(run.outcome, Skipped)
    ]
    costs.sort(key=lambda pair: (name in pair[1].verdict.between, pair[1].n), reverse=True)
    left = SECONDS
    for seconds, result in costs:
        if seconds <= left:
            left -= seconds
            yield result
    if needed and costs and left == SECONDS:
        yield min(costs, key=lambda pair: pair[0])[1]


def _repeats(
    solvers: SolverGroup, name: str, saved: Sequence[BoardResult], progress: Progress
) -> bool:
    """Whether it does on these boards what it did before."""
    settings, same = solvers.settings, True
    for result in saved:
        before = result.runs_of(name)
        if not before or isinstance(before[-1].outcome, Skipped):
            continue
        progress.show(f"{name} on {result.name}, again")
        with closing(solvers.by_name[name].run(result.board, settings.task)) as checked:
            now = checked.run
        if _answer(now) in map(_answer, before):
            continue
        was_near_limit = 2 * (before[-1].seconds or 0) > (settings.timeout or 0)
        if name in result.verdict.between:
            if now.stopped_by is not StopReason.TIME or not was_near_limit:
                change = f"{name} has changed: on {result.name} it no longer gives its saved answer"
                raise InputError(f"{printable(change)}, so save to another file")
        else:
            same = False
    return same


def _answer(run: Run) -> object:
    return (run.outcome, run.fingerprint, run.valid, run.value) if run.finished else run.state
