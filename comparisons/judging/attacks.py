"""How far an invalid board is from a solution, in the measure that local search uses."""

from collections import Counter
from dataclasses import replace
from math import comb

from nqsolve.board import Board
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.judging.submission import queens_of
from nqsolve.wording import plural

_LARGEST_COUNTED = 100_000


def with_attacks(board: Board, finding: Finding) -> Finding:
    """The finding, with the number of attacking pairs on each of its invalid boards."""
    if finding.fault is not Fault.INVALID or board.n > _LARGEST_COUNTED:
        return finding
    return replace(finding, witnesses=tuple(_counted(board, each) for each in finding.witnesses))


def _counted(board: Board, witness: Witness) -> Witness:
    if len(witness.marked) == 1 and witness.marked[0] not in queens_of(witness.placement):
        witness = replace(witness, marked=())  # a missing given must not be drawn as a queen
    queens = [(r, c) for r, c in queens_of(witness) if r < board.n and 0 <= c < board.n]
    lines = Counter(line for r, c in queens for line in enumerate((r, c, r + c, r - c)))
    if pairs := sum(comb(sharing, 2) for sharing in lines.values()):
        return replace(witness, note=f"{witness.note} ({plural(pairs, 'attacking pair')})")
    return witness
