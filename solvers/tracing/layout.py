"""What every format shows: the board at a node, the shape of a tree, and the moves of a walk."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from itertools import pairwise, product

from nqsolve.board import Board, Cell
from nqsolve.solvers.tracing.interface import BoardLine, Visit
from nqsolve.solvers.tracing.recording import Node, SearchStep, SearchTrace, StepKind
from nqsolve.writing.terminal import region_colours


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
    # Under other rules, the rest of a queen's row is pruned like any other cell.
    filled = {row for row, _ in [*queens, *board.queens] if board.is_classic}
    rows = [
        [CellState.GONE if r in filled else CellState.LIVE] * board.width for r in range(board.n)
    ]
    crossed: list[Cell] = []
    failed: tuple[BoardLine, ...] = ()
    for step in steps:
        if step.kind in (StepKind.PRUNE, StepKind.REJECT):
            crossed += step.cells
        elif step.kind is StepKind.FAILURE and step.why:
            failed = tuple(line for line in step.why.lines if line.kind != "total")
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


def edges(cells: Collection[Cell]) -> Iterator[tuple[int, int, int, int]]:
    """The outline of some cells, as strokes from x, y to x, y. A cell is 1 wide."""
    inside = set(cells)
    for r, c in sorted(inside):
        yield from (
            (c, y, c + 1, y) for y, s in ((r, r - 1), (r + 1, r + 1)) if (s, c) not in inside
        )
        yield from (
            (x, r, x, r + 1) for x, d in ((c, c - 1), (c + 1, c + 1)) if (r, d) not in inside
        )


def regions_of(board: Board) -> list[tuple[str, str, list[Cell]]]:
    """Each region's name, colour and cells."""
    grid, cells = board.rules.regions or (), list(product(range(board.n), range(board.width)))
    return [
        (str(name), "#" + bytes(colour).hex(), [(r, c) for r, c in cells if grid[r][c] == name])
        for name, colour in region_colours(board).items()
    ]


@dataclass(frozen=True)
class TreeLayout:
    """The leaves are in the order of the search, and a parent is over its children.

    Distances are in leaves. An unfinished node gets one more child, to stand for the rest.
    """

    nodes: list[Node]
    across: list[float]
    leaves: int
    gaps: list[float]  # at each depth, the least distance between two nodes


def lay_out(search: SearchTrace) -> TreeLayout:
    nodes = list(search.nodes)
    for number, node in reversed(list(enumerate(search.nodes))):
        if node.unfinished:
            nodes.append(Node(number, None, node.depth + 1))
    children: list[list[int]] = [[] for _ in nodes]
    levels: list[list[int]] = [[] for _ in range(max(node.depth for node in nodes) + 1)]
    across, leaves = [0.0] * len(nodes), 0
    for number, node in enumerate(nodes):
        levels[node.depth].append(number)
        if node.parent is not None:
            children[node.parent].append(number)
    for number, below in enumerate(children):
        if not below:
            across[number], leaves = leaves + 0.5, leaves + 1
    for number in reversed(range(len(nodes))):
        if below := children[number]:
            across[number] = (across[below[0]] + across[below[-1]]) / 2
    gaps = [
        min((across[right] - across[left] for left, right in pairwise(level)), default=leaves)
        for level in levels
    ]
    return TreeLayout(nodes, across, leaves, gaps)


class Arrival(StrEnum):
    """How a local search came to a state."""

    START = "start"
    RESTART = "restart"
    BETTER = "better"
    SIDEWAYS = "sideways"
    WORSE = "worse"
    STAY = "stay"


def arrivals(search: SearchTrace) -> Iterator[Arrival]:
    yield Arrival.START
    for before, visit in pairwise(search.visits):
        if visit.is_start:
            yield Arrival.RESTART
        elif visit.conflicts == before.conflicts:
            yield Arrival.STAY if visit.columns == before.columns else Arrival.SIDEWAYS
        else:
            yield Arrival.BETTER if visit.conflicts < before.conflicts else Arrival.WORSE


def move_from(search: SearchTrace, index: int) -> Cell | None:
    """Where a queen goes next, if one does."""
    for after in search.visits[index + 1 : index + 2]:
        if not (after.is_start or search.has_population):
            columns = search.visits[index].columns
            return next(((r, c) for r, c in enumerate(after.columns) if c != columns[r]), None)
    return None


def conflicts_left(board: Board, visit: Visit) -> dict[Cell, int]:
    """For each cell that its row's queen may move to, the conflicts that the move would leave."""
    queens = list(enumerate(visit.columns))
    down, rising = Counter(visit.columns), Counter(r + c for r, c in queens)
    falling, fixed = Counter(r - c for r, c in queens), dict(board.queens)

    def load(row: int, column: int) -> int:
        return down[column] + rising[row + column] + falling[row - column]

    return {
        (row, column): visit.conflicts - (load(row, own) - 3) + load(row, column)
        for (row, own), column in product(queens, range(board.n))
        if column != own and row not in fixed and (row, column) not in board.blocked
    }
