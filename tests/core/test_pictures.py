import re
from itertools import repeat
from xml.etree import ElementTree

import matplotlib.image
import pytest

from nqsolve import Board, InputError
from nqsolve.writing.pictures.shapes import CELL
from nqsolve.writing.pictures.sheets import Sheet, board_svg, most_boards, write_picture

LOPSIDED = Board(5, queens=[(0, 1)], blocked=[(3, 4)])
SOLUTIONS = [(1, 3, 0, 2, 4), (1, 4, 2, 0, 3)]


def cells(svg, kind):
    paths = [p for p in ElementTree.fromstring(svg).iter() if p.get("class") == kind]
    starts = [start for p in paths for start in re.findall(r"M(\d+) (\d+)", p.get("d"))]
    return sorted((int(y) // CELL, int(x) // CELL) for x, y in starts)


def test_every_mark_is_on_its_cell():
    svg = board_svg(LOPSIDED, SOLUTIONS[0], marked=[(1, 3)])
    assert cells(svg, "queen") == list(enumerate(SOLUTIONS[0]))
    assert cells(svg, "given") == [(0, 1)]
    assert cells(svg, "blocked") == [(3, 4)]
    assert cells(svg, "marked") == [(1, 3)]
    assert "<text" not in svg


def test_a_board_alone_shows_its_givens():
    assert cells(board_svg(LOPSIDED), "queen") == [(0, 1)]
    assert cells(board_svg(Board(0)), "queen") == []


def test_a_board_in_a_notebook_marks_the_queens_that_attack_each_other():
    for attacker in (0, 5), (5, 1), (3, 4), (1, 0):
        svg = Board(8, [(0, 1), attacker, (7, 7)])._repr_svg_()
        assert cells(svg, "marked") == sorted([(0, 1), attacker])
    assert cells(Board(5, enumerate(SOLUTIONS[0]))._repr_svg_(), "marked") == []


def test_queens_off_the_board_are_left_out():
    assert cells(board_svg(Board(3), (7, -1, 2, 0)), "queen") == [(2, 2)]


def test_png_has_each_colour_in_its_place(tmp_path):
    write_picture(tmp_path / "b.PNG", LOPSIDED, SOLUTIONS)
    image, sheet = matplotlib.image.imread(tmp_path / "b.PNG", "png"), Sheet(LOPSIDED, 2)
    scale, (left, top) = image.shape[1] / sheet.canvas(SOLUTIONS, 1).width, sheet.corner(1)

    def colour(row, column, inset):
        y, x = top + row * CELL + inset, left + column * CELL + inset
        return bytes(round(255 * v) for v in image[int(y * scale), int(x * scale), :3]).hex()

    assert [colour(0, 1, 3), colour(3, 4, 3), colour(1, 4, 24)] == ["1f5fa8", "6b6b6b", "1b1b1b"]
    assert [colour(1, 0, 3), colour(1, 1, 3), colour(2, 1, 3)] == ["cdb48c", "f0e4cc", "cdb48c"]


def test_pdf_has_twelve_boards_to_a_page(tmp_path):
    write_picture(tmp_path / "b.pdf", LOPSIDED, SOLUTIONS * 7)
    assert b"/Count 2" in (tmp_path / "b.pdf").read_bytes()


@pytest.mark.parametrize("suffix", [".svg", ".png", ".pdf"])
@pytest.mark.parametrize("n, placements", [(0, [()]), (3, [])])
def test_empty_pictures_are_written(tmp_path, suffix, n, placements):
    write_picture(tmp_path / f"b{suffix}", Board(n), placements)
    assert (tmp_path / f"b{suffix}").stat().st_size > 100


def test_limits_are_refused_and_leave_no_file(tmp_path):
    with pytest.raises(InputError, match="up to 1,000 of these solutions"):
        write_picture(tmp_path / "b.svg", LOPSIDED, repeat(SOLUTIONS[0]))
    with pytest.raises(InputError, match="n = 1,000"):
        most_boards(Board(1001))
    with pytest.raises(InputError, match=r"\.svg, \.png or \.pdf"):
        write_picture(tmp_path / "b.gif", LOPSIDED, [])
    assert not list(tmp_path.iterdir())
