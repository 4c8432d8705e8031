import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from output_samples import BOARDS, LOPSIDED, grid, joined, layouts

from nqsolve import Board
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs import reader
from nqsolve.comparisons.outputs.answer import Hints, Layout, OutputProtocol, UnreadableOutput
from nqsolve.outcome import Complete
from nqsolve.writing.formats import Format, writer_for

OUTPUTS = layouts(BOARDS, len(BOARDS))


def read(text, board=4, hints=None, piece=1 << 20):
    data = text.encode() if isinstance(text, str) else text
    found = []

    def sink(batch):
        if isinstance(batch, Witness):
            found.append(batch.note)
        else:
            found.extend(tuple(map(int, row)) for row in batch)

    output = reader.OutputReader(board if isinstance(board, Board) else Board(board), sink, hints)
    answer = output.read(data[at : at + piece] for at in range(0, len(data), piece))
    assert answer.boards == len(found)
    return found, answer


@pytest.mark.parametrize("name", OUTPUTS)
def test_what_learners_print(name):
    found, answer = read(OUTPUTS[name], LOPSIDED)
    assert found == BOARDS
    assert answer.count in (None, len(BOARDS))
    assert not answer.unfinished


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_in_pieces_of_any_size(encoding, newline):
    text = grid((1, 3, 0, 2), "♛") + "\noops 1 2 ? 4"
    data = ("Boards:" + newline + text.replace("\n", newline)).encode(encoding)
    for piece in 1, 3, 1000:
        with pytest.raises(UnreadableOutput, match="line 7: "):
            read(data, piece=piece)
    clean = ("Boards:\n" + grid((1, 3, 0, 2), "♛")).replace("\n", newline)
    assert read(clean.encode(encoding), piece=1)[0] == [(1, 3, 0, 2)]


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("format", Format)
@given(n=st.sampled_from([0, 1, 2, 3, 4, 5, 10, 11, 12, 17, 27]), chance=st.randoms())
@settings(max_examples=25, derandomize=True)
def test_what_we_write_we_read_back(format, labelled, n, chance):
    labelled = format is Format.PEPCODING or (
        labelled and format not in ("leetcode", "fen", "lizards")
    )
    n = min(n, 12) if format is Format.PEPCODING else n
    placements = [tuple(chance.sample(range(n), n)) for _ in range(3 if n > 3 else int(n < 2))]
    cell = (0, (placements[0][0] + 1) % n) if n > 3 else None
    board = Board(n, blocked=[cell] if cell else [])
    writer = writer_for(format, board, labelled)
    labels = tuple(chance.sample(range(1, n + 1), n)) if labelled else None
    text = writer.head() + "".join(writer.entry(k, p, labels) for k, p in enumerate(placements))
    text += writer.tail(Complete(len(placements)))
    assert read(text, board)[0] == placements
    if labelled and n:
        seen = []
        reader.OutputReader(board, len, None, lambda p, tags: seen.append(tuple(tags))).read(
            [text.encode()]
        )
        assert seen == [labels] * len(placements)


@pytest.mark.parametrize(
    "text",
    [
        "92",
        " 92 \n\n",
        "Total: 92",
        "Total solutions = 92.",
        "92 solutions",
        "Found 92 solutions in 0.31 s",
        "Number of solutions for n=8: 92",
        "No. of solutions: 92",
        "Total solutions (backtracking): 92",
        "Number of solutions found by backtracking 92",
        "There are 92 distinct solutions to the 8-queens problem.",
        "Total solutions for 8 queens: 92",
        "The number of ways to place 8 queens on an 8x8 board is 92",
        "Enter n: 92",
        "Enter the board size: 8\n92",
        "Enter N: Total: 92",
        "n = 8\ncount = 92\ntime = 3 ms",
        "N=8: 92",
        "All solutions for 8\n92",
        "Total for 8x8: 92",
        "Total solutions for 8x8 board: 92",
        "Number of solutions on this board: 92",
        "8x8 board: 92 solutions",
        "8 92",
        "solutions=92 candidates=40320",
        "Candidate solutions tested: 16777216\nSolutions: 92",
        "n=8 solutions=92 nodes=2057",
        "Q(8) = 92",
        "Solution count: 92\nNode count: 2057",
        "Number of queens: 8\nSolutions: 92\nUnique solutions: 12",
        "Solutions found: 92\nTotal time: 5\nTotal calls: 2057",
        "[INFO] solving (please wait)...\n92 solution(s) found",
        '{"count": 92}',
        "c comment\ns mc 92",
    ],
)
def test_counts(text):
    found, answer = read(text, 8)
    assert (found, answer.count) == ([], 92)


