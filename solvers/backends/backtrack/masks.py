"""Row-by-row backtracking on bit masks, in lexicographic order and without recursion."""

from collections.abc import Iterator
from itertools import accumulate
from operator import or_

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.backtrack.symmetry import narrowed, turns_of
from nqsolve.solvers.interface import Backend


class MaskBacktracking(Backend):
    gives_least = True

    def solutions(self, board: Board) -> Iterator[Placement]:
        with self.building():
            allowed = _allowed_columns(board)
        self.statistics["nodes"] = 1
        yield from self.search(allowed, [0] * board.n)

    def representatives(self, board: Board) -> Iterator[Placement]:
        with self.building():
            allowed, turns = _allowed_columns(board), turns_of(board)
        self.statistics["nodes"] = 1
        for part in narrowed(allowed, turns):
            yield from self.search(part, _due_columns(part))

    def search(self, allowed: list[int], due: list[int]) -> Iterator[Placement]:
        """`due` has, for each row, the columns that no lower row can fill."""
        n = len(allowed)
        placement = [0] * n
        # Bit c of each mask says that column c of the current row is attacked, or is untried.
        columns, falling, rising, untried = 0, 0, 0, allowed[0] if n else 0
        above: list[tuple[int, int, int, int]] = []
        row, nodes, full = 0, 0, (1 << n) - 1
        try:
            if n == 0:
                yield ()
            while untried or above:
                if not untried:
                    columns, falling, rising, untried = above.pop()
                    row -= 1
                    continue
                queen = untried & -untried
                untried ^= queen
                placement[row] = queen.bit_length() - 1
                nodes += 1
                if row == n - 1:
                    yield tuple(placement)
                    continue
                above.append((columns, falling, rising, untried))
                row += 1
                columns |= queen
                falling = (falling | queen) << 1 & full
                rising = (rising | queen) >> 1
                untried = allowed[row] & ~(columns | falling | rising)
                if due[row] and (unfilled := due[row] & ~columns):
                    untried &= 0 if unfilled & unfilled - 1 else unfilled
        finally:
            self.statistics["nodes"] += nodes


def _due_columns(allowed: list[int]) -> list[int]:
    below = [*accumulate(reversed(allowed), or_, initial=0)][:-1]
    return [(1 << len(allowed)) - 1 & ~columns for columns in reversed(below)]


def _allowed_columns(board: Board) -> list[int]:
    """Each row's usable columns: its given queen's, or all that no given queen attacks."""
    n = board.n
    columns = falling = rising = 0
    for row, column in board.queens:
        columns |= 1 << column
        falling |= 1 << (column - row + n)
        rising |= 1 << (column + row)
    unused = (1 << n) - 1 & ~columns
    allowed = [unused & ~(falling >> (n - row) | rising >> row) for row in range(n)]
    given: dict[int, int] = {}
    for row, column in board.queens:
        given[row] = allowed[row] = 0 if row in given else 1 << column
    for row, column in board.blocked:
        allowed[row] &= ~(1 << column)
    return allowed
