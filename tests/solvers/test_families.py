"""What asp, mip, local and formula promise beyond the contract, and what all five share."""

import time

import pytest
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board, GaveUp, InputError
from nqsolve.checking.rules import violation
from nqsolve.reading.sources import Instance, read_boards
from nqsolve.reading.verdicts import read_verdicts
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.running import background
from nqsolve.solvers.running.deadline import TimeLimit, time_limit

COMPLETE = ["sat", "asp", "mip", "mip:highs"]


@pytest.mark.parametrize("name", [*COMPLETE, "local", "formula"])
def test_a_limit_of_one_prints_one_board_and_nothing_else(cli, name):
    result = cli(14, "--limit", 1, "-b", name, "--format", "columns", "--stats")
    assert result.status == 0
    assert violation(Board(14), [int(word) for word in result.out.split()]) is None  # no banner
    assert "limit" in result.err
    assert ": " in result.err.splitlines()[-1]


def _pigeonholes(n):
    """Half the rows must share one column too few, which clause learning cannot see."""
    return Board(n, blocked=[(r, c) for r in range(n // 2) for c in range(n // 2 - 1, n)])


@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("sat", _pigeonholes(40)),
        ("asp", _pigeonholes(40)),
        ("mip", Board(70)),
        ("local:steps=4000000000", Board(3)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_interrupt_ends_the_native_search_too(name, board, capfd):
    nqsolve.first(1, name)
    with pytest.raises(TimeLimit), time_limit(0.4):
        nqsolve.first(board, name)
    for _ in range(600):
        time.sleep(0.05 * background.any_running())
    assert not background.any_running()
    assert capfd.readouterr().out == ""


def test_highs_starts_again_with_more_time_rather_than_giving_up():
    backend = choose("mip:highs").create()
    backend.first_milliseconds = 1
    assert violation(Board(20), backend.first(Board(20))) is None


def test_mip_refuses_to_list_a_large_board():
    with pytest.raises(InputError, match="up to n = 8"):
        nqsolve.count(9, "mip")


def test_the_formula_serves_every_size_with_a_solution():
    for n in [*range(400), *range(20_000, 20_006)]:
        placement = choose("formula").create().first(Board(n))
        assert placement is None if n in (2, 3) else violation(Board(n), placement) is None


def test_local_search_solves_every_small_size_with_any_seed():
    for n in 0, 1, *range(4, 40):
        for seed in range(10):
            assert len(nqsolve.first(n, f"local:seed={seed}")) == n


def test_a_seed_decides_the_answer():
    first, again, other = (nqsolve.first(200, f"local:seed={seed}") for seed in (1, 1, 2))
    assert first == again != other


def test_local_search_honours_givens_and_blocks():
    one_cell_left = [(7, column) for column in range(1, 1000)]
    for board in nearly_full(2550, 300), scattered(0, 60, 2, 1800), Board(1000, [], one_cell_left):
        assert violation(board, choose("local").create().first(board)) is None


@pytest.mark.parametrize("board", [Board(3), Board(6, [(5, 0)]), Board(9, [(0, 0), (4, 4)])])
def test_local_search_never_claims_that_there_is_no_solution(board):
    with pytest.raises(GaveUp):
        choose("local").create().first(board)


def test_running_out_of_steps_is_unknown(cli):
    result = cli(3, "--first", "-b", "local")
    assert (result.status, result.out) == (3, "")
    assert "unknown" in result.err


@pytest.mark.parametrize("name", ["local", "formula"])
def test_one_solution_is_never_taken_for_all(name):
    with pytest.raises(GaveUp):
        list(choose(name).create().solutions(Board(8)))


@pytest.mark.parametrize("seed", ["-1", "x", "1.5", "", "4294967296", "²", "9" * 5000])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed must be"):
        nqsolve.first(8, f"local:seed={seed}")


@pytest.mark.parametrize(
    ("archive", "verdicts", "selection"),
    [
        (
            "blocked-queens/asp-competition-instances.tar.gz",
            "blocked-queens/run-aspbenchmarks-lingeling-python.txt.gz",
            {"match": ["*.28.1449787798.*", "*.28.1449787894.*"]},
        ),
        (
            "excluded-diagonals/diag-10.tar.gz",
            "excluded-diagonals/verdicts.csv.gz",
            {"match": ["*-4-[12].param"], "diagonals": "5..8"},
        ),
    ],
)
@pytest.mark.slow
def test_published_verdicts(corpus, archive, verdicts, selection):
    published, answers = read_verdicts(corpus / verdicts), set()
    for instance in read_boards([str(corpus / archive)], **selection):
        if isinstance(instance, Instance):
            answers.add(expected := published.solvable(instance))
            for name in *COMPLETE, "auto":
                assert (nqsolve.first(instance.board, name) is not None) == expected, name
    assert answers == {True, False}
