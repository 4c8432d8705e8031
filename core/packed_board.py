"""Boards in the compact form that records and results keep."""

from dataclasses import dataclass
from functools import lru_cache

from nqsolve.board import CLASSIC, Board, Cell, Rules

Cells = str | tuple[int, ...]
"""Cells numbered row * width + column: a hexadecimal bit mask or a list, whichever is shorter."""


@dataclass(frozen=True, slots=True)
class PackedBoard:
    """Equal boards pack equally. A `Board` with many blocked cells is 100 times as large."""

    n: int
    queens: Cells = ()
    blocked: Cells = ()
    rules: Rules = CLASSIC

    @property
    def is_empty(self) -> bool:
        return not (self.queens or self.blocked or self.rules.variations)

    def unpack(self) -> Board:
        return _unpacked(self)

    def cells(self) -> tuple[list[Cell], list[Cell]]:
        """The givens and the blocked cells, each in order, without the cost of a `Board`."""
        width = self.rules.width or self.n
        return _cells(self.queens, width), _cells(self.blocked, width)


def pack(board: Board) -> PackedBoard:
    queens, blocked = _packed(board.queens, board), _packed(board.blocked, board)
    return PackedBoard(board.n, queens, blocked, board.rules)


def _packed(cells: frozenset[Cell], board: Board) -> Cells:
    width = board.width
    if 16 * len(cells) <= board.n * width:
        return tuple(sorted(row * width + column for row, column in cells))
    bits = bytearray(b"0" * (board.n * width))
    for row, column in cells:
        bits[row * width + column] = 49  # the digit 1
    return f"{int(bits[::-1], 2):x}"


@lru_cache(maxsize=4)
def _unpacked(packed: PackedBoard) -> Board:
    return Board(packed.n, *packed.cells(), packed.rules)


def _cells(cells: Cells, width: int) -> list[Cell]:
    if isinstance(cells, str):
        cells = tuple(i for i, bit in enumerate(f"{int(cells, 16):b}"[::-1]) if bit == "1")
    return [divmod(number, width) for number in sorted(cells)]
