"""Faulty programs, written as learners write them, and what the judge says of each."""

import json
from pathlib import Path

import pytest
from output_samples import without_prose

from nqsolve import judge, solutions


def grids(n, safe, lifts=True):
    grid, found = [["."] * n for _ in range(n)], []

    def place(row):
        if row == n:
            return found.append(["".join(squares) for squares in grid])
        for column in range(n):
            if safe(grid, row, column):
                grid[row][column] = "Q"
                place(row + 1)
                grid[row][column] = "." if lifts else "Q"
        return None

    place(0)
    return found


def scanning(top=0, left=0):
    def safe(grid, row, column):
        above = [(r, column) for r in range(row)]
        falling = zip(range(row - 1, top - 1, -1), range(column - 1, left - 1, -1), strict=False)
        rising = zip(range(row - 1, -1, -1), range(column + 1, len(grid)), strict=False)
        return all(grid[r][c] == "." for r, c in [*above, *falling, *rising])

    return safe


def by_absolute_keys(grid, row, column):
    queens = [(r, grid[r].index("Q")) for r in range(row)]
    return all(
        c != column and r + c != row + column and abs(r - c) != abs(row - column) for r, c in queens
    )


def drawn_on_one_grid(n):
    """Its sets of taken lines are restored, but its grid is not."""
    grid = [["."] * n for _ in range(n)]

    def place(columns):
        if (row := len(columns)) == n:
            yield ["".join(squares) for squares in grid]
        for column in range(n):
            if all(abs(c - column) not in (0, row - r) for r, c in enumerate(columns)):
                grid[row][column] = "Q"
                yield from place([*columns, column])

    return list(place([]))


def transposed(placement):
    return tuple(placement.index(column) for column in range(len(placement)))


HALF = [placement for placement in solutions(5) if placement[0] <= 2]
SHORT = grids(6, scanning(1, 1))


@pytest.mark.parametrize(
    ("n", "output", "mistake", "exact"),
    [
        (5, drawn_on_one_grid(5), "does not lift a queen", True),
        (8, grids(8, scanning(), lifts=False), "does not lift a queen", False),
        (6, [[]] * 4, "stores the same list", True),
        (6, [["......"] * 6] * 4, "stores the same list", True),
        (8, [[7, 7, 7, 7, 7, 7, 7, 7]] * 92, "stores the same list", True),
        (5, grids(5, by_absolute_keys), "abs(row - column)", None),
        (8, grids(8, by_absolute_keys), "abs(row - column)", None),
        (6, SHORT, "one cell short of the edge", True),
        (6, [list(map("".join, zip(*g, strict=True))) for g in SHORT], "one cell short", True),
        (6, len(SHORT), "one cell short of the edge", True),
        (5, HALF + list(map(transposed, HALF)), "transposes each solution", True),
        (5, HALF + [tuple(4 - c for c in p) for p in HALF], "middle column twice", True),
        (8, "No solution", "exactly one queen on each diagonal", False),
        (5, 4, "mirror half", False),
    ],
)
def test_mistakes_are_named(n, output, mistake, exact):
    (named,) = [each for each in judge(n, output or "[]").mistakes if mistake in each.text]
    assert exact in (None, named.exact)


def test_a_small_count_is_only_a_hint():
    text = str(judge(5, "4"))
    assert ("only a hint" in text, "exactly" in text) == (True, False)


def test_one_valid_board_is_rejected_but_the_first_line_says_that_it_is_valid(cli, tmp_path):
    (tmp_path / "one.txt").write_text("1 3 0 2\n")
    result = cli("judge", 4, tmp_path / "one.txt")
    first_line = result.out.splitlines()[0]
    assert (result.status, "is valid" in first_line, "--task first" in first_line) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("n", "output", "mistake"),
    [
        (8, 184, "each solution twice"),
        (6, [*solutions(6)] * 2, "each solution twice"),
        (4, "1 3 0 2\n2 0 3 1\nTotal: 4", "each solution twice"),
        (8, 352, "solves n = 9 where n = 8"),
        (6, 92, "solves n = 8 where n = 6"),
        (4, "\n".join(map(str, solutions(8))), "solves n = 8 where n = 4"),
        (8, "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n", "solves n = 4 where n = 8"),
        (4, "0 3 1\n1 3 0\n2 0 3\n3 0 2\n", "never tries the last"),
        (1, "No solution", "never tries the last column"),
    ],
)
def test_a_mistake_is_named_alone(n, output, mistake):
    (named,) = judge(n, output).mistakes
    assert mistake in named.text


@pytest.mark.parametrize(
    ("board", "hints"),
    [
        ((0, 1, 2, 3), ["checks only one diagonal direction, and misses the falling one (\\)"]),
        ((0, 3, 2, 1), []),  # it has attacks in both directions
        ((3, 2, 1, 0), ["checks only one diagonal direction, and misses the rising one (/)"]),
        ((0, 0, 0, 0), ["does not check columns"]),
    ],
)
@pytest.mark.parametrize("task", ["first", "all"])
def test_one_wrong_board_gives_a_hint_if_its_attacks_lie_in_one_direction(board, hints, task):
    mistakes = judge(4, [board], task=task).mistakes
    assert [(each.text, each.exact) for each in mistakes] == [(hint, False) for hint in hints]


def test_a_cover_may_hold_twins_but_must_not_lose_a_class():
    classes = list(solutions(8, unique=True))
    assert judge(8, [p for p in solutions(8) if p[0] < 4], cover=True)
    assert judge(8, classes, cover=True)
    (finding,) = judge(8, [*classes[1:], classes[1][::-1]], cover=True).findings
    assert [witness.placement for witness in finding.witnesses] == classes[:1]
    assert not judge(8, [*classes, tuple(range(8))], cover=True)


def test_a_cover_needs_boards(cli, tmp_path):
    (tmp_path / "count.txt").write_text("12\n")
    for options in [], ["--unique"], ["--task", "first"]:
        result = cli("judge", 8, tmp_path / "count.txt", "--cover", *options)
        assert (result.status, "--cover" in result.err) == (2, True)


def test_json_keeps_its_first_version(cli, tmp_path):
    (tmp_path / "out.txt").write_text("1 3 0 2\n0 1 2 3\nTotal: 2\n")
    result = cli("judge", 4, tmp_path / "out.txt", "--json")
    fixture = Path(__file__).parents[1] / "fixtures" / "judgement-1.json"
    assert result.status == 1
    assert without_prose(json.loads(result.out)) == without_prose(json.loads(fixture.read_text()))
    (tmp_path / "out.txt").write_text("1 3 0 2\n2 0 ? 1\n")
    result = cli("judge", 4, tmp_path / "out.txt", "--json")
    assert (result.status, json.loads(result.out)["unreadable_line"]) == (2, 2)
