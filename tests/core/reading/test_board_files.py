import codecs
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nqsolve
from nqsolve import Board, InputError
from nqsolve.reading import puzzle, text
from nqsolve.reading.formats.any_format import parse_puzzles
from nqsolve.reading.sources import read_board
from nqsolve.writing.formats import grid_rows

LOPSIDED = Board(4, queens=[(1, 3)], blocked=[(0, 1), (2, 0)])
GRID = ".*..\n...Q\n*...\n....\n"
DIAGONALS = "n =  5\nnumdiags =  2\ndiags =  [[0, 1],\n [3, 0]]\n"
BLOCKS = "letting n = 4\nletting blocks = [[1,2],\n]"
SAMPLES = [GRID, DIAGONALS, BLOCKS, '{"n": 4, "blocks": [[0, 1]]}', ",*,\n,,Q\n,,\n", "n = 8;"]
SAMPLES += ["1Q2/4/4/4 w - - 0 1\n", "n = 4; blocks = array2d(1..1, 1..2, [1, 2]);"]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read_saved(content, diagonals=None):
        (tmp_path / "b").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_board("b", diagonals)

    return read_saved


@pytest.mark.parametrize(
    "saved",
    [
        GRID,
        ".x..\n...q\n#...\n....",
        "\n\n  . X . .\n  . . . ♛\n\n  * . . .\n  . . . .  \n\n",
        "My board\n4\n" + GRID + "Solve it by Monday\n",
        "n = 4\n" + GRID,
        "# a comment\n" + GRID,
        ".*..\n…Q\n*…\n….\n",
        '".*..",,\n"...Q",,\n"*...",,\n"....",,\n,,\n',
        ".,*,.,.\n.,.,.,Q\n*,.,.,.\n.,.,.,.\n",
        'sep=;\n".";"*";".";"."\n.;.;.;Q\n*;.;.;.\n.;.;.;.\n',
        "Title,,,,\n,,,,\nv2,,,,\n,,,,\n,.,*,.,.\n,.,.,.,Q\n,*,.,.,.\n,.,.,.,.\n,,,,\n",
        ",.,*,.,.\n,.,.,.,Q\n,*,.,.,.\n,.,.,.,.\n,,,,\n",
        ",*,,\n,,,Q\n*,,,\n,,,\n",
        "\t*\t\t\n\t\t\tQ\n*\t\t\t\n\t\t\t\n",
        "Q1,Q2,Q3,Q4\n,*,,\n,,,Q\n*,,,\n,,,\n",
        "# 4x4\n.*..\n...Q\n*...\n....\n",
        "a,b,c,d\n,*,,\n,,,Q\n*,,,\n,,,\n",
        "Title,,,,,\n4,,,,,\n,,,,,\n,.,*,,,\n,,,,Q,\n,*,,,,\n,,,,.,\n,,,,,\n",
        "letting n be 4 $ size\nletting init = [[1, 3]]\nletting blocks = [[1,2],[3,1]]",
    ],
)
def test_one_board_however_it_is_written(read, saved):
    assert read(saved) == LOPSIDED


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda s: s.encode("utf-8-sig"),
        lambda s: s.replace("\n", "\r\n").encode("utf-16"),
        lambda s: codecs.BOM_UTF16_BE + s.encode("utf-16-be"),
        lambda s: s.encode("utf-32"),
        lambda s: s.replace("\n", "\r").upper().encode(),
        lambda s: f"Échiquier\n\n{s}".encode("cp1252"),
        lambda s: gzip.compress(s.encode()),
    ],
)
def test_encodings_line_ends_case_and_titles_change_nothing(read, sample, save):
    assert read(save(sample)) == read(sample)


@pytest.mark.parametrize(
    ("saved", "solutions"),
    [
        (BLOCKS, [(2, 0, 3, 1)]),
        ("language ESSENCE' 1.0\n" + BLOCKS, [(2, 0, 3, 1)]),
        ('{"n": 4, "blocks": [[0, 1]]}', [(2, 0, 3, 1)]),
        ('{"n": 4.0, "blocks": [["0", 1.0]]}', [(2, 0, 3, 1)]),
        ("% data\nn = 4; /* two\nlines */ blocks = [| 1, 2 | 1, 1 |];", [(2, 0, 3, 1)]),
        ("letting n =  4\nletting init =  [[0, 1]]", [(1, 3, 0, 2)]),
        (DIAGONALS, [(2, 4, 1, 3, 0), (3, 1, 4, 2, 0)]),
        ("4\n", [(1, 3, 0, 2), (2, 0, 3, 1)]),
    ],
)
def test_each_format_counts_from_where_its_authors_do(read, saved, solutions):
    assert sorted(nqsolve.solutions(read(saved), "backtrack")) == solutions


