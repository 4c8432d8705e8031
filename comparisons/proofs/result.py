"""What became of an attempt to prove a board's solutions, or to verify a certificate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from nqsolve.board import Board, Placement
from nqsolve.comparisons.proofs.checker.flaws import Flaw
from nqsolve.wording import plural


class ProofStatus(StrEnum):
    PROVED = "proved"
    REJECTED = "rejected"
    UNCHECKABLE = "uncheckable"  # not a certificate, or past a limit
    TIMED_OUT = "timed-out"
    LOST = "lost"  # only from `certify`: there is a solution that was not among those given


@dataclass(frozen=True)
class Proof:
    """It is true only when proved, and only then does it have a count."""

    status: ProofStatus
    board: Board | None  # None if a certificate could not be read that far
    steps: int | None = None  # of the refutation
    flaw: Flaw | None = None  # why it was rejected
    problem: str | None = None  # why it could not be checked
    lost: Placement | None = None
    packed: Sequence[bytes] = field(default=(), repr=False)

    @property
    def count(self) -> int | None:
        return len(self.packed) if self else None

    def solutions(self) -> Iterator[Placement]:
        """Every solution of the board. Unless that was proved, this is a ValueError."""
        if not self:
            raise ValueError(f"nothing was proved: the status is {self.status}")
        return map(tuple, self.packed)

    def __bool__(self) -> bool:
        return self.status is ProofStatus.PROVED

    def __repr__(self) -> str:
        """A notebook shows this."""
        return str(self)

    def __str__(self) -> str:
        match self.status:
            case ProofStatus.PROVED if self.count:
                return f"Proved: this board has exactly {plural(self.count, 'solution')}."
            case ProofStatus.PROVED:
                return "Proved: this board has no solution."
            case ProofStatus.REJECTED:
                return f"Rejected: {self.flaw}."
            case ProofStatus.UNCHECKABLE:
                return f"Not checked: {self.problem}."
            case ProofStatus.LOST:
                return f"Not proved: the solution {self.lost} is missing."
        return "Timed out, so nothing was proved."
