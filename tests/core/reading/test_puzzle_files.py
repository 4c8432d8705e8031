import json

import pytest

import nqsolve
from nqsolve import Board, InputError, Rules
from nqsolve.reading.formats.regions import parse_weights
from nqsolve.writing.formats import board_text

ROWS = ["BBBAAE", "BBBAAE", "CBAAEE", "CFDDEC", "CFFDCC", "CCCCCC"]
LEVEL = Board(6, rules=Rules(regions=ROWS))
NUMBERS = [[ord(name) - 64 for name in row] for row in ROWS]
NUMBERED = "\n".join(" ".join(map(str, row)) for row in NUMBERS)


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "board.txt").write_text(text, encoding="utf-8", newline="")
        return list(nqsolve.read(tmp_path / "board.txt", **options))

    return read


def joined(separator, rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        joined(""),
        joined(" "),
        joined("\t"),
        "\ufeff" + joined(",", end="\r\n"),
        joined(";", end=";;\n") + ";;;;;;;\n",
        joined("", end="\n\n"),
        "Level 10\n\n" + joined("") + "\nHave fun\n",
        "Puzzle\n" + joined(""),
        "6\n" + joined(""),
        "6x6\n" + joined(","),
        "A,B,C,D,E,F\n" + joined(","),
        ",0,1,2,3,4,5\n" + joined(",", [f"{i}{row}" for i, row in enumerate(ROWS)]),
        joined(",", [f"{6 - i}{row}" for i, row in enumerate(ROWS)]),
        joined("", [ROWS[0].lower(), *ROWS[1:]]),
        json.dumps({"id": 10, "grid": ROWS, "solutions": 1}),
        json.dumps({"size": 6, "regions": ROWS}),
        json.dumps(ROWS),
        json.dumps(list(map(list, ROWS)), indent=2),
        f"board = {list(map(list, ROWS))}",
        "".join(f"{i}: {row}\n" for i, row in enumerate(ROWS, 1)),
        "No. 3 Star Battle\n" + joined("") + "Difficulty: 4 stars\n",
    ],
)
def test_regions_as_people_save_them(read, text):
    assert read(text) == [LEVEL]


def test_regions_may_be_numbers_or_be_called_q_and_x(read):
    assert read(NUMBERED) == [Board(6, rules=Rules(regions=NUMBERS))]
    (board,) = read(joined("").replace("C", "X").replace("B", "Q"))
    assert (board.queens, board.blocked, nqsolve.count(board)) == (frozenset(), frozenset(), 1)
    assert read("QX\nXX\n") == [Board(2, [(0, 0)], [(0, 1), (1, 0), (1, 1)])]


def test_a_star_battle_file_says_how_many_stars(read):
    two = Board(6, rules=Rules(regions=NUMBERS, stars=2))
    assert read(f"6 6 2\n{NUMBERED}") == read(f"Hard, 2 stars\n{NUMBERED}") == [two]
    assert read(json.dumps({"problem": f"6 6 2\n{NUMBERED}"})) == [two]
    assert read(NUMBERED, rules=Rules(stars=2)) == [two]


@pytest.mark.parametrize(
    "title", ["6 2", "6 6 2 # hard", "Two stars", "2*", "★★", "k = 2", "2 per row", "num_stars: 2"]
)
def test_the_stars_in_a_title_are_not_dropped(read, title):
    assert read(f"{title}\n{joined('')}") == [Board(6, rules=Rules(regions=ROWS, stars=2))]
    assert read(json.dumps({"grid": ROWS, "stars": 2}))[0].rules.stars == 2


def test_an_attack_that_is_named_replaces_the_files_own(read):
    assert read(joined(""), rules=Rules(attack="lines"))[0].rules.attack == "lines"
    assert read(joined(""), rules=Rules(queens=3))[0].rules.attack == "touch"


@pytest.mark.parametrize(
    "text", ["3 4\n....\n.X..\n", "3\n....\n.X..\n", "abXa\n....\n.X..\n", "....\n.X..\n@X@@\n"]
)
def test_a_map_does_not_lose_a_row(read, text):
    with pytest.raises(InputError, match=r"it says 3|is not a cell"):
        read(text, rules=Rules(walls=True))


@pytest.mark.parametrize(
    "rows", [["A"], ["AB", "BB"], ["AAA"], ["AB", "AB", "BB"], ["ABCA", "BCAB", "CABC"]]
)
def test_the_smallest_regions_that_fuzzing_saves_are_read_back(read, rows):
    board = Board(len(rows), rules=Rules(len(rows[0]), regions=rows))
    assert read(board_text(board)) == [board]


