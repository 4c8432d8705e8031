"""The right answers that an output is judged against."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from nqsolve.board import Board
from nqsolve.checking import published_counts
from nqsolve.checking.arrays import Placements
from nqsolve.checking.symmetry import symmetries_of
from nqsolve.comparisons.crosscheck.evidence import value_findings
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.results import FOUND_ONE, Run
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import WITNESSES
from nqsolve.errors import GaveUp
from nqsolve.outcome import Outcome
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.running.search import Search
from nqsolve.wording import plural

LARGEST_LISTED = 20  # above this, nobody prints every solution of an open board

# How many more solutions than the output has are worth listing, to say exactly how many it lacks.
_SURPLUS_IN_BULK, _SURPLUS = 1_000_000, 10_000


@dataclass(frozen=True)
class Total:
    count: int
    source: str


def published(board: Board, unique: bool) -> Total | None:
    count = published_counts.published_count(board, unique)
    source = published_counts.CLASSES_SOURCE if unique else published_counts.SOURCE
    return None if count is None else Total(count, source)


def total(board: Board, unique: bool = False) -> Total:
    if found := published(board, unique):
        return found
    if board.is_empty and board.n > max(published_counts.ALL_SOLUTIONS):
        raise GaveUp(f"nobody has counted the solutions of n = {board.n:,}")
    search = Search(board, "auto", Task.COUNT)
    return Total(search.count(unique), f"counted by {search.choice.name}")


def one_solution(board: Board, who: str) -> tuple[Finding | None, Total | None]:
    """Refute "no solution" with a board, or confirm it."""
    search = Search(board, "auto", Task.FIRST)
    if (placement := search.first()) is None:
        proof = search.obstacle.message if search.obstacle else f"proved by {search.choice.name}"
        return None, Total(0, proof)
    witnesses = (Witness(placement, "valid, but missing"),)
    return Finding(Fault.MISSING, who, 1, "gave no solution, but there is one", witnesses), None


def shortfall(found: SolutionSet, who: str) -> Finding | None:
    """On a board that optimises: a placement that is better than those found, if there is one."""
    search = Search(found.board, "auto", Task.FIRST)
    with SolutionSet(found.board) as best:
        best.add([] if (placement := search.first()) is None else [placement])
        own, rival = as_run(who, FOUND_ONE, found), as_run(search.choice.name, FOUND_ONE, best)
        return next(value_findings(found.board, [own], [rival]), None)


def as_run(name: str, claim: Outcome, solutions: SolutionSet) -> CheckedRun:
    """In the form that `compare` and `fuzz` hold evidence against."""
    return CheckedRun(Run(name, claim, value=solutions.value), name, solutions)


def missing(found: SolutionSet, who: str, unique: bool) -> tuple[Finding | None, Total | None]:
    """What `found` lacks, and the right total if that is known.

    With `unique`, it holds the least solution of each class. The search stops once it is well
    past the size of `found`, so a short output is refuted quickly on any board.
    """
    board = found.board
    right = published(board, unique)
    if right and right.count == found.distinct:  # that many different solutions are all of them
        return None, right
    if not found.distinct and board.n > LARGEST_LISTED:
        return one_solution(board, who)
    search = Search(board, "auto", Task.ALL)
    enough = (found.distinct + WITNESSES) * (len(symmetries_of(board)) if unique else 1)
    batches = search.batches()
    if not right and board.n <= 32:
        enough += _SURPLUS if batches is None else _SURPLUS_IN_BULK
    listed = SolutionSet(board, of_classes=unique)
    with listed, closing_search(batches or _singly(search)) as arrays:
        for array in arrays:
            listed.add(array)
            if listed.seen >= enough:
                break
        else:
            right = right or Total(listed.distinct, f"listed by {search.choice.name}")
        finding = found.missing(who, [listed])
        # Only a reference that is sound may say that nothing is missing.
        if listed.invalid or (not finding and (not right or right.count != found.distinct)):
            raise GaveUp(f"{search.choice.name}, which lists the solutions, made a mistake")
    if finding:
        lacked = right.count - found.distinct if right else finding.total
        nouns = ("symmetry class", "symmetry classes") if unique else ("solution",)
        what = ("" if right else "at least ") + plural(lacked, *nouns)
        finding = replace(finding, total=lacked, message=f"lacks {what}")
    return finding, right


def _singly(search: Search) -> Iterator[Placements]:
    size = 256 if search.board.n <= LARGEST_LISTED else 1
    with closing_search(search.placements()) as placements:
        while some := list(islice(placements, size)):
            yield np.array(some, int)
