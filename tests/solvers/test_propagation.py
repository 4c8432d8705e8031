"""The readable constraint solver: the numbers that courses mark, and the laws of its levels."""

from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from puzzle_boards import random_puzzles
from solver_boards import scattered

import nqsolve
from nqsolve import Board, InputError
from nqsolve.checking.symmetry import SYMMETRIES, representative, symmetries_of
from nqsolve.solvers.backends.propagate import search
from nqsolve.solvers.backends.propagate.engine import Engine, Inconsistent, Listener, Variable
from nqsolve.solvers.backends.propagate.propagators import AllDifferent, Arc
from nqsolve.solvers.choosing.registry import choose

LEVELS = "none", "forward", "arc", "alldiff"
ORDERS = "rows", "smallest", "centre", "weighted"
VALUES = "left", "centre", "least-constraining", "random"
BOARDS = st.builds(
    scattered, st.integers(0, 10**6), st.integers(4, 7), st.integers(0, 2), st.integers(0, 12)
)
# Nodes and failures at n = 4, 6 and 8, from a separate implementation.
TABLE = {
    "forward": [(17, 4), (131, 44), (1725, 560)],
    "forward:order=smallest": [(17, 4), (119, 36), (1361, 292)],
    "arc": [(11, 2), (45, 18), (769, 186)],
    "arc:order=smallest": [(11, 2), (45, 18), (739, 164)],
    "alldiff": [(15, 4), (65, 30), (951, 298)],
    "alldiff:order=smallest": [(15, 4), (65, 30), (915, 254)],
}


def create(variant):
    return choose(f"propagate:{variant}").create()


def statistics(variant, board):
    backend = create(variant)
    backend.count(board)
    return backend.statistics


@pytest.mark.parametrize("variant", TABLE)
def test_nodes_and_failures_equal_the_table(variant):
    found = [statistics(variant, Board(n)) for n in (4, 6, 8)]
    assert [(each["nodes"], each["failures"]) for each in found] == TABLE[variant]


def test_without_propagation_the_nodes_are_the_safe_placements():
    assert [statistics("none", Board(n))["nodes"] for n in (4, 6, 8)] == [17, 153, 2057]


@pytest.mark.parametrize(
    ("variant", "n", "checks"),
    [
        ("none", 8, 46_752),
        ("none:back=jump", 8, 41_862),
        ("none:back=conflict", 8, 41_128),
        ("forward", 8, 13_024),
        pytest.param("none:back=jump", 10, 1_131_942, marks=pytest.mark.slow),
        pytest.param("none:back=conflict", 10, 1_099_796, marks=pytest.mark.slow),
    ],
)
def test_checks_equal_the_textbook_figures(variant, n, checks):
    assert statistics(variant, Board(n))["checks"] == checks


@given(BOARDS, st.sampled_from(LEVELS[:2]), st.sampled_from(ORDERS), st.sampled_from(VALUES))
def test_looking_back_loses_no_solution_and_adds_no_node(board, level, order, value):
    nodes = []
    for back in "step", "jump", "conflict":
        backend = create(f"{level}:order={order}:value={value}:back={back}")
        assert sorted(backend.solutions(board)) == sorted(nqsolve.solutions(board, "backtrack"))
        nodes.append(backend.statistics["nodes"])
    if order != "weighted" and value != "random":  # those depend on what was searched before
        assert nodes == sorted(nodes, reverse=True)


def test_looking_back_keeps_each_symmetry_class():
    assert nqsolve.count(8, "propagate:forward:back=conflict", unique=True) == 12


def test_the_books_words_work_even_without_propagation():
    def first(variant):
        backend = create(variant)
        return backend.first(Board(10)), backend.statistics["nodes"]

    assert first("forward:order=MRV:value=lcv") == first(
        "forward:order=smallest:value=least-constraining"
    )
    for option in "order=mrv", "value=lcv":
        assert first(f"none:{option}")[0] == first(f"forward:{option}")[0]
        assert first(f"none:{option}")[1] != first("none")[1]
    assert first("forward:seed=3") == first("forward:value=random:seed=3") != first("forward")


def test_every_option_finds_the_same_solutions_under_other_rules():
    puzzles = (board for board in random_puzzles(400, seed=3) if not board.rules.weights)
    for options, board in zip(product(LEVELS, ORDERS, VALUES, ("rows", "both")), puzzles):  # noqa: B905
        backend = "propagate:{}:order={}:value={}:lines={}".format(*options)
        assert nqsolve.count(board, backend) == nqsolve.count(board, "backtrack"), (backend, board)