def test_an_instance_uses_the_first_diagonals(read):
    assert [nqsolve.count(read(DIAGONALS, d), "backtrack") for d in range(3)] == [10, 8, 2]
    assert read(DIAGONALS).blocked == {(0, 0), (0, 1), (1, 2), (2, 3), (3, 4)}
    with pytest.raises(InputError, match="it lists 2 diagonals, so it has no d=3"):
        read(DIAGONALS, 3)
    with pytest.raises(InputError, match="this is not one"):
        read(GRID, 1)


@pytest.mark.parametrize(
    "remains", [",x,\n,,Q\nx,,\n", ",,\n,Q,\n,,x\n", "Q,,\n,,\n,,x\n", ".,,\n,,Q\nx,,"]
)
def test_a_sheet_that_may_have_lost_a_row_and_a_column_needs_its_size(read, remains):
    with pytest.raises(InputError, match="it looks 3x3, but a spreadsheet drops empty rows"):
        read(remains)
    with pytest.raises(InputError, match="line 1: it says 4, and the grid is 3x3"):
        read("4,,\n" + remains)
    assert read("3,,\n" + remains) == read("a,b,c\n" + remains)
    assert read("3,,\n" + remains).n == 3


def test_a_dot_in_one_corner_is_enough_if_the_other_is_taken(read):
    assert read("Q,,\n,,\n,,.\n") == Board(3, queens=[(0, 0)])


def test_a_contest_grid(read):
    rows = "..*..... ........ ......*. *....... ........ ...**... ........ .......*"
    assert nqsolve.count(read(rows.replace(" ", "\n")), "backtrack") == 41


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "b: it is empty"),
        ("Notes\n#\nMore notes\n", "b: it is not a grid"),
        ("...\n.o.\n...", "b, line 2: 'o' is not a cell"),
        (".o.\n...\n...", "b, line 1: 'o' is not a cell"),
        ("...\n...\n..o", "b, line 3: 'o' is not a cell"),
        ("...\n..\n...", "b, line 2: this row has 2 cells, and the first has 3"),
        ("...\n...", "b, line 2: it is 2 cells high and 3 wide"),
        (GRID + "\n" + GRID, "it holds two boards"),
        (".o..\n" + GRID, "b, line 1: 'o' is not a cell"),
        ("....\n" * 4 + "..0.\n", "b, line 5: '0' is not a cell"),
        (".,..,.,.\n" + ".,.,.,.\n" * 4, "b, line 1: '..' is not a cell"),
        ("5\n" + GRID, "b, line 1: it says 5, and the grid is 4x4"),
        (",*,\n,,Q\n,,\n,,\n", "put a . in the top-left and bottom-right"),
        ("Title,,\n,,\n,*,\nQ,,\n", "b, line 2: this empty row may or may not be on the board"),
        ("n = -4", "b, line 1: a board's size cannot be negative"),
        ("n = 2**64", "b, line 1: a board's size must be a whole number"),
        ("n = " + "9" * 5000, "b, line 1: a board's size is at most"),
        ("n = 4\nn = 5", "b, line 2: n is given twice"),
        ("n = 4\nblokcs = [[1,2]]", "b, line 2: 'blokcs' is not one of"),
        ("blokcs = [[1,2]]\nn = 4", "b, line 1: 'blokcs' is not one of"),
        ("blocks [[1,2]]\nn = 4", "b, line 1: expected NAME = VALUE"),
        ("letting blocks = []", "does not give n"),
        ("n = 4\nblocks = [[1,2],\n[0,1]]", "b, line 3: [0, 1] is off the 4x4 board (blocks count"),
        ("n = 4\ninit = [[4,1]]", "b, line 2: [4, 1] is off the 4x4 board (init counts"),
        ("n = 4\nblocks = [[1,2],\n[1,", "b, line 3: expected a pair"),
        ("n = 4\nblocks = " + "[" * 9999, "b, line 2: expected a pair"),
        ("n = 4\ndiags = [[7,1]]", "b, line 2: [7, 1] is not a diagonal"),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "b, line 2: numdiags is 2, and diags lists 1"),
        ('{"n": 4,\n"blocks": [[0,1],\n[0,4]]}', "b, line 3: '[0, 4]' is off the 4x4 board"),
        ('{"n": 4, "blocks": [[true, 1]]}', "is not a pair of whole numbers"),
        ('{"n": 4,\n"block": []}', "b, line 2: the key 'block' is not n or blocks"),
        ('{"n": 4, "N": 5}', "n is given twice"),
        ('{"n": 4.5}', "must be a whole number"),
        ('{"n": 4,\n', "b, line 2: it is not valid JSON"),
        ('{"n": ' + "[" * 9999, "nested too deeply"),
        ('{"n": ' + "[[]," * 9999, "nested too deeply"),
        ('{"n": ' + "9" * 5000 + "}", "far too long"),
        (b"\x7fELF\0\0\1\0\xff", "not a text file"),
        (b"PK\x03\x04workbook", "save it as CSV"),
        (gzip.compress(GRID.encode(), mtime=0)[:-6], "damaged or incomplete"),
        ("n = 9000000\ndiags = [[8999999, 1]]", "more than the limit of 2,000,000"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_gets_its_name_line_and_cause(read, saved, message):
    with pytest.raises(InputError) as caught:
        read(saved)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_limits_on_size_and_cells(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 100)
    for saved in b"." * 101, gzip.compress(b"." * 101):
        with pytest.raises(InputError, match="larger than the limit"):
            read(saved)
    monkeypatch.setattr(puzzle, "MAX_CELLS", 2)
    for saved in GRID, f"n = 4 blocks = {[[1, 1]] * 9}", f'{{"n": 4, "blocks": {[[1, 1]] * 9}}}':
        with pytest.raises(InputError, match="given and blocked cells"):
            read(saved)


def test_text_that_would_be_slow_to_parse_is_refused_by_its_shape(read):
    with pytest.raises(InputError, match="a line of over 1,000,000 characters"):
        read("," * 1_000_001)
    for board in "n = 4", "4/4/4/4":
        with pytest.raises(InputError, match="a title or a note of over 1,000,000 characters"):
            read("z" * 1_000_001 + "\n" + board)
    with pytest.raises(InputError, match="limit of 4,000,000 lines"):
        read("\n" * 4_000_001)


@st.composite
def boards(draw):
    n = draw(st.integers(1, 7))
    cells = st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1)))
    queens = draw(cells)
    return Board(n, queens, draw(cells) - queens)


