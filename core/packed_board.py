"""Boards in the compact form that records and results keep."""

from dataclasses import dataclass
from functools import lru_cache

from nqsolve.board import Board, Cell

Cells = str | tuple[int, ...]
"""Cells numbered row * n + column: a hexadecimal bit mask or a list, whichever is shorter."""


@dataclass(frozen=True, slots=True)
class PackedBoard:
    """Equal boards pack equally. A `Board` with many blocked cells is 100 times as large."""

    n: int
    queens: Cells = ()
    blocked: Cells = ()

    def unpack(self) -> Board:
        return _unpacked(self)

    def cells(self) -> tuple[list[Cell], list[Cell]]:
        """The givens and the blocked cells, each in order, without the cost of a `Board`."""
        return _cells(self.queens, self.n), _cells(self.blocked, self.n)


def pack(board: Board) -> PackedBoard:
    return PackedBoard(board.n, _packed(board.queens, board.n), _packed(board.blocked, board.n))


def _packed(cells: frozenset[Cell], n: int) -> Cells:
    if 16 * len(cells) <= n * n:
        return tuple(sorted(row * n + column for row, column in cells))
    bits = bytearray(b"0" * (n * n))
    for row, column in cells:
        bits[row * n + column] = 49  # the digit 1
    return f"{int(bits[::-1], 2):x}"


@lru_cache(maxsize=4)
def _unpacked(packed: PackedBoard) -> Board:
    return Board(packed.n, *packed.cells())


def _cells(cells: Cells, n: int) -> list[Cell]:
    if isinstance(cells, str):
        cells = tuple(i for i, bit in enumerate(f"{int(cells, 16):b}"[::-1]) if bit == "1")
    return [divmod(number, n) for number in sorted(cells)]
