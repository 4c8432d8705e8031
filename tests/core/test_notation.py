import pytest
from hypothesis import given
from hypothesis import strategies as st

from nqsolve import InputError
from nqsolve.notation import cell_name, chess_name, file_name, parse_cell, parse_cells


def test_a1_is_the_bottom_left_cell():
    assert parse_cells("a1, B4;0:7  h1", 8) == [(7, 0), (4, 1), (0, 7), (7, 7)]


def test_files_go_on_as_in_a_spreadsheet():
    assert list(map(file_name, [0, 25, 26, 701, 702])) == ["a", "z", "aa", "zz", "aaa"]


@pytest.mark.parametrize("text", ["a0", "a9", "i1", "8:0", "0:-1"])
def test_a_cell_off_the_board(text):
    with pytest.raises(InputError, match="off the 8x8 board"):
        parse_cell(text, 8)


@pytest.mark.parametrize("text", ["4", "4b", "1:2:3", "é1"])
def test_not_a_cell(text):
    with pytest.raises(InputError, match="is not a cell"):
        parse_cell(text, 8)


@given(st.tuples(st.integers(0, 19_999_999), st.integers(0, 19_999_999)))
def test_both_names_read_back(cell):
    n = 20_000_000
    assert parse_cell(chess_name(cell, n), n) == parse_cell(cell_name(cell), n) == cell