@given(boards(), st.sampled_from(["", " ", ",", ";", "\t"]), st.booleans())
def test_a_written_grid_reads_back(board, separator, sparse):
    saved = "\n".join(separator.join(row) for row in grid_rows(board))
    if sparse and separator in (",", ";") and board.n > 1:
        saved = saved.replace(".", "")
    if "." not in saved and board.n > 1 and not board.is_empty:
        saved = f"{board.n}\n{saved}"
    assert parse_puzzles(saved)[0].board == board


@given(boards())
def test_written_lists_read_back(board):
    blocks = [[row + 1, column + 1] for row, column in board.blocked]
    saved = f"letting n = {board.n}\nletting blocks = {blocks}\n"
    assert parse_puzzles(f"{saved}init = {json.dumps(list(board.queens))}")[0].board == board
    saved = json.dumps({"n": board.n, "blocks": list(board.blocked)})
    assert parse_puzzles(saved)[0].board == Board(board.n, blocked=board.blocked)


@st.composite
def damaged(draw):
    sample = draw(st.sampled_from(SAMPLES)).encode()
    for _ in range(draw(st.integers(1, 4))):
        at, length = draw(st.integers(0, len(sample))), draw(st.integers(0, 4))
        patch = draw(st.text('[]{}|,;:"\n\t .*Q#$-=09n/()', max_size=3).map(str.encode))
        sample = sample[:at] + patch + sample[at + length :]
    return sample


@settings(max_examples=400)
@given(st.binary() | st.text().map(str.encode) | damaged())
def test_any_bytes_give_a_board_or_one_line(data):
    try:
        assert isinstance(parse_puzzles(text.decode(data, "b"))[0].board, Board)
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize(
    "saved",
    [
        "n = 4 blocks = [[1,1],[1,2],[1,3]]",
        "n = 4 blocks = [|1,1|1,2|1,3|]",
        "n = 4 blocks = {(1,1),(1,2),(1,3)}",
        "n = 4 blocks = [[1,1],[1,2]] init = [[2,2]]",
        "n = 4 blocks = [[1,4]] diags = [[1,1]]",
    ],
)
def test_the_limit_on_cells_is_exact(read, monkeypatch, saved):
    monkeypatch.setattr(puzzle, "MAX_CELLS", 3)
    board = read(saved)
    assert len(board.queens | board.blocked) == 3
    monkeypatch.setattr(puzzle, "MAX_CELLS", 2)
    with pytest.raises(InputError, match="given and blocked cells"):
        read(saved)
