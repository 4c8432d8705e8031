"""Symmetry breaking in the model, CP-SAT in parts, and options that could spoil a total."""

import random
import subprocess
import sys

import pytest
from solver_boards import scattered

import nqsolve
from nqsolve import Board, GaveUp, InputError
from nqsolve.checking.symmetry import SYMMETRIES
from nqsolve.solvers.choosing.registry import choose

BREAKERS = ["backtrack", "cpsat", "cpsat:dual", "cpsat:boolean", "constraint", "sat", "asp"]
LOPSIDED = scattered(3, 9, 0, 14)
EXPECTED = list(nqsolve.solutions(LOPSIDED, "backtrack"))


def symmetric_boards(chance, sizes):
    """A few cells and all their images under one symmetry, or two."""
    for n in sizes:
        for symmetry in SYMMETRIES[1:]:
            moves = [symmetry, chance.choice([symmetry, *SYMMETRIES])]
            cells = set(scattered(chance.random(), n, 0, chance.randint(1, 2)).blocked)
            for move in moves * 4:
                cells |= {move.of_cell(cell, n) for cell in cells}
            yield Board(n, queens=cells) if len(cells) == 1 else Board(n, blocked=cells)


@pytest.mark.parametrize("name", BREAKERS)
def test_no_class_is_lost_on_boards_with_some_of_the_symmetries(name):
    for board in symmetric_boards(random.Random(0), [6, 7]):
        classes = list(nqsolve.solutions(board, "backtrack:columns", unique=True))
        assert sorted(nqsolve.solutions(board, name, unique=True)) == classes, board


@pytest.mark.parametrize("name", BREAKERS)
def test_the_search_itself_skips_most_symmetric_solutions(name):
    assert 12 <= len(list(choose(name).create().representatives(Board(8)))) <= 92 / 3


def test_backtrack_still_gives_classes_in_lexicographic_order():
    found = list(nqsolve.solutions(9, "backtrack", unique=True))
    assert found == list(nqsolve.solutions(9, "backtrack:columns", unique=True))


@pytest.mark.parametrize("name", ["cpsat", "cpsat:textbook", "cpsat:boolean", "cpsat:dual"])
def test_cpsat_on_threads_lists_each_solution_once(name):
    for jobs in 2, 8:
        assert sorted(choose(name).create(jobs).solutions(LOPSIDED)) == EXPECTED
    assert nqsolve.count(LOPSIDED, name, jobs=3) == len(EXPECTED)


def test_cpsat_on_two_threads_keeps_the_order_of_one():
    one, two = (choose("cpsat").create(jobs) for jobs in (1, 2))
    assert list(one.solutions(LOPSIDED)) == list(two.solutions(LOPSIDED))
    assert one.statistics == two.statistics
    assert nqsolve.count(9, "cpsat", unique=True, jobs=4) == 46


def test_a_part_that_gives_up_spoils_the_total():
    with pytest.raises(GaveUp, match="stopped with status"):
        nqsolve.count(Board(11, blocked=[(0, 1)]), "cpsat:max_number_of_conflicts=20", jobs=2)


def test_a_listing_on_threads_can_be_left_open_at_exit():
    script = "from nqsolve import *; from nqsolve.solvers.choosing.registry import choose\n"
    script += "search = choose('cpsat').create(3).solutions(Board(18)); next(search)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("name", ["cpsat", "cpsat:dual"])
def test_order_and_value_change_the_search_and_not_the_solutions(name):
    options = ["order=rows", "order=centre", "order=smallest"]
    options += [f"value={value}" for value in ("right", "centre", "split", "random")]
    searches = set()
    for option in options:
        backend = choose(f"{name}:{option}").create()
        found = tuple(backend.solutions(LOPSIDED))
        assert sorted(found) == EXPECTED
        searches.add((found, backend.statistics["branches"]))
    assert len(searches) == len(options)
    assert nqsolve.first(8, f"{name}:order=rows") == (0, 4, 7, 5, 2, 6, 1, 3)


@pytest.mark.parametrize(
    "name",
    [
        "cpsat:num_workers=2",
        "cpsat:num_search_workers=0",
        "cpsat:textbook:keep_all_feasible_solutions_in_presolve=false",
        "cpsat:instantiate_all_variables=false",
        "asp:enum-mode=brave",
        "asp:opt-mode=ignore",
    ],
)
def test_options_that_are_not_known_to_be_safe_give_no_total(name):
    with pytest.raises(GaveUp, match=r"loses solutions|not known"):
        nqsolve.count(LOPSIDED, name)


@pytest.mark.parametrize(
    "name",
    [
        "cpsat:num_workers=1:random_seed=3",
        "asp:configuration=crafty:sign_def=rnd:seed=3",
        "asp:enum-mode=record:backprop=true",
        "asp:parallel-mode=2",
    ],
)
def test_safe_options_give_the_total(name):
    assert nqsolve.count(LOPSIDED, name) == len(EXPECTED)


@pytest.mark.parametrize("option", ["models=3", "solve-limit=2"])
def test_clingos_own_limits_give_no_total(option):
    with pytest.raises(GaveUp, match="before the end"):
        nqsolve.count(LOPSIDED, f"asp:{option}")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("asp:const=n=5", "no option 'const'"),
        ("asp:heuristic=best", "not a value"),
        ("cpsat:order=best", "must be one of"),
        ("cpsat:boolean:order=rows", "an integer for each row"),
    ],
)
def test_a_bad_option_is_refused_silently(name, cause, capfd):
    with pytest.raises(InputError, match=cause):
        nqsolve.count(4, name)
    assert capfd.readouterr() == ("", "")