@given(BOARDS)
def test_a_stronger_level_never_visits_more_nodes(board):
    nodes = {level: statistics(level, board)["nodes"] for level in LEVELS}
    assert max(nodes["arc"], nodes["alldiff"]) <= nodes["forward"] <= nodes["none"]
    for level in LEVELS:
        assert statistics(f"{level}:lines=both", board)["nodes"] <= nodes[level]


def test_alldiff_can_beat_arc():
    board = Board(8, blocked=[(row, 0) for row in range(8)])  # eight rows, and seven columns
    assert statistics("alldiff", board)["nodes"] == 1 < statistics("arc", board)["nodes"]


@given(BOARDS, st.sampled_from(LEVELS), st.sampled_from(VALUES))
def test_the_order_of_values_does_not_change_the_size_of_a_whole_tree(board, level, value):
    plain, ordered = statistics(level, board), statistics(f"{level}:value={value}", board)
    assert (plain["nodes"], plain["failures"]) == (ordered["nodes"], ordered["failures"])


def test_every_combination_of_options_finds_the_same_solutions():
    for seed, options in enumerate(product(LEVELS, ORDERS, VALUES, ("rows", "both"))):
        board = scattered(seed, 5 + seed % 3, seed % 5 // 4, seed % 7)
        found = create("{}:order={}:value={}:lines={}".format(*options)).solutions(board)
        assert sorted(found) == sorted(nqsolve.solutions(board, "backtrack")), (options, board)


def test_a_seed_fixes_the_random_order():
    def listing(seed):
        return list(create(f"forward:value=random:seed={seed}").solutions(Board(5)))

    assert listing(1) == listing(1) != listing(2)


@given(BOARDS, st.sampled_from(SYMMETRIES), st.sampled_from(LEVELS), st.sampled_from(ORDERS))
def test_breaking_symmetries_leaves_the_least_member_of_each_class(board, symmetry, level, order):
    board = Board(board.n, blocked=sorted(board.blocked)[::4])
    for _ in range(3):
        board = board.adding(blocked=symmetry.of_board(board).blocked)
    classes = {representative(p, symmetries_of(board)) for p in nqsolve.solutions(board)}
    for lines in "rows", "both":
        found = create(f"{level}:order={order}:lines={lines}").representatives(board)
        assert sorted(found) == sorted(classes)


def test_breaking_symmetries_saves_most_of_the_search():
    backend = create("forward")
    assert len(list(backend.representatives(Board(8)))) == 12
    assert backend.statistics["nodes"] < 1725 / 3
    assert len(list(create("arc").representatives(Board(5, [(2, 2)])))) == 1


@given(st.lists(st.sets(st.integers(0, 4), min_size=1, max_size=3), min_size=1, max_size=5))
def test_all_different_keeps_exactly_the_values_of_some_solution(domains):
    variables = [Variable(index, values) for index, values in enumerate(domains)]
    engine = Engine([AllDifferent(variables, {"all": [0] * 5})], Listener())
    engine.schedule(engine.propagators)
    if solutions := [each for each in product(*domains) if len(set(each)) == len(each)]:
        engine.fixed_point()
        assert [set(x.values) for x in variables] == list(map(set, zip(*solutions, strict=True)))
    else:
        with pytest.raises(Inconsistent):
            engine.fixed_point()


def test_the_solver_takes_a_problem_that_has_no_queens():
    def coloured(x, a, y, b):  # a ring of five regions
        return a != b or (x.index - y.index) % 5 not in (1, 4)

    regions = [Variable(index, range(3)) for index in range(5)]
    engine = Engine([Arc(x, y, coloured) for x, y in permutations(regions, 2)], Listener())
    problem = search.Problem(regions, coloured, given=[])
    found = search.depth_first(problem, engine, search.smallest_domain, search.least_constraining)
    assert len(set(found)) == 2**5 - 2


@pytest.mark.parametrize(
    "option",
    [
        "order=best",
        "value=",
        "lines=columns",
        "seed=x",
        "depth=1",
        "back=jump",
        "seed=1:value=left",
    ],
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(InputError, match=option.partition("=")[0]):
        create(f"arc:{option}")
