"""Prove a board's solutions, and verify a certificate. Nothing is "proved" until it is checked."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path
from zipfile import ZipFile

from nqsolve.board import Board, as_board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.checking.rules import violation
from nqsolve.comparisons.proofs.checker import certificate, claim
from nqsolve.comparisons.proofs.checker.claim import Tick
from nqsolve.comparisons.proofs.checker.flaws import MANIFEST, FalseCertificate, Flaw, Uncheckable
from nqsolve.comparisons.proofs.checker.lrat import check_refutation
from nqsolve.comparisons.proofs.prover import Prover, Unlisted
from nqsolve.comparisons.proofs.result import Proof, ProofStatus
from nqsolve.comparisons.proofs.writer import writing_certificate
from nqsolve.errors import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.solvers.running.background import awaited
from nqsolve.solvers.running.deadline import Deadline, TimeLimit, time_limit

_ALARM_DELAY = 0.05  # so that the alarm never rings before the deadline has passed
_done: set[Callable[[], None]] = set()


class _OutOfTime(Exception):
    pass


def prove(
    board: Board | int, output: str | PathLike[str] | None = None, *, timeout: float | None = None
) -> Proof:
    """Find every solution, and prove that there is no other.

    The certificate goes to `output`, and only if it passes the checker. A board that is past the
    limits of a certificate is an InputError.
    """
    board, deadline = as_board(board), Deadline(timeout)
    path = None if output is None else Path(output)
    if path:
        check_output(path)
    proof = _prove(board, None, path, deadline)
    if proof.problem:
        raise InputError(proof.problem)
    return proof


def certify(board: Board, known: Iterable[Sequence[int]], seconds: float | None) -> Proof:
    """Prove that the `known` solutions, in any order, are all that there are. It writes no file.

    The status is LOST, with a solution, if one is missing. It is REJECTED if one of `known` is
    wrong or repeated, and UNCHECKABLE past the limits.
    """
    return _prove(board, known, None, Deadline(seconds))


def load_prover() -> None:
    """Compile the prover or load it from the cache, so that no proof's time limit pays for that."""
    _compile_within(Deadline(None), _compile_prover)


def verify(
    file: str | PathLike[str], board: Board | int | None = None, *, timeout: float | None = None
) -> Proof:
    """Check a certificate. If `board` is given, a certificate for any other is rejected."""
    expected, deadline = None if board is None else as_board(board), Deadline(timeout)
    stated, tick = None, _tick_for(deadline)
    try:
        with certificate.opened(Path(file)) as archive:
            stated = certificate.read_board(archive)
            if expected is not None and stated != expected:
                raise FalseCertificate(MANIFEST, None, "the certificate is for another board")
            _compile_within(deadline, _compile_checker)
            try:
                solutions, steps = certificate.check(archive, stated, tick)
            except FalseCertificate as error:
                _check_undamaged(archive, error.flaw, tick)
                raise
    except (FalseCertificate, Uncheckable, _OutOfTime) as error:
        return _unproved(stated, error)
    return Proof(ProofStatus.PROVED, stated, steps, packed=solutions)


def _prove(
    board: Board, known: Iterable[Sequence[int]] | None, path: Path | None, deadline: Deadline
) -> Proof:
    tick = _tick_for(deadline)
    try:
        # A published count only refuses a hopeless board at once. It never supplies an answer.
        at_least = ALL_SOLUTIONS[min(board.n, max(ALL_SOLUTIONS))] if board.is_empty else 0
        claim.check_size(board, at_least)
        _compile_within(deadline, _compile_prover)
        prover = Prover(board, tick)
        placements = prover.solutions() if known is None else known
        solutions = claim.check_solutions(board, enumerate(placements, 1), tick)
        solutions.sort()
        with ExitStack() as files:
            proof = prover.refutation(solutions)
            if path:
                stream = files.enter_context(writing_whole(path))
                writer = writing_certificate(stream, board, solutions, proof, tick)
                proof = files.enter_context(writer)
            steps = claim.check_no_other(board, solutions, proof, tick)
    except Unlisted as unlisted:
        placement = unlisted.placement
        if known is None or violation(board, placement) or bytes(placement) in solutions:
            raise RuntimeError(f"the prover is at fault: it stopped at {placement}") from None
        return Proof(ProofStatus.LOST, board, lost=placement)
    except (FalseCertificate, Uncheckable, _OutOfTime) as error:
        return _unproved(board, error)
    return Proof(ProofStatus.PROVED, board, steps, packed=solutions)


def _unproved(board: Board | None, error: Exception) -> Proof:
    if isinstance(error, FalseCertificate):
        return Proof(ProofStatus.REJECTED, board, flaw=error.flaw)
    if isinstance(error, Uncheckable):
        return Proof(ProofStatus.UNCHECKABLE, board, problem=str(error))
    return Proof(ProofStatus.TIMED_OUT, board)


def _check_undamaged(archive: ZipFile, flaw: Flaw, tick: Tick) -> None:
    """A damaged download is not a false claim. A member's checksum is tested at its end."""
    with suppress(_OutOfTime):
        for _ in certificate.pieces(archive, flaw.member):
            tick()


def _compile_checker() -> None:
    check_refutation(1, [[[1], [-1]]], [b"3 0 1 2 0"])


def _compile_prover() -> None:
    _compile_checker()
    list(Prover(Board(2), lambda: None).refutation([]))


def _tick_for(deadline: Deadline) -> Tick:
    """The clock is read between short pieces of work, so that no write is cut."""

    def tick() -> None:
        if deadline.left == 0:
            raise _OutOfTime

    return tick


def _compile_within(deadline: Deadline, compilation: Callable[[], None]) -> None:
    """The first compilation takes seconds and cannot be stopped, so it runs on a thread."""
    tick, left = _tick_for(deadline), deadline.left
    tick()
    if compilation in _done:
        return
    try:
        with time_limit(None if left is None else left + _ALARM_DELAY):
            awaited(compilation)
    except TimeLimit:
        tick()
        raise  # it was a limit of the caller's
    _done.add(compilation)
