"""Many quick searches of one board whose blocked cells are freed one at a time."""

import numpy as np

from nqsolve.board import Board, Cell
from nqsolve.solvers.backends.propagate.compiled.backend import compile_kernels
from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells, live_cells
from nqsolve.solvers.backends.propagate.compiled.kernel import Subtree
from nqsolve.solvers.backends.propagate.compiled.tables import domains_of, lane_bits, tables_of

_BUDGET = 1 << 17  # nodes; past this, a search with its own tables and weights is worth setting up


class Trials:
    """Setting up a search costs more than most searches do, so these share one set of tables."""

    def __init__(self, board: Board, cells: LiveCells) -> None:
        compile_kernels(lane_bits(cells))
        self._lines = cells.lines[:2].T.tolist()
        self._numbers = cells.numbers()
        self._tables = tables_of(cells, np.ones(len(self._numbers)))
        free = np.array([cell not in board.blocked for cell in self._numbers])
        self._domains = domains_of(cells, self._tables, free)

    @classmethod
    def of(cls, board: Board) -> "Trials | None":
        """None if the givens alone settle the board."""
        cells = None if board.queens & board.blocked else live_cells(board.replacing(blocked=()))
        return cls(board, cells) if cells and cells.needed else None

    def solvable_with(self, cell: Cell) -> bool | None:
        """Whether there is a solution with a queen on this cell, or None if that is not quick."""
        if (number := self._numbers.get(cell)) is None:  # a given attacks it
            return False
        spared = self._tables.spared[number]
        domains = self._domains & spared
        for line in self._lines[number]:
            domains[line] = spared[line]
        subtree = Subtree(self._tables, domains)
        if subtree.advance(_BUDGET, room=1).solutions:
            return True
        return None if subtree.depth else False

    def unblock(self, cell: Cell) -> None:
        if (number := self._numbers.get(cell)) is not None:
            for line in self._lines[number]:
                self._domains[line] |= self._tables.spared[number, line]
