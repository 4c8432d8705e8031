"""What `prove` and `verify` print."""

import sys
from typing import TYPE_CHECKING

from nqsolve.board import Board
from nqsolve.cli.output.console import Exit, look_of, printing_verdict, tell
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.wording import listed, plural
from nqsolve.writing.terminal import boards_per_line, draw, side_by_side

if TYPE_CHECKING:
    from nqsolve.comparisons.proofs.result import Proof


def time_left(deadline: Deadline) -> float | None:
    """As a timeout, which must be positive even when no time is left."""
    return None if deadline.left is None else max(deadline.left, 1e-9)


def print_proof(proof: "Proof") -> Exit:
    """The board comes first: a certificate is only worth something for the board that you meant."""
    if not proof and not proof.flaw:
        tell(str(proof))
        return Exit.NO_ANSWER
    with printing_verdict():
        if proof.board is not None:
            _print_board(proof.board)
        if proof.steps:
            solutions = f"{plural(proof.count, 'solution')} and " if proof.count else ""
            print(f"Checked {solutions}{plural(proof.steps, 'proof step')}.")
        print(proof)
    return Exit.OK if proof else Exit.WRONG


def _print_board(board: Board) -> None:
    cells = (board.queens, "given queen"), (board.blocked, "blocked cell")
    parts = [plural(len(some), noun) for some, noun in cells if some]
    parts += ["these regions"] * bool(board.rules.regions)
    contents = listed(parts + [f"the {board.rules.attack} attack"] * (not board.is_classic))
    print(f"The board is {board.n}x{board.n}, {f'with {contents}' if contents else 'and empty'}.")
    look = look_of(sys.stdout)
    if contents and boards_per_line(board, look):
        print(side_by_side([draw(board, board.queens, look)]), end="")
