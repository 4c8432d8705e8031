"""A proof as evidence in a comparison."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.confirmation import THE_PROOF, Published
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.results import Run, Settings
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.errors import InputError
from nqsolve.outcome import Stopped, StopReason
from nqsolve.solvers.interface import Task


def with_proof(
    board: Board, settings: Settings, checked: Sequence[CheckedRun], published: Published
) -> tuple[CheckedRun | None, Published]:
    """The solutions that a proof found, and what is known with it. The caller closes the first.

    A proof that runs out of time, or is past the limits of a certificate, adds nothing.
    """
    from nqsolve.comparisons.proofs.api import certify, load_prover, prove  # it loads Numba

    if settings.task is Task.FIRST and any(each.run.valid for each in checked):
        return None, replace(published, proved=True)  # a valid placement is its own proof
    if any(each.run.finished for each in checked):
        load_prover()
        solutions = SolutionSet(board, of_classes=published.of_classes)
        with suppress(InputError, DiskError):
            if settings.task is Task.FIRST:
                proof = certify(board, [], settings.timeout)
            else:
                proof = prove(board, timeout=settings.timeout)
            solutions.add(proof.solutions() if proof else filter(None, [proof.lost]))
            solutions.forgive_repeats()
            if proof and published.count in (None, solutions.distinct):
                published = replace(published, count=solutions.distinct, proved=True)
            # As a stopped run, it refutes those that lack its solutions, and confirms none.
            run = Run(THE_PROOF, Stopped(StopReason.LIMIT, 0), valid=solutions.distinct)
            return CheckedRun(run, THE_PROOF, solutions), published
        solutions.close()
    return None, published
