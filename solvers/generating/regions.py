"""Region puzzles with exactly one solution, and how hard they are.

Around a hidden solution, one region starts with nearly the whole board. The others then take cells
from larger neighbours, each only if that lets in no second solution. As that rests only on whether
a board has a solution, a seed gives the same puzzle with every sound backend.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import islice, product
from string import ascii_uppercase

from nqsolve.board import Board, Cell, Placement, Rules
from nqsolve.checking.rules import obstacle
from nqsolve.solvers.generating.chance import Chance
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.model import model_of
from nqsolve.solvers.running.search import Search

_JOININGS = 30


class Grade(StrEnum):
    """The least reasoning that finishes a puzzle."""

    EASY = "easy"  # fill the rows, columns and regions that have just enough cells left
    MEDIUM = "medium"  # also cross out a cell whose queen would leave one of them too few
    HARD = "hard"  # also cross out a cell whose queen leads to that, by easy steps
    EXPERT = "expert"  # that is not enough


def region_puzzle(n: int, stars: int, chance: Chance) -> tuple[Board, Placement] | None:
    """A puzzle with connected regions, and its solution. None if this attempt gets stuck."""
    queens = _hidden_solution(n, stars, chance)
    for _ in range(_JOININGS):
        owner = _joined(n, queens, stars, chance)
        if owner and _is_unique(_board(n, stars, owner)):
            _share_out(n, stars, owner, queens, chance)
            return (board := _board(n, stars, owner)), board.placement_of(queens)
    return None


def random_regions(
    below: Callable[[int], int], n: int, width: int, seeds: Sequence[Cell]
) -> list[list[str]]:
    """Connected regions, one around each seed, with any number of solutions."""
    frontier = [(cell, region) for region, cell in enumerate(seeds)]
    owner = dict(frontier)
    while frontier:
        cell, region = frontier.pop(below(len(frontier)))
        fresh = [(each, region) for each in _beside(cell, n, width) if each not in owner]
        owner.update(fresh)
        frontier += fresh
    return _lettered(n, width, owner)


def grade_of(board: Board) -> Grade:
    """For a board with one solution. Sets of cells are bit masks."""
    model = model_of(board, reduced=True)
    bit = {cell: 1 << index for index, cell in enumerate(model.cells)}
    groups = [(sum(map(bit.__getitem__, g.cells)), g.least, g.most) for g in model.groups]
    homes = {own: [group for group in groups if group[0] & own] for own in bit.values()}
    needy = [(cells, least) for cells, least, _ in groups if least]

    def place(cell: int, queens: int, live: int) -> tuple[int, int]:
        queens, live = queens | cell, live & ~cell
        for cells, _, most in homes[cell]:
            live &= ~cells if (queens & cells).bit_count() == most else -1
        return queens, live

    def is_short(queens: int, live: int) -> bool:
        return any(((queens | live) & cells).bit_count() < least for cells, least in needy)

    def filled(queens: int, live: int) -> tuple[int, int]:
        while forced := next(
            (c & live for c, k in needy if c & live and ((queens | live) & c).bit_count() == k), 0
        ):
            queens, live = place(forced & -forced, queens, live)
        return queens, live

    grade, (queens, live) = Grade.EASY, filled(0, sum(bit.values()))
    while live:
        tries = {cell: place(cell, queens, live) for cell in homes if cell & live}
        if dead := sum(cell for cell in tries if is_short(*tries[cell])):
            grade = Grade.MEDIUM if grade is Grade.EASY else grade
        elif dead := sum(cell for cell in tries if is_short(*filled(*tries[cell]))):
            grade = Grade.HARD
        else:
            return Grade.EXPERT
        queens, live = filled(queens, live & ~dead)
    return grade


def _hidden_solution(n: int, stars: int, chance: Chance) -> list[Cell]:
    """Go through the cells in random order, and put a queen on each that leaves a solution."""
    board = Board(n, rules=Rules(attack="touch", stars=stars))
    for cell in chance.shuffled(product(range(n), range(n))):
        if not obstacle(trial := board.adding([cell])) and _solvable(trial):
            board = trial
    return sorted(board.queens)


def _joined(n: int, queens: list[Cell], stars: int, chance: Chance) -> dict[Cell, int] | None:
    """Regions that are the shortest paths between `stars` queens, and one that has all the rest."""
    # The queens of the last region are set aside, and the others join up from the top down.
    last = list(islice(chance.shuffled(queens), stars))
    owner: dict[Cell, int] = dict.fromkeys(last, n - 1)
    for region in range(n - 1):
        owner[next(queen for queen in queens if queen not in owner)] = region
        for _ in range(stars - 1):
            paths = {cell: list[Cell]() for cell in owner if owner[cell] == region}
            for cell in (reached := list(paths)):  # it grows as it is walked
                if cell in queens and cell not in owner:
                    owner |= dict.fromkeys(paths[cell], region)
                    break
                for step in chance.shuffled(_beside(cell, n, n)):
                    if step not in paths and step not in owner:
                        paths[step] = [*paths[cell], step]
                        reached.append(step)
            else:
                return None
    owner = dict.fromkeys(product(range(n), range(n)), n - 1) | owner
    return owner if _is_connected({cell for cell in owner if owner[cell] == n - 1}, n) else None


def _share_out(
    n: int, stars: int, owner: dict[Cell, int], queens: list[Cell], chance: Chance
) -> None:
    """The longer this goes on, the harder the puzzle tends to be, so its length is random too."""
    refused: set[tuple[Cell, int]] = set()
    for _ in range(n * n // 2 + chance.below(3 * n * n)):
        sizes = Counter(owner.values())
        edges = {
            (cell, owner[each]) for cell in owner.keys() - queens for each in _beside(cell, n, n)
        }
        offers = sorted((c, k) for c, k in edges - refused if sizes[owner[c]] > sizes[k] + 1)
        if not offers:
            return
        takers = sorted({region for _, region in offers})
        region = chance.take([k for k in takers if sizes[k] < 2 * stars] or takers)
        cell = chance.take([cell for cell, taker in offers if taker == region])
        left = {other for other in owner if owner[other] == owner[cell]} - {cell}
        if _is_connected(left, n) and not _holds_queen(n, stars, owner | {cell: region}, cell):
            owner[cell] = region
        else:
            refused.add((cell, region))


def _is_connected(cells: set[Cell], n: int) -> bool:
    for cell in (reached := [cells.pop()]):  # it grows as it is walked
        reached += (fresh := cells.intersection(_beside(cell, n, n)))
        cells -= fresh
    return not cells


def _holds_queen(n: int, stars: int, owner: Mapping[Cell, int], cell: Cell) -> bool:
    """Whether any solution has a queen on the cell."""
    return _solvable(_board(n, stars, owner, [cell]))


def _board(n: int, stars: int, owner: Mapping[Cell, int], queens: Collection[Cell] = ()) -> Board:
    return Board(n, queens, rules=Rules(regions=_lettered(n, n, owner), stars=stars))


def _lettered(n: int, width: int, owner: Mapping[Cell, int]) -> list[list[str]]:
    """In reading order, so that the letters tell nothing about the solution."""
    names: dict[int, str] = {}
    rows = ([owner[row, column] for column in range(width)] for row in range(n))
    return [[names.setdefault(k, ascii_uppercase[len(names)]) for k in row] for row in rows]


def _is_unique(board: Board) -> bool:
    with closing_search(Search(board, "auto", Task.ALL, jobs=1).placements()) as found:
        return len(list(islice(found, 2))) == 1


def _solvable(board: Board) -> bool:
    return Search(board, "auto", Task.FIRST, jobs=1).first() is not None


def _beside(cell: Cell, n: int, width: int) -> Iterator[Cell]:
    for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
        if 0 <= cell[0] + down < n and 0 <= cell[1] + right < width:
            yield cell[0] + down, cell[1] + right
