"""What the board looks like at a node."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from nqsolve.board import Board, Cell
from nqsolve.solvers.tracing.interface import BoardLine
from nqsolve.solvers.tracing.steps import SearchStep, SearchTrace, StepKind


class CellState(Enum):
    LIVE = auto()
    QUEEN = auto()
    GIVEN = auto()
    BLOCKED = auto()
    CROSSED = auto()  # pruned or rejected just now
    GONE = auto()  # pruned higher up, or in a row that has its queen


@dataclass(frozen=True)
class Position:
    rows: list[list[CellState]]
    failed: tuple[BoardLine, ...]


def position(board: Board, search: SearchTrace, node: int, steps: Iterable[SearchStep]) -> Position:
    """The board after `steps`, which were taken at `node`."""
    path = list(search.path(node))
    queens = [each.cell for each in path if each.cell]
    filled = {row for row, _ in [*queens, *board.queens]}
    rows = [[CellState.GONE if r in filled else CellState.LIVE] * board.n for r in range(board.n)]
    crossed: list[Cell] = []
    failed: tuple[BoardLine, ...] = ()
    for step in steps:
        if step.kind in (StepKind.PRUNE, StepKind.REJECT):
            crossed += step.cells
        elif step.kind is StepKind.FAILURE and step.why:
            failed = step.why.lines
    for state, cells in (
        (CellState.GONE, [cell for each in path for cell in each.pruned]),
        (CellState.CROSSED, crossed),
        (CellState.BLOCKED, board.blocked),
        (CellState.QUEEN, queens),
        (CellState.GIVEN, board.queens),
    ):
        for row, column in cells:
            rows[row][column] = state
    return Position(rows, failed)
