"""Every kind of rule on every backend that claims it, against a brute force of the test's own."""

import json
import random
from itertools import product

import pytest
from puzzle_boards import brute_force, random_puzzles

import nqsolve
from nqsolve import Board, InputError, Rules
from nqsolve.board import ATTACKS
from nqsolve.checking.rules import queens_violation
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import Task

TAKE_RULES = [info.name for info in BUILT_IN if info.rules and not info.name.startswith("sat:")]
PUZZLES = [(board, brute_force(board)) for board in random_puzzles(90, seed=1)]


def cells_of(board, solution):
    return tuple(enumerate(solution)) if board.by_rows else solution


def agrees_with_brute_force(backend, board, expected):
    info = choose(backend).info
    if not info.refusal(board, Task.COUNT):
        assert nqsolve.count(board, backend) == len(expected), board
    if not info.refusal(board, Task.ALL):
        listed = [cells_of(board, each) for each in nqsolve.solutions(board, backend)]
        assert sorted(listed) == expected, board
    if not info.refusal(board, Task.FIRST):
        first = nqsolve.first(board, backend)
        assert cells_of(board, first) in expected if expected else first is None, board


def test_the_random_puzzles_cover_every_kind_of_rule():
    solvable = [board for board, expected in PUZZLES if expected]
    assert {name for board in solvable for name in board.rules.variations} >= {
        *("rectangle", "regions", "stars", "walls", "queens", "weights", *ATTACKS[1:])
    }
    assert any(board.rules.queens == "max" for board in solvable)
    assert len(solvable) < len(PUZZLES)


@pytest.mark.parametrize("backend", TAKE_RULES)
def test_a_backend_finds_what_brute_force_finds(backend):
    for board, expected in PUZZLES:
        if len(expected) < 4 or backend in ("backtrack", "propagate"):
            agrees_with_brute_force(backend, board, expected)


@pytest.mark.slow
@pytest.mark.parametrize("backend", [*TAKE_RULES, "sat:product"])
def test_a_backend_finds_what_brute_force_finds_on_more_boards(backend):
    for board in random_puzzles(1500 if backend in ("backtrack", "propagate") else 150, seed=2):
        if len(expected := brute_force(board)) < 40:
            agrees_with_brute_force(backend, board, expected)


def test_the_checker_accepts_only_what_brute_force_finds():
    chance = random.Random(0)
    for board, expected in PUZZLES:
        if not board.optimises:
            assert not any(queens_violation(board, queens) for queens in expected)
            cells = list(product(range(board.n), range(board.width)))
            for queens in expected[:20]:
                moved = tuple(sorted([*queens[1:], chance.choice(cells)]))
                assert (queens_violation(board, moved) is None) == (moved in expected), board


@pytest.mark.parametrize("backend", [info.name for info in BUILT_IN if not info.rules])
def test_a_backend_that_declares_no_rules_never_solves_the_classic_puzzle_instead(backend):
    for call in nqsolve.count, nqsolve.first:
        with pytest.raises(InputError):
            call(Board(5, rules=Rules(attack="touch")), backend)


def test_unique_keeps_one_solution_of_each_class_that_the_puzzle_has():
    quarters = ["AABB", "AABB", "CCDD", "CCDD"]
    assert nqsolve.count(Board(4, rules=Rules(regions=quarters)), unique=True) == 1
    lopsided = Board(4, rules=Rules(regions=["AABB", "AABB", "CCDD", "CCCD"]))
    assert nqsolve.count(lopsided, unique=True) == nqsolve.count(lopsided)
    assert nqsolve.count(Board(3, rules=Rules(queens=1)), "cpsat", unique=True) == 3
    assert nqsolve.count(Board(2, rules=Rules(width=3, queens=1)), "sat", unique=True) == 2
    assert (
        nqsolve.count(Board(2, rules=Rules(queens=1, weights=[[1, 1], [0, 0]])), unique=True) == 1
    )
    assert nqsolve.count(Board(8, rules=Rules(queens="max")), unique=True) == 12