@pytest.mark.parametrize(
    ("text", "n", "count"),
    [
        ("14,200", 12, 14_200),
        ("Total: 14,772,512", 16, 14_772_512),
        ("-1624", 20, -1624),
        ("22317699616364044", 26, 22317699616364044),
        ("Total: 1302", 4, 1302),
        ("Total: 1", 1, 1),
    ],
)
def test_large_and_awkward_counts(text, n, count):
    assert read(text, n)[1].count == count


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "-1",
        "No solution",
        "Solution does not exist",
        "No solutions exist for n = 3.",
        "None",
        "[]",
        "False",
        "false.",
        '{"n": 3, "solution": null}',
        '{"status": "UNSATISFIABLE"}',
        "=====UNSATISFIABLE=====",
        "c solving\ns UNSATISFIABLE",
        "UNSAT",
    ],
)
def test_no_solution(text):
    found, answer = read(text, 3)
    assert (found, answer.count, answer.unfinished) == ([], 0, False)


@pytest.mark.parametrize(
    "text", ["", "\n", "Enter n: ", "Solutions:\n", "- N Queens -\n\nEnter n: "]
)
def test_printing_nothing_claims_no_boards(text):
    found, answer = read(text, 3)
    assert (found, answer.count, answer.unfinished) == ([], None, True)


def test_sat_models_ignore_auxiliary_variables():
    model = "-1 2 -3 -4 -5 -6 -7 8\n{v}9 -10 -11 -12 -13 -14 15 -16 17 -18 99 0\n"
    for text in "c 1 2 3 4\nc\ns SATISFIABLE\nv " + model, "SAT\n" + model.replace("{v}", ""):
        found, answer = read(text.replace("{v}", "v "))
        assert (found, answer.unfinished) == ([(1, 3, 0, 2)], True)
    found, answer = read("v 2 8 9 15 0\nv 3 5 12 14 0\ns SOLUTIONS 2\n")
    assert (found, answer.count, answer.unfinished) == ([(1, 3, 0, 2), (2, 0, 3, 1)], 2, False)


@pytest.mark.parametrize(
    "text", ["s UNKNOWN", "=====UNKNOWN=====", "q = [2, 4, 1, 3];\n----------\n"]
)
def test_an_unfinished_search_is_not_taken_for_a_finished_one(text):
    assert read(text)[1].unfinished


