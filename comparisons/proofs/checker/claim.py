"""The claim that a board has exactly these solutions: each is one, and there is no other."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from nqsolve.board import VARIATIONS, Board
from nqsolve.checking.rules import violation
from nqsolve.comparisons.proofs.checker import formula
from nqsolve.comparisons.proofs.checker.flaws import SOLUTIONS, FalseCertificate, Uncheckable
from nqsolve.comparisons.proofs.checker.formula import Item, Solutions, batches
from nqsolve.comparisons.proofs.checker.lrat import check_refutation
from nqsolve.wording import listed

MAX_SIZE = 100  # the formula has about 5n³/3 clauses
MAX_REGIONS = 40  # one of them may have about n⁴/2
MAX_QUEENS = 40_000_000  # in all the solutions together

Tick = Callable[[], None]
"""Called often during long work. It raises an exception to stop the work."""


def check_size(board: Board, solutions: int = 0) -> None:
    if others := sorted(board.rules.variations - {"regions", "touch"}):
        what = listed(VARIATIONS[name] for name in others)
        raise Uncheckable(f"certificates cover the classic rules and regions, but not {what}")
    if board.n > MAX_SIZE:
        raise Uncheckable(f"the limit for a certificate is n = {MAX_SIZE}, and this is {board.n:,}")
    if board.rules.regions and board.n > MAX_REGIONS:
        raise Uncheckable(f"the limit for a certificate is {MAX_REGIONS} regions")
    if solutions * board.n > MAX_QUEENS:
        limit = f"{MAX_QUEENS // board.n:,} solutions at n = {board.n}"
        raise Uncheckable(f"the limit for a certificate is {limit}, and this board has more")


def check_solutions(
    board: Board, numbered: Iterable[tuple[int, Sequence[int]]], tick: Tick
) -> list[bytes]:
    """The placements, if each is a solution and no two are the same. Each comes with its line."""
    check_size(board)
    line_of: dict[bytes, int] = {}
    for batch in ticking(batches(numbered), tick):
        for line, placement in batch:
            if broken := violation(board, placement):
                raise FalseCertificate(SOLUTIONS, line, f"it is not a solution: {broken.message}")
            if (first := line_of.setdefault(bytes(placement), line)) != line:
                raise FalseCertificate(SOLUTIONS, line, f"it repeats line {first}")
        check_size(board, len(line_of))
    return list(line_of)


def check_no_other(board: Board, solutions: Solutions, proof: Iterable[bytes], tick: Tick) -> int:
    """The number of steps in `proof`, if it shows that the board has no other solution."""
    clauses = ticking(batches(formula.clauses(board, solutions)), tick)
    return check_refutation(board.n**2, clauses, ticking(proof, tick))


def ticking(items: Iterable[Item], tick: Tick) -> Iterator[Item]:
    for item in items:
        tick()
        yield item
