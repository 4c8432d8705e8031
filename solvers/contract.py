"""The checks that every backend must pass, built in or plugged in."""

import random
from collections.abc import Callable, Iterator
from itertools import combinations, islice, permutations

from nqsolve.board import Board, Placement, Rules
from nqsolve.checking.rules import violation
from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.errors import GaveUp
from nqsolve.solvers.api import best
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import Backend, BackendInfo, Task, closing_search


def check_backend(backend: str) -> None:
    """Run the contract suite on the backend of that name. A breach raises AssertionError."""
    choice = choose(backend)
    if missing := choice.info.unavailable():
        raise AssertionError(missing)
    largest = 5 if choice.info.max_size <= 8 else 7
    for board in (*_boards(largest), *_puzzles()):
        check_board(choice.info, choice.create, board)
    for rules in Rules(queens="max"), Rules(weights=[[0, 2, 0, 0], *[[1, 0, -1, 0]] * 3]):
        if not choice.info.refusal(board := Board(4, [], [(1, 3)], rules), Task.ALL):
            found, expected = (best(board, name).value for name in (backend, "backtrack"))
            _require(found == expected, board, f"the best value was {found}, not {expected}")
    _check_abandoning(choice.info, choice.create)


def check_board(info: BackendInfo, create: Callable[[], Backend], board: Board) -> None:
    """Compare each task's answer on a small board with a filter over all placements."""
    if info.refusal(board, Task.FIRST) and info.refusal(board, Task.COUNT):
        return
    cells = range(board.n * board.width)
    every = (
        permutations(range(board.width), board.n)
        if board.by_rows
        else combinations(cells, board.total or 0)
    )
    expected = [p for p in every if violation(board, p) is None]
    if not info.refusal(board, Task.ALL):
        found = list(islice(create().solutions(board), len(expected) + 1))
        _require(all(map(_is_placement, found)), board, "placements must be tuples of int")
        _require(sorted(found) == expected, board, f"solutions gave {found}, not {expected}")
        _check_classes(create(), board, expected)
    if not info.refusal(board, Task.COUNT):
        count = create().count(board)
        _require(count == len(expected), board, f"count gave {count}, not {len(expected)}")
    if not info.refusal(board, Task.FIRST):
        try:
            first = create().first(board)
        except GaveUp:
            may_give_up = not info.exhaustive and not (expected and board.is_empty)
            _require(may_give_up, board, "first gave up")
        else:
            _require(first in expected if expected else first is None, board, f"first gave {first}")


def _check_classes(backend: Backend, board: Board, expected: list[Placement]) -> None:
    if not backend.breaks_symmetry or not board.is_classic:
        return
    symmetries = symmetries_of(board)
    given = list(islice(backend.representatives(board), len(expected) + 1))
    found = set(given)
    _require(len(found) == len(given), board, f"representatives gave a solution twice in {given}")
    _require(found <= set(expected), board, f"representatives gave {found - set(expected)}")
    met = found if backend.gives_least else {representative(p, symmetries) for p in found}
    lost = {representative(p, symmetries) for p in expected} - met
    _require(not lost, board, f"representatives lost {lost}")


def _check_abandoning(info: BackendInfo, create: Callable[[], Backend]) -> None:
    """A search that is left half way must not spoil the next one."""
    largest = 5 if info.max_size <= 8 else info.max_enumerated or info.max_size
    board = Board(min(14, largest))
    if info.refusal(board, Task.ALL):
        return
    for _ in range(2):
        search = create().solutions(board)
        _require(isinstance(search, Iterator), board, "solutions must return an iterator")
        with closing_search(search):
            fault = violation(board, next(search))
        _require(fault is None, board, f"the first solution is wrong: {fault}")


def _boards(largest: int) -> Iterator[Board]:
    yield from map(Board, [4, 2, *range(largest + 1)])
    yield Board(1, blocked=[(0, 0)])
    yield Board(1, queens=[(0, 0)])
    yield Board(4, blocked=[(0, 1)])
    yield Board(4, blocked=[(0, 0), (1, 1), (2, 2), (3, 0), (3, 3)])
    yield Board(4, queens=enumerate((1, 3, 0, 2)))
    yield Board(4, queens=enumerate((0, 1, 2, 3)))
    yield Board(5, queens=[(2, 2)])  # it and the next four have some of the symmetries
    yield Board(5, blocked=[(0, 0)])
    yield Board(5, blocked=[(0, 0), (0, 4)])
    yield Board(5, blocked=[(0, 1), (4, 3)])
    yield Board(5, blocked=[(0, 1), (1, 4), (4, 3), (3, 0)])
    yield Board(5, queens=[(0, 1)])
    yield Board(5, queens=[(1, 0)])
    yield Board(5, queens=[(2, 0), (2, 3)])
    yield Board(5, queens=[(0, 3), (4, 3)])
    yield Board(5, queens=[(1, 1), (3, 3)])
    yield Board(5, queens=[(1, 2)], blocked=[(1, 2)])
    yield Board(5, blocked=[(3, column) for column in range(5)])
    yield Board(5, blocked=[(row, 1) for row in range(5)])
    # Lopsided boards: an empty one hides a backend that transposes or mirrors its answers.
    chance = random.Random(0)
    for _ in range(12):
        n = chance.randint(4, largest)
        cells = chance.sample([(row, column) for row in range(n) for column in range(n)], n)
        givens = chance.randint(0, 1)
        yield Board(n, cells[:givens], cells[givens:])


def _puzzles() -> Iterator[Board]:
    """One for each variation, with other solutions than it would have without."""
    yield Board(3, blocked=[(0, 1)], rules=Rules(width=5))
    yield Board(4, queens=[(3, 0)], rules=Rules(width=3))
    yield Board(4, blocked=[(0, 1)], rules=Rules(queens=2))
    yield Board(3, blocked=[(0, 1), (2, 0)], rules=Rules(walls=True))
    yield Board(5, blocked=[(0, 1)], rules=Rules(attack="touch"))
    yield Board(4, rules=Rules(attack="torus"))
    yield Board(5, rules=Rules(attack="knight"))
    yield Board(4, blocked=[(0, 1)], rules=Rules(stars=2, queens=3))
    for attack in "touch", "lines":
        yield Board(4, rules=Rules(attack=attack, regions=["AABB", "ACCB", "ACDD", "AADD"]))
    yield Board(4, rules=Rules(weights=[[0, 2, 0, 0], *[[1, 0, -1, 0]] * 3], at_least=1))


def _is_placement(value: Placement) -> bool:
    return isinstance(value, tuple) and all(isinstance(column, int) for column in value)


def _require(holds: bool, board: Board, breach: str) -> None:
    if not holds:
        raise AssertionError(f"on {board!r}, {breach}")