def test_a_learners_dashes_are_not_minizincs():
    for text in "1 3 0 2\n----------\nTotal: 1\n", "Solutions\n----------\n1 3 0 2\n":
        assert not read(text)[1].unfinished
    assert not read("1 3 0 2\n----------\n", hints=Hints(Layout.COLUMNS))[1].unfinished


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("QQ..\n...Q\n....\n..Q.", ["the queens at 0:0 and 0:1 share a row"]),
        ("[[], []]", [(), ()]),
        ("1 3 0\n2 0 3", [(1, 3, 0), (2, 0, 3)]),
        (". . . .\n" * 8, ["it has 0 queens, not 4"] * 2),
        ("[-1, -1, -1, -1]", [(-1, -1, -1, -1)]),
        ("1 3 0 2\n2 0 3 1\n2 4 1 3", [(1, 3, 0, 2), (2, 0, 3, 1), (2, 4, 1, 3)]),
        ("a1 b3 c9 d2", ["the queen at -5:2 is off the board"]),
        ("q1=0:1 q1=1:3 q3=2:0 q4=3:2", ["its queens are not labelled 1 to 4, once each"]),
    ],
)
def test_broken_boards_are_passed_on_as_they_are(text, expected):
    assert read(text)[0] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 3 0 2\n2 0 ? 1", "line 2: cannot tell"),
        ("1 3 0 2\n2 0 three 1", "line 2: cannot tell .* `ignore='three'`"),
        ("1,3,0,2\nnan,0,3,1", "line 2: 'nan,0,3,1' may be a solution"),
        ("3 -> 0 -> 2", "line 1: .* may be a solution"),
        ("hello\nworld", "line 1: expected solutions, a count or 'no solution'"),
        (".Q..\n...Q\nQ...\n", "line 1: expected 4 rows in the solution that starts here, found 3"),
        (".Q..\n...Q\nQ...\n\n" * 4, "line 1: expected 4 rows .* found 3"),
        ("<generator object solve at 0x7f3a>", "line 1: cannot tell"),
        ("Solution 1:\n", "line 1: cannot tell"),
        (".Q...\n", "line 1: expected a row of 4 squares, found 5"),
        ("[[1, 3, 0, 2],\n[2, 0", "line 2: expected a closing bracket"),
        ("[[1, 3, 0, 2], [None, 0, 3, 1]]", "line 1: .* may be a solution"),
        ("[" * 17, "expected a closing bracket"),
        ("Total: 2\nTotal: 3", "line 2: expected one total, but 3 here could be it as well as 2"),
        ("1 3 0 2\n..Q.\nQ...\n...Q\nQ...", "line 2: expected a list of columns, found a grid"),
        ("v 2 8 x 0\n", "expected a literal"),
        ('{"count": 2, "solutions": [[{"i": 0, "j": 1}]]}', "expected one total"),
        ('{"Q1": "b4", "Q2": "d3"}', "cannot tell"),
        ('{"n": 5, "solutions": []}', "cannot tell whether 5"),
        ('{"format": "nqsolve-solutions", "n": 5}', "with n 4, found '5'"),
        ('{"format": "nqsolve-solutions", "version": 2}', "with version 1"),
        ('{"format": "nqsolve-solutions", "queens": [[0, 1]]}', "other givens"),
        ("\x7fELF\x02\x01\x01\x00", "expected solutions"),
        pytest.param("1 " * 600_000, "longer than the limit", id="long board"),
    ],
)
def test_unreadable_output_names_the_line_and_what_was_expected(text, message):
    with pytest.raises(UnreadableOutput, match=message):
        read(text)


def test_endless_output_meets_a_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_IDLE_LINES", 50)
    monkeypatch.setattr(reader, "MAX_OUTPUT_BYTES", 5_000)
    monkeypatch.setattr(reader, "max_line_bytes", lambda board: 500)
    for text, message in [
        ("still working\n" * 60, "no solution in the last 50 lines"),
        ("1 3 0 2\n" * 700, "the output is longer than the limit"),
        ("x" * 600, "it is longer than the limit"),
    ]:
        with pytest.raises(UnreadableOutput, match=message):
            read(text, piece=100)


