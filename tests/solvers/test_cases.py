"""Small inputs with known answers, most of them from mistakes that solvers have made in public."""

import hashlib
import json
from collections import Counter

import pytest

import nqsolve
from nqsolve import Board, Complete, GaveUp
from nqsolve.checking.published_counts import published_count
from nqsolve.checking.rules import violation
from nqsolve.checking.symmetry import SYMMETRIES, representative
from nqsolve.notation import parse_cells
from nqsolve.outcome import outcome_to_json
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search


def backends(board, task=Task.ALL, but=()):
    able = [info.name for info in BUILT_IN if not info.refusal(board, task)]
    return pytest.mark.parametrize("backend", ["auto", *(n for n in able if n not in but)])


# One meets each board 8! times, and the others solve a whole MIP for each solution.
SLOW_AT_8 = ("backtrack:cells", "mip", "mip:highs")


@backends(Board(4))
def test_the_smallest_boards_and_one_after_another(backend):
    assert [nqsolve.count(n, backend) for n in (0, 1, 2, 3, 4, 2)] == [1, 1, 0, 0, 2, 0]


@backends(Board(4), Task.FIRST)
def test_a_first_solution_of_the_smallest_boards(backend):
    assert [nqsolve.first(n, backend) for n in (0, 1)] == [(), (0,)]
    for n in 2, 3:
        try:
            assert nqsolve.first(n, backend) is None
        except GaveUp:
            assert not next(info for info in BUILT_IN if info.name == backend).exhaustive


@backends(Board(8), but=SLOW_AT_8)
def test_eight_queens_up_to_symmetry(backend):
    sizes = Counter(representative(p, SYMMETRIES) for p in nqsolve.solutions(8, backend))
    assert sorted(sizes.values()) == [4] + [8] * 11
    assert sorted(nqsolve.solutions(8, backend, unique=True)) == sorted(sizes)
    assert nqsolve.count(8, backend, unique=True) == 12


@backends(Board(1))
def test_one_queen_up_to_symmetry(backend):
    assert nqsolve.count(1, backend, unique=True) == 1


@backends(Board(4))
def test_four_labelled_queens(cli, backend):
    assert cli("count", 4, "--labelled", "-b", backend).out == "48\n"
    lines = cli(4, "--labelled", "-f", "chess", "-b", backend).out.splitlines()
    assert len(lines) == len(set(lines)) == 48


@backends(Board(8, queens=[(7, 0)]), but=["backtrack:cells"])
def test_a_queen_in_the_corner(backend):
    assert [nqsolve.count(Board(n, parse_cells("a1", n)), backend) for n in (8, 6)] == [4, 0]


@backends(Board(8, queens=[(7, 0)]), but=["backtrack:cells"])
def test_naucks_completion(backend):
    found = nqsolve.solutions(Board(8, parse_cells("b4,d5", 8)), backend)
    assert sorted(found) == [(4, 0, 7, 3, 1, 6, 2, 5), (4, 6, 0, 3, 1, 7, 5, 2)]


@backends(Board(5, queens=[(0, 1)]))
@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (Board(5, queens=[(0, 1)]), [(1, 3, 0, 2, 4), (1, 4, 2, 0, 3)]),
        (Board(5, queens=[(1, 0)]), [(2, 0, 3, 1, 4), (3, 0, 2, 4, 1)]),
        (Board(4, blocked=[(0, 1)]), [(2, 0, 3, 1)]),
    ],
    ids=["0:1", "1:0", "blocked"],
)
def test_lopsided_boards(backend, board, expected):
    assert sorted(nqsolve.solutions(board, backend)) == expected


@backends(Board(8, queens=[(7, 0)]), Task.FIRST)
@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--block", "a1,b1,c1,d1,e1,f1,g1,h1"], "every cell of row 7 is blocked"),
        (["--place", "a1,c1"], "the given queens at 7:0 and 7:2 share a row"),
        (["--place", "a1", "--block", "a1"], "the given queen at 7:0 is on a blocked cell"),
    ],
)
def test_a_plainly_impossible_board_gets_its_reason(cli, backend, options, reason):
    result = cli(8, "--first", "-b", backend, *options)
    assert (result.status, result.out, result.err) == (0, "", f"No solution: {reason}.\n")


def test_a_plainly_impossible_board_is_not_searched():
    search = Search(Board(30, blocked=[(29, c) for c in range(30)]), "backtrack", Task.COUNT)
    assert search.count() == 0 and not search.backend.statistics.get("nodes")


@backends(Board(14), Task.FIRST)
def test_a_limit_is_reported_as_one_with_no_count(cli, backend):
    result = cli(14, "--limit", 1, "-f", "json", "-b", backend)
    document = json.loads(result.out)
    (placement,) = document["solutions"]
    assert violation(Board(14), placement) is None
    assert document["outcome"] == {"status": "stopped", "reason": "limit", "seen": "1"}
    assert result.status == 0 and "at the limit" in result.err


@pytest.mark.parametrize("variant", ["", ":board", ":rays", ":columns"])
def test_the_plain_search_tree_of_eight_queens(variant):
    search = Search(Board(8), f"backtrack{variant}", Task.ALL)
    first, *others = search.placements()
    assert (first, len(others)) == ((0, 4, 7, 5, 2, 6, 1, 3), 91)
    assert search.backend.statistics["nodes"] == 2057


@pytest.mark.parametrize(("n", "digits"), [(19, "4968057848"), (26, "22317699616364044")])
def test_large_counts_keep_every_digit(n, digits):
    saved = json.dumps(outcome_to_json(Complete(published_count(Board(n)))))
    assert json.loads(saved, parse_int=float)["count"] == digits


def test_local_search_out_of_steps_is_unknown(cli):
    result = cli(6, "--place", "a1", "--first", "-b", "local:steps=50", "-f", "json")
    assert json.loads(result.out)["outcome"]["reason"] == "gave-up"
    assert result.status == 3 and "unknown" in result.err and "No solution" not in result.err


@backends(Board(5))
@pytest.mark.parametrize(
    ("n", "size", "digest"),
    [
        (4, 1968, "30d698cc8c654675560456fa198254238d593802d025134ea7de1d99a3f05b06"),
        (5, 73200, "2f552bbdf794f0ca863215394dad60963b036abb1a01d15ba07329a8a8a152f0"),
    ],
    ids=["4", "5"],
)
def test_the_pepcoding_layout_byte_for_byte(cli, backend, n, size, digest):
    text = cli(n, "-f", "pepcoding", "-b", backend).out.encode()
    assert (len(text), hashlib.sha256(text).hexdigest()) == (size, digest)


def test_leetcode_51_and_52(cli):
    boards = json.loads(cli(4, "-f", "leetcode").out)
    assert sorted(boards) == [["..Q.", "Q...", "...Q", ".Q.."], [".Q..", "...Q", "Q...", "..Q."]]
    assert cli("count", 4).out == "2\n"