# Published in the On-Line Encyclopedia of Integer Sequences, https://oeis.org (CC BY-SA 4.0).
SEQUENCES = {
    "A002464": (
        [Board(n, rules=Rules(attack="touch")) for n in range(1, 9)],
        [1, 0, 0, 2, 14, 90, 646, 5242],
    ),
    "A348129": (
        [Board(8, rules=Rules(queens=k)) for k in range(9)],
        [1, 64, 1288, 10320, 34568, 46736, 22708, 3192, 92],
    ),
    "A269133": (
        [Board(m, rules=Rules(width=8)) for m in range(1, 9)],
        [8, 42, 140, 344, 568, 550, 312, 92],
    ),
    "A051906": (
        [Board(n, rules=Rules(attack="torus")) for n in (5, 7, 11, 13)],
        [10, 28, 88, 4524],
    ),
    "A051223": (
        [Board(n, rules=Rules(attack="knight")) for n in range(10, 15)],
        [4, 44, 156, 1876, 5180],
    ),
}


@pytest.mark.parametrize("sequence", SEQUENCES)
def test_published_counts(sequence):
    boards, counts = SEQUENCES[sequence]
    assert [nqsolve.count(board) for board in boards] == counts


def test_published_counts_with_one_wall_and_one_more_queen():
    def total(n):
        rules = Rules(walls=True, queens=n + 1)
        return sum(nqsolve.count(Board(n, [], [w], rules)) for w in product(range(n), repeat=2))

    assert [total(n) for n in range(6, 12)] == [16, 20, 128, 396, 2288, 11152]  # A103330


def test_the_public_levels_and_star_battles(corpus):
    for line in (corpus / "regions/queens-levels.jsonl").read_text().splitlines():
        level = json.loads(line)
        board = Board(len(level["grid"]), rules=Rules(regions=level["grid"]))
        assert nqsolve.count(board) == level["solutions"], level["id"]
    for line in (corpus / "regions/star-battle.jsonl").read_text().splitlines():
        puzzle = json.loads(line)
        head, *grid = map(str.split, puzzle["problem"].splitlines())
        board = Board(len(grid), rules=Rules(regions=grid, stars=int(head[2])))
        marks = enumerate(map(str.split, puzzle["solution"].splitlines()[1:]))
        stars = tuple((r, c) for r, row in marks for c, mark in enumerate(row) if mark == "x")
        assert [cells_of(board, each) for each in nqsolve.solutions(board)] == [stars]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"stars": 2, "attack": "lines"}, "attack each other"),
        ({"walls": True, "attack": "touch"}, "cut a line of attack"),
        ({"queens": "max", "weights": [[1] * 4] * 4}, "two different things"),
        ({"regions": ["AABB"] * 4}, "needs 4 regions, and this one has 2"),
        ({"regions": ["AABB", "CCD", "CCDD", "CCDD"]}, "regions are 4x3"),
        ({"weights": [[0.5] * 4] * 4}, "whole number"),
        ({"attack": "torus", "width": 5}, "square"),
        ({"attack": "rook"}, "must be one of"),
        ({"width": 201}, "1 to 200 rows"),
        ({"queens": -1}, "at least 0"),
    ],
)
def test_rules_that_make_no_sense_are_refused_with_the_reason(rules, reason):
    with pytest.raises(InputError, match=reason):
        Board(4, rules=Rules(**rules))


def test_rules_that_only_repeat_the_defaults_are_classic():
    assert Board(8, rules=Rules(width=8, queens=8)) == Board(8)


def test_best_gives_the_value_and_proves_it():
    best = nqsolve.best(Board(3, blocked=[(0, 1), (2, 0)], rules=Rules(walls=True, queens="max")))
    assert (best.status, best.value, best.bound, len(best.queens)) == ("optimal", 3, 3, 3)
    none = nqsolve.best(Board(3, rules=Rules(weights=[[1] * 3] * 3)))
    assert (none.status, none.queens, bool(none)) == ("no-solution", None, False)
    with pytest.raises(InputError, match="nothing to maximise"):
        nqsolve.best(Board(8))


@pytest.mark.parametrize("backend", ["backtrack", "propagate", "cpsat:max_number_of_conflicts=50"])
def test_a_stopped_search_is_never_called_the_best(backend):
    chance = random.Random(0)
    weights = [[chance.randrange(100) for _ in range(50)] for _ in range(50)]
    best = nqsolve.best(Board(50, rules=Rules(weights=weights)), backend, timeout=0.3)
    assert (best.status, bool(best)) == ("stopped", False)
    assert (best.value or 0) < best.bound <= sum(map(max, weights))
