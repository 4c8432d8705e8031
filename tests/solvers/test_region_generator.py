import pytest

import nqsolve
from nqsolve import Board, InputError, Rules
from nqsolve.solvers.generating.regions import grade_of


def is_connected(cells):
    reached = [cells.pop()]
    for r, c in reached:
        beside = cells & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        cells -= beside
        reached += beside
    return not cells


@pytest.mark.parametrize(("n", "stars"), [(4, 1), (7, 1), (9, 2)])
def test_each_puzzle_has_connected_regions_and_only_its_answer(n, stars, tmp_path):
    made = nqsolve.generate("regions", n, stars=stars, count=2, seed=5)
    for board, answer in zip(made, made.solutions, strict=True):
        (found,) = nqsolve.solutions(board, "sat")
        assert board.cells_of(answer) == list(enumerate(found) if board.by_rows else found)
        cells = {(r, c): board.rules.regions[r][c] for r in range(n) for c in range(n)}
        assert all(is_connected({c for c in cells if cells[c] == name}) for name in cells.values())
    made.save(tmp_path / "all.txt")
    assert list(nqsolve.read(tmp_path / "all.txt")) == list(made)


def test_a_seed_gives_the_same_puzzle_in_every_release():
    assert nqsolve.generate("regions", 5, seed=1).texts == (
        "Grade: medium\nAAABB\nCAADC\nCCDDC\nCCCDC\nEECCC\n",
    )


def test_grades_follow_the_reasoning_that_is_needed():
    def grade(*rows):
        return grade_of(Board(len(rows), rules=Rules(regions=rows)))

    assert grade("BABB", "BBBC", "DBBB", "BBBB") == "easy"
    assert grade("AAAC", "BBCC", "BBCD", "BBDD") != "expert"
    assert grade("AABB", "AABB", "CCDD", "CCDD") == "expert"  # two solutions, so nothing settles it


def test_a_worksheet_has_an_answer_key(tmp_path):
    nqsolve.generate("regions", 5, count=7).save(tmp_path / "sheet.pdf")
    assert b"/Count 4" in (tmp_path / "sheet.pdf").read_bytes()


@pytest.mark.parametrize("options", [{"n": 3}, {"n": 7, "stars": 2}, {"n": 8, "amount": 2}])
def test_what_cannot_be_made_is_refused_at_once(options):
    with pytest.raises(InputError):
        nqsolve.generate("regions", **options)
