from nqsolve import Board
from nqsolve.checking.symmetry import SYMMETRIES, representative, symmetries_of

LOPSIDED = (0, 4, 7, 5, 2, 6, 1, 3)


def test_each_symmetry_does_what_its_name_says():
    assert {symmetry.name: symmetry.of_cell((0, 1), 5) for symmetry in SYMMETRIES} == {
        "identity": (0, 1),
        "quarter turn clockwise": (1, 4),
        "half turn": (4, 3),
        "quarter turn anticlockwise": (3, 0),
        "left-right mirror": (0, 3),
        "top-bottom mirror": (4, 1),
        "transposition": (1, 0),
        "anti-transposition": (3, 4),
    }


def test_a_placement_moves_as_its_cells_do():
    for symmetry in SYMMETRIES:
        cells = {symmetry.of_cell(cell, 8) for cell in enumerate(LOPSIDED)}
        assert set(enumerate(symmetry.of_placement(LOPSIDED))) == cells


def test_a_class_has_one_representative():
    images = {symmetry.of_placement(LOPSIDED) for symmetry in SYMMETRIES}
    assert len(images) == 8
    assert {representative(image, SYMMETRIES) for image in images} == {LOPSIDED}


def test_a_board_keeps_only_the_symmetries_of_its_givens_and_blocks():
    def names(board):
        return [symmetry.name for symmetry in symmetries_of(board)]

    assert len(names(Board(5, queens=[(2, 2)]))) == 8
    assert names(Board(5, blocked=[(0, 0)])) == ["identity", "transposition"]
    assert names(Board(5, queens=[(0, 1)], blocked=[(0, 3)])) == ["identity"]
