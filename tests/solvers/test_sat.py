import signal
from itertools import count, product

import pytest
from pysat.solvers import Solver
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board, GaveUp, InputError
from nqsolve.solvers.backends.sat import encodings
from nqsolve.solvers.backends.sat.driver import SOLVERS
from nqsolve.solvers.choosing.registry import choose

ENCODINGS = ["pairwise", "sequential", "ladder", "bitwise", "commander", "product"]


@pytest.mark.parametrize("name", [*ENCODINGS, "mixed"])
def test_an_encoding_allows_no_literal_or_one_but_never_two(name):
    for size in [*range(1, 12), 17, 26, 41]:
        literals = range(1, size + 1)
        with Solver(name="minisat22") as solver:
            solver.append_formula(getattr(encodings, name)(literals, count(size + 1)))
            for true in 0, *literals:
                assert solver.solve([v if v == true else -v for v in literals])
            for one, other in product(literals, repeat=2):
                assert solver.solve([one, other]) == (one == other)


@pytest.mark.parametrize("name", ENCODINGS)
def test_auxiliary_variables_repeat_no_board(name):
    found = list(nqsolve.solutions(8, f"sat:{name}"))
    assert len(found) == len(set(found)) == 92


def test_statistics_give_the_size_of_each_encoding():
    sizes = {}
    for name in ENCODINGS:
        backend = choose(f"sat:{name}").create()
        backend.first(Board(8))
        assert backend.statistics["decisions"] >= 0
        sizes[name] = backend.statistics["variables"], backend.statistics["clauses"]
    assert sizes["pairwise"] == (64, 16 + 728)  # the queen's graph has 728 edges
    assert len(set(sizes.values())) == len(ENCODINGS)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_lists_a_lopsided_board_silently_and_can_be_stopped(solver, capfd):
    board, name = scattered(1, 8, 0, 9), f"sat:solver={solver}"
    assert sorted(nqsolve.solutions(board, name)) == list(nqsolve.solutions(board, "backtrack"))
    assert nqsolve.first(3, name) is None
    with pytest.raises(GaveUp, match="time ran out"):  # not pysolvers.error
        nqsolve.count(20, name, timeout=0.05)
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("solver", ["kissat404", "lingeling", ""])
def test_solvers_that_cannot_enumerate_or_be_stopped_are_refused(solver):
    with pytest.raises(InputError, match="solver must be one of cadical195"):
        nqsolve.first(4, f"sat:solver={solver}")


def test_the_model_and_the_limit_count_only_open_rows():
    backend = choose("sat").create()
    assert len(backend.first(nearly_full(2550, 10))) == 2550
    assert backend.statistics["variables"] <= 100
    with pytest.raises(InputError, match="queens left to place"):
        nqsolve.first(2550, "sat")


def test_a_search_of_many_slices_is_the_same_on_every_run():
    one, other = (choose("sat:pairwise").create() for _ in range(2))
    assert one.first(Board(36)) == other.first(Board(36))
    assert one.statistics == other.statistics
    assert one.statistics["conflicts"] > 500


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_takes_a_board_with_little_or_nothing_to_decide(solver):
    full = list(enumerate((1, 3, 0, 2)))
    for board in Board(0), Board(1), Board(1, [(0, 0)]), Board(4, full), Board(4, full[1:]):
        assert nqsolve.count(board, f"sat:solver={solver}") == 1
        assert len(nqsolve.first(board, f"sat:solver={solver}")) == board.n


def test_a_seed_changes_the_search_and_not_the_solutions():
    one, again, other = (list(nqsolve.solutions(8, f"sat:seed={seed}")) for seed in (1, 1, 2))
    assert one == again != other
    assert sorted(one) == sorted(other) == list(nqsolve.solutions(8, "backtrack"))
