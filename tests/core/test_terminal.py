import re

import pytest

from nqsolve import Board
from nqsolve.writing.terminal import Look, boards_per_line, draw, side_by_side


def test_a_plain_drawing_tells_givens_blocks_and_marks_apart():
    board = Board(4, queens=[(0, 1)], blocked=[(3, 0)])
    lines = draw(board, enumerate((1, 3, 0, 2)), Look(), "#1", marked=[(1, 3)])
    assert side_by_side([lines]).splitlines() == [
        "  #1",
        "4  . (Q) .  .",
        "3  .  .  . [Q]",
        "2  Q  .  .  .",
        "1  x  .  Q  .",
        "   a  b  c  d",
    ]


def test_a1_is_a_dark_square_and_colour_is_always_reset():
    *_, bottom, _ = draw(Board(8), [], Look(colour=True))
    assert bottom.startswith("1 \x1b[48;5;173") and bottom.endswith("\x1b[0m")


@pytest.mark.parametrize("n", [1, 8, 10, 25])
@pytest.mark.parametrize("width", [79, 80, 132])
def test_a_line_of_boards_is_as_full_as_the_terminal_allows(n, width):
    look = Look(width, colour=True, unicode=True)

    def widest(boards):
        text = side_by_side([draw(Board(n), [(0, 0)], look, "#100")] * boards)
        return max(map(len, re.sub(r"\x1b\[[0-9;]*m", "", text).splitlines()))

    assert (
        widest(boards_per_line(Board(n), look))
        <= width
        < widest(boards_per_line(Board(n), look) + 1)
    )
