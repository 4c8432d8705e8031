"""Row-by-row backtracking on bit masks, in lexicographic order and without recursion."""

from collections.abc import Iterator

from nqsolve.board import Board, Placement
from nqsolve.solvers.interface import Backend


class MaskBacktracking(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        n = board.n
        with self.building():
            allowed = [*_allowed_columns(board), 0]
        placement = [0] * n
        # Bit c of each mask says that column c of the current row is attacked, or is untried.
        columns, falling, rising, untried = 0, 0, 0, allowed[0]
        above: list[tuple[int, int, int, int]] = []
        row, nodes, full = 0, 1, (1 << n) - 1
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
        finally:
            self.statistics["nodes"] = nodes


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