def test_a_file_may_hold_several_levels(read):
    assert read(joined("") + "\n" + joined("")) == [LEVEL, LEVEL]
    assert read(f"Level 1\n{joined('')}Level 2\n{joined('')}") == [LEVEL, LEVEL]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (joined("").replace("F", "C"), "needs 6 regions, and this one has 5"),
        (joined("").replace("CFDDEC", "CFDDE"), "line 4: this row has 5 cells"),
        (joined("", ["BBBAA", *ROWS[1:]]), "line 1: this row has 5 cells"),
        (joined("").replace("CFDDEC", "CF?DEC"), "line 4: '\\?' is not a region"),
        (joined(",").replace("C,F,D", "C,,D"), "line 4: an empty cell is not a region"),
        (joined("", ROWS[:5]), "5 cells high and 6 wide"),
        (joined("", [*ROWS, "GGGGGG"]), "7 cells high and 6 wide"),
        (joined("") + "A queen stands on b3\n", "ambiguous"),
        (joined("") + "\n...Q..\n" + "......\n" * 5, "line 8: givens and blocked cells"),
        ("7 7 2\n" + joined(""), "not the size of this 6x6 grid"),
        (f"2 stars\n{joined('')}\n{joined('')}", "only some of its grids"),
        (f"2 stars\n{joined('')}3 stars", "both 2 and 3"),
        ("DFS\n3\n3\n020\n030\n200\n", "line 5: '3' is not a cell"),
        ("DFS\n3\n3\n020\n00\n200\n", "line 5: this row has 2 cells"),
        ("DFS\n3\n3\n020\n000\n", "the grid has 2 rows"),
        ("....\n.X..\n....\n", "put 3x4 on a line above it"),
        ("2x4\n....\n.X..\n....\n", "it says 2x4, and the grid is 3x4"),
    ],
)
def test_a_faulty_puzzle_gets_one_line_that_names_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_lizards_input(read):
    expected = Board(3, blocked=[(0, 1), (2, 0)], rules=Rules(walls=True, queens=4))
    assert read("DFS\n3\n4\n020\n000\n200\n") == [expected]
    assert read("SA\r\n3\r\n4\r\n\r\n0 2 0\r\n0 0 0\r\n2 0 0") == [expected]


def test_a_map_has_walls_and_letters_and_need_not_be_square(read):
    expected = Board(3, [(2, 3)], [(1, 1)], Rules(4, walls=True))
    assert read("....\n.X..\n...p\n", rules=Rules(walls=True)) == [expected]
    assert read("3x4\n....\n.X..\n...Q\n") == [expected.under(Rules(4))]
    assert read("a..\n.X.\n...\n", rules=Rules(walls=True))[0].queens == {(0, 0)}
    assert nqsolve.read("6x8").board == Board(6, rules=Rules(8))


@pytest.mark.parametrize(
    "text",
    [
        "5,-2,7\n0,1,9\n",
        "Weights\n\n5 -2 7\n0 1 9\n",
        "a;b;c\n5,0;-2,0;7,0\n0;1;9\n;;\n",
        ",0,1,2\n0,5,-2,7\n1,0,1,9\n",
        "[[5, -2, 7], [0, 1, 9]]",
        "5.000e+00 -2.000e+00 7.000e+00\n0.000e+00 1.000e+00 9.000e+00\n",
        "2 3\n5\t-2\t7\n0\t1\t9",
    ],
)
def test_weights_as_people_save_them(text):
    assert parse_weights(text, 2, 3) == [[5, -2, 7], [0, 1, 9]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3\n4,5.5,6", "'5.5' is not a weight"),
        ("1,2,3\n4,5", "2 weights"),
        ("1,2,3", "1 row"),
        ("1,000;2;3\n4;5;6", "thousands"),
    ],
)
def test_faulty_weights(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_weights(text, 2, 3)


def test_lists_of_solutions_in_a_folder_are_still_passed_over(tmp_path):
    (tmp_path / "level.txt").write_text(joined(""))
    (tmp_path / "answers.txt").write_text("1 3 5 0 2 4\n2 5 1 4 0 3\n3 0 4 1 5 2\n4 2 0 5 3 1\n")
    (tmp_path / "answers.json").write_text(json.dumps(sorted(nqsolve.solutions(8))[:12]))
    (tmp_path / "answer.txt").write_text("0100\n0001\n1000\n0010\n")
    boards = nqsolve.read(tmp_path)
    assert (list(boards), boards.status) == ([LEVEL], "complete")


def test_the_public_collections_are_read_as_they_are(corpus):
    assert len(nqsolve.read(corpus / "regions/queens-levels.jsonl")) == 240
    battles = nqsolve.read(corpus / "regions/star-battle.jsonl")
    assert (len(battles), {board.rules.stars for board in battles}) == (146, {1, 2, 3})