def test_hints_override_the_guess():
    assert read("1 3 1 2", hints=Hints(base=1))[0] == [(0, 2, 0, 1)]
    assert read("2 4 1 3", hints=Hints(base=0))[0] == [(2, 4, 1, 3)]
    assert read("1 3 0 2", hints=Hints(transposed=True))[0] == [(2, 0, 3, 1)]
    assert read("0 1 0 0", hints=Hints(Layout.COLUMNS))[0] == [(0, 1, 0, 0)]
    assert read("1302", hints=Hints(Layout.COUNT))[1].count == 1302
    assert read("0", 1, Hints(counting=True))[1].count == 0
    assert read("2 8 9 15 0", hints=Hints(protocol=OutputProtocol.SAT))[0] == [(1, 3, 0, 2)]
    with pytest.raises(UnreadableOutput, match="expected a grid, found a list of cells"):
        read("a2 b4 c1 d3", hints=Hints(Layout.GRID))


def test_output_that_is_cut_off_keeps_its_whole_boards():
    found = []
    output = reader.OutputReader(Board(4), found.extend)
    output.feed(b"1 3 0 2\n2 0")
    assert (output.abandon(), found) == (1, [(1, 3, 0, 2)])


def test_a_hundred_thousand_queens_on_a_line():
    placement = tuple(range(100_000))
    assert read(joined(placement, base=1), 100_000)[0] == [placement]


@pytest.mark.parametrize("form", ["{} \n", "[{}],\n", "({})\r\n"])
def test_bulk_reading_is_used_and_changes_nothing(form, monkeypatch):
    chance = random.Random(3)
    placements = [tuple(chance.sample(range(12), 12)) for _ in range(8_000)]
    placements[6_000] = (*placements[6_000][:11], 267)
    placements[7_500] = (*placements[7_500][:11], -5)
    text = "".join(form.format(joined(p, ", ", 1)) for p in placements)
    in_bulk, lines_like = [], reader.lines_like

    def spy(model, block):
        lists = lines_like(model, block)
        in_bulk.append(0 if lists is None else len(lists))
        return lists

    monkeypatch.setattr(reader, "lines_like", spy)
    assert read(text, 12)[0] == placements
    assert sum(in_bulk) > 1_000
    with pytest.raises(UnreadableOutput, match="line 8,001: "):
        read(
            form.format(joined((1, 3, 5, 7, 9, 11, 0, 2, 4, 6, 8, 10), ", ")) * 8_000 + "1 2 ? 4\n",
            12,
        )


FRAGMENTS = [*"[](){}\n\n\n ,;:=.-|\"'Qq01239vsc", "Total", "solution ", '"n":', '"labels":', "a1"]
FRAGMENTS += ['"q1":', '"row":', '"col":']


@given(
    st.one_of(st.binary(), st.lists(st.sampled_from(FRAGMENTS)).map("".join)),
    st.integers(0, 5),
    st.builds(Hints, st.none() | st.sampled_from(Layout), st.none() | st.integers(0, 1)),
)
@settings(max_examples=400)
def test_any_bytes_give_an_answer_or_a_clear_error(text, n, hints):
    with suppress(UnreadableOutput):
        assert read(text, n, hints)[1].reading


@pytest.mark.parametrize(
    "line",
    [
        "Candidate solutions tested: 720",
        "Number of configurations examined: 720",
        "Checked 24 arrangements",
        "256 boards were examined",
    ],
)
def test_statistics_are_neither_totals_nor_boards(line):
    for total, count in ("", None), ("Solutions: 2", 2):
        found, answer = read(f"1 3 0 2\n2 0 3 1\n{line}\n{total}")
        assert (len(found), answer.count) == (2, count)


def test_keys_are_ordered_by_number():
    placement = (*range(1, 12, 2), *range(0, 12, 2))
    queens = {f"Q{row}": column for row, column in enumerate(placement, 1)}
    assert read(json.dumps(queens, sort_keys=True), 12)[0] == [placement]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"x": c, "y": r} for r, c in enumerate((1, 3, 0, 2))]),
    ],
)
def test_keys_that_may_name_columns_are_read_only_on_an_empty_board(text):
    assert read(text)[0] == [(1, 3, 0, 2)]
    with pytest.raises(UnreadableOutput):
        read(text, Board(4, blocked=[(0, 0)]))
