"""Free-form output that once got a false verdict, or none, and others of the same kinds."""

from pathlib import Path
from random import Random
from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from output_samples import BOARDS, LOPSIDED, layout, layouts

from nqsolve import Board, judge
from nqsolve.comparisons.outputs.freeform import scanner

SAMPLES = Path(__file__).parents[1] / "fixtures" / "outputs"
FOUR = "1 3 0 2\n2 0 3 1\n"
GRID = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"
MIRRORED = ". . Q .\nQ . . .\n. . . Q\n. Q . .\n"


@pytest.mark.parametrize(
    ("name", "arguments", "status"),
    [
        ("wrong-total", "4", 1),
        ("clingo-one", "4", 0),
        ("clingo-stopped", "5", 3),
        ("minizinc-stopped", "4", 0),
        ("pair-a-line", "4 --task first", 0),
        ("seven-queens", "4 --task first", 1),
        ("flat-grids", "4", 0),
        ("chequered", "4", 0),
        ("list-in-heading", "4", 0),
        ("named-values", "4 --task first", 0),
        ("log-then-board", "4 --task first", 0),
        ("ruler", "5 --place 0:1 --transposed", 0),
        ("dash-empty-row", "4 --task first", 1),
        ("two-by-two", "2", 1),
    ],
)
def test_samples(cli, name, arguments, status):
    assert cli("judge", *arguments.split(), SAMPLES / f"{name}.txt").status == status


def test_an_invalid_board_is_drawn_as_it_was_printed(cli):
    out = cli("judge", 4, SAMPLES / "seven-queens.txt", "--task", "first").out
    assert (out.partition("#1\n")[2].count("Q"), "(9 attacking pairs)" in out) == (7, True)
    assert "it has 3 queens, not 4" in cli("judge", 4, SAMPLES / "dash-empty-row.txt").out


VERDICTS = {
    "accepted": [
        (12, "14 200 solutions"),
        (12, "14 200"),
        (12, "Solutions: 14\u202f200"),
        (12, "Total: 14'200"),
        (12, "14.200 solutions"),
        (4, "Got 2 solution(s)!"),
        (4, "Case 1: 2"),
        (4, "Input n (0<n<16)\n2 possible solutions"),
        (3, "Enter n: Enter a number that is at least 4\n0 solutions total"),
        (3, "How many queens (1-12)? No solution\nPress Enter to close"),
        (4, "Case #1: 2"),
        (8, "Count: 92, expected: 92"),
        (8, "Found 92 of 92 solutions"),
        (8, "Count: 92  Time: 5 ms"),
        (8, "2026-01-05 12:00:01,123 INFO found 92 solutions in 3.5e-3 s"),
        (8, "n=7: 40 solutions\nn=8: 92 solutions\nn=9: 352 solutions"),
        (8, "N Solutions\n7 40\n8 92\n9 352\n10 724"),
        (4, '{"solutions": [[1, 3, 0, 2], [2, 0, 3, 1]], "num_found": 2, "elapsed_ms": 3}'),
        (4, "1 1\n2 0\n3 0\n4 2"),
        (3, "No layout possible!"),
        (3, "No soln"),
        (3, "There isn't any valid arrangement."),
        (3, "The queens cannot be placed"),
        (3, "A solution could not be found"),
        (3, "No solution found in 0.01 s"),
        (4, f"1-\n{GRID}2-\n{MIRRORED}"),
        (8, "92\n\nreal\t0m0.012s\nuser\t0m0.010s"),
        (4, f"{FOUR}No more solutions"),
        (4, f"{FOUR}Anzahl: 2"),
        (4, f"{FOUR}Process finished with exit code 0"),
        (12, "Total: 14\u2019200"),
        (8, "Total: \u096f\u0968"),
        (12, "12 14,200"),
        (14, "Total: 3,65,596"),
        (14, "3,65,596"),
        (8, "Total: 92\nProcess exited after 0.05 seconds with return value 0"),
        (8, "Total: 92\nTime taken:\n15"),
        (8, "Total: 92\nFailed attempts: 1500\nErrors: 0"),
        (8, "Searching for solutions...\nReached the end\nWays queens can be placed: 92"),
        (4, f"Goal state:\n{GRID}Goal reached\n{MIRRORED}"),
        (3, "Search space exhausted\nNo solution"),
        (8, "[1] 92"),
        (4, f"Enter a number x such that 1 <= x <= 12:\n{FOUR}"),
        (3, "It is not possible to place all queens!"),
        (3, "Soluciones encontradas: 0"),
        (4, "(2, ((1, 3, 0, 2), (2, 0, 3, 1)))"),
        (3, "Nothing"),
        (3, "- : int list list = []"),
        (4, "1 3 0 2 2 0 3 1"),
        (4, '1 3 0 2\n{"solution": "2 0 3 1"}'),
        (4, "0100\n0001\n1000\n0010\n****\n0010\n1000\n0001\n0100\n****\n"),
        (4, "Column index: [1, 3, 0, 2]\nColumn index: [2, 0, 3, 1]"),
        (4, "Solved in 9 steps: [1, 3, 0, 2]\nSolved in 12 steps: [2, 0, 3, 1]"),
        (8, ">>>>>>>>\nTotal: 92"),
        (0, "[]\nTotal: 1"),
        (4, '{"n": 4.0, "count": 2.0}'),
        (1, "Solution 1: 0"),
        (1, "{0: 0}"),
        (4, f"{FOUR}timeout"),
        (4, "2\n" + (GRID + MIRRORED).replace("Q", "V")),
        (4, "".join(f"Next queen goes to square: {c}\n" for c in "24133142")),
    ],
    "rejected": [
        (8, "Count: 90, expected: 92"),
        (8, "1 092 solutions"),
        (8, '{"count": 90, "expected": 92}'),
        (4, '{"solutions": [[1, 3, 0, 2], [2, 0, 3, 1]], "num_found": 3}'),
        (8, "1.092 solutions"),
        (8, "8 092 solutions"),
        (4, f"{FOUR}Time: 5 ms  Count: 3"),
        (4, f"{FOUR}nodes=17 solutions=3"),
        (4, f"{FOUR}Found 3 unique solutions"),
        (4, "1 3 0 2\n0 1 2 3\nAnzahl: 7"),
        (1, "N=1: 0"),
        (4, "[]\n[]\n[]\nTotal: 3"),
        (4, "Found: [-1, -1, -1, -1]\nFound: [1, 3, 0, 2]\nFound: [2, 0, 3, 1]\nTotal: 3"),
        (4, "Solution 1: 3 3 3 3\nSolution 2: 3 3 3 3\nTotal: 2"),
        (4, "Solution for the given queens: [(0, 0), (1, 1), (2, 2), (3, 3)]\nTotal: 2"),
        (4, f"{FOUR}Solutions found3"),
        (4, f"{FOUR}Total: 3. Press Enter to close"),
        (4, f"OK\n{FOUR}1"),
        (3, "0 0 1 0 0 0\n0 0 0 0 0 1\n0 1 0 0 0 0\n0 0 0 0 1 0\n1 0 0 0 0 0\n0 0 0 1 0 0\n"),
    ],
    "undecided": [
        (8, "Solutions 92 Nodes 2057 Errors: 0"),
        (8, "92 solutions (12 unique) after 15720 checks"),
        (4, f"[0, 0, 0, 0, 0, 0]\n[0, 2, 0, 0, 0, 0]\n{GRID}{MIRRORED}"),
        (12, "12 14 200"),
        (8, "Found 92 solutions in 0,35 s"),
        (3, "Failed to place a queen here\nUnfortunately there is no solution"),
        (8, "Total: 92\nDuplicates: 0\nVersion: 2"),
        (3, "Welcome to the 3-queens problem"),
        (3, "Keine Lösung"),
        (4, "3-reinas: 0 soluciones\n4-reinas: 2 soluciones"),
        (3, "(0, ())"),
        (4, f"-1 -1 -1 -1\n{FOUR}Total: 2"),
        (4, "1 3 0 2 <hr width='5'><br/>2 0 3 1 <hr>"),
        (4, f"Blocked cells: [(0, 0), (3, 3)]\n{FOUR}"),
        (4, f". . . .\n. . . .\n. . . .\n. . . .\nSolution 1:\n{GRID}Solution 2:\n{MIRRORED}"),
        (8, "Solutions without duplicates: 92"),
        (4, '{"blocked": [], "count": 2}'),
        (8, "Expected 92 solutions but got 90"),
        (8, "90 solutions (should be 92)"),
        (8, "Found 90 of 91 solutions"),
        (4, "0 Q 0 0\n0 0 0 Q\n0 0 0 0\n0 0 Q 0\n"),
        (4, f"{FOUR}Time: 5 ms 1 1 0 2"),
        (4, f"{FOUR}<count=3>"),
        (4, f"{FOUR}Solutions without duplicates: 3"),
        (4, "----\n-Q--\n---Q\nQ---\n\n--Q-\nQ---\n---Q\n-Q--\n"),
        (8, "Found 90 of 92 solutions"),
        (8, "Total: 92\nCount with 4 threads: 90"),
        (8, "Total: 92\nTotal (threads): 90"),
        (8, "Total: 92\nTime and count: 90"),
        (8, "Total: 92\nTotal: 90.5"),
        (8, "Total esperado: 92"),
        (4, f"{FOUR}17 2057"),
        (4, f"-1 -1 -1 -1\n{FOUR}"),
        (3, "0 0 0\n0 0 0\n0 0 0\n"),
        (8, "Total: 90/92"),
        (8, "Solutions: 92\nMine: 90"),
        (8, "Expected: 92"),
        (8, "More than 92 solutions"),
        (4, f"{FOUR}Number of times a solution was found: 3"),
        (8, "Solutions: 92, unique solutions: 90"),
        (8, "n=9: 92 solutions"),
        (4, f"{FOUR}Anzahl: 3"),
        (4, f"{FOUR}Solution 3:"),
        (4, "Expected: [[1, 3, 0, 2], [2, 0, 3, 1]]\nGot: []"),
        (4, f". . . .\n. . . .\n. . . .\n. . . .\n{GRID}{MIRRORED}"),
        (8, '{"count": 92, "mine": 90}'),
        (4, f"{FOUR}Step 9: 0 1 2 3"),
        (3, "Error:"),
        (3, "Fatal:"),
        (3, "Usage:"),
        (3, "Fehler:"),
        (3, "Invalid input:"),
        (3, "Traceback (most recent call last):"),
        (3, "Enter n: Segmentation fault"),
        (8, "There must be 92 solutions"),
        (8, "Looking for 92 solutions"),
        (8, "At most 92 solutions"),
        (8, "Total: 92+"),
        (8, "Total: 92k"),
        (8, "Total: 92 thousand"),
        (8, "Total: 46 x 2"),
        (8, "Total: >= 92"),
        (8, "My code: 90\nTotal: 92"),
        (8, "Backtrack: 90\nTotal: 92"),
        (8, "First count: 90\nTotal: 92"),
        (8, "Nodes:\n92"),
        (8, "Total guesses: 92"),
        (8, "Found 92 files"),
        (8, "Could not find all 92 solutions"),
        (8, "Checked 90 boards out of 92"),
        (3, "Is there no solution?"),
        (3, "Not impossible"),
        (3, "unsat: false"),
        (4, f"{FOUR}worker found: 0 2 1 3"),
        (4, f"{FOUR}Valid states: 3"),
        (4, f"{FOUR}3 combinations found"),
        (5, "queens: 4 2 5"),
        (3, "timeout: no solution found within 10 s"),
        (3, "No solution found after 1000 iterations"),
        (3, "No solution found, try again"),
        (3, "Error: no solution"),
        (3, "Reached maximum number of steps\nNo solution"),
        (3, "KeyboardInterrupt\nNone"),
        (4, f"{FOUR}Total: 3\ntimeout"),
        (3, "Timed out\nNo solution"),
        (3, "Status: unknown\nSolutions: 0"),
        (3, "unknown"),
        (3, '{"solution": null, "status": "timeout"}'),
        (8, "Gave up. No solution."),
        (8, "Time limit reached: 45 solutions"),
        (8, "92 solutions so far"),
        (4, "1 3 0 2\nSegmentation fault"),
        (8, "Total: 92 (partial)"),
        (8, "Total: 92 (truncated)"),
        (8, "Total: 92 (lower bound)"),
        (8, "Total: 92\nTest FAILED"),
        (8, "Total: 92\n^C"),
        (8, "Total: 92\ntimed_out: True"),
        (8, '{"count": 92, "complete": false}'),
        (8, "Total: 92, invalid: 2"),
        (8, "Total: 92 (2 duplicates)"),
        (3, "No solution found in time"),
        (3, "No solution found in 10 seconds"),
        (3, "Solver failed\nNo solution"),
        (3, "File not found\nNo solution"),
        (3, "TODO\nNo solution"),
        (3, "Status: Not Solved\nSolutions: 0"),
        (3, "Too many steps\n0"),
        (3, "Did not converge\n0"),
        (3, "Exit code 139\n0"),
        (4, "1 3 0 2\n(output truncated)"),
        (4, "queens: 2 4 1 3\n----"),
        (6, "Solutions for 4 queens: 4"),
        (5, "(0, 0)\nhm\n(1, 2)\n(2, 4)\n(3, 1)\n(4, 3)\n"),
        (3, "2.5"),
        (4, f"For input n=4 we get 3 of them:\n{FOUR}"),
        (3, "No other solutions"),
        *((4, f"{FOUR}Total {what}: 16") for what in ["queens placed", "placements"]),
        (3, "It is possible to place the queens"),
        (3, ""),
        (8, "There aren't 92 solutions"),
        (8, "Time for 92 solutions: 12"),
        (8, "Solutions: 90\nMine: 91"),
        (3, "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0]\n[0, 1, 3, 0, 0, 0, 0, 0, 0, 0]\n"),
        *(
            (4, FOUR + stray)
            for stray in ["moves: [0, 1, 2, 3]", "[]", "Total combinations: 7", "(0, 1) (1, 3)"]
        ),
        (4, f"{GRID}{MIRRORED}Solution: [0, 1, 2, 3]"),
        (4, f"[1, 3, 0, 2]\n{MIRRORED}[2, 0, 3, 1]\n{GRID}".replace("Q . . .", "Q Q . .")),
        (4, f"Columns: 1 2 3 4\n{FOUR}"),
    ],
}


@pytest.mark.parametrize(
    ("status", "n", "text"), [(status, *case) for status in VERDICTS for case in VERDICTS[status]]
)
def test_verdicts(status, n, text):
    found = judge(n, text).status
    assert found in (("unreadable", "inconclusive") if status == "undecided" else (status,))


@pytest.mark.parametrize(
    "board",
    [
        *["[]", "()", "Solution: []", "Solution {}:", "[None, None, None, None]"],
        *["<__main__.Board object at 0x7f3a>", "[object Object]", "System.Int32[]"],
        *["Moves: [0, 2, 1, 3]", "First solution: 0213", "0.2.1.3", "a c b d", "ACBD"],
        *["QEEE", "D...", "Q __ __ __", "Queen Empty Empty Empty"],
    ],
)
def test_a_right_total_does_not_vouch_for_boards_that_were_not_read(board):
    text = f"{board.format(1)}\n{board.format(2)}\nTotal: 2\n"
    assert not judge(4, text)


@pytest.mark.parametrize(
    "text",
    [
        "1. 1 3 0 2\n",
        "1 2 2 4 3 1 4 3\n",
        GRID.replace("Q", "X").replace("X .", "X #", 1),
        GRID.replace("Q", "(Q)").replace(".", "( )"),
    ],
)
def test_a_right_completion_is_not_convicted(text):
    assert judge(Board(4, queens=[(0, 1)], blocked=[(0, 2)]), text, task="first")


@pytest.mark.parametrize(
    ("format", "text"), [("grid", "\n"), ("chess", "\n"), ("leetcode", "[[]]")]
)
def test_the_board_of_no_queens_fits_any_named_format(format, text):
    assert judge(0, text, format=format)


def test_one_board_with_ten_dashes_is_plainly_accepted_as_one_solution_only():
    text = "1 3 0 2\n----------\n"
    assert str(judge(4, text)).startswith("Accepted as one solution, not as a full list.")
    assert str(judge(4, text, task="first")).startswith("Read 1 solution")
    assert judge(4, text, task="all").status == "inconclusive"
    assert judge(4, text, format="columns").status == "rejected"


def test_minizinc_is_not_convicted_when_it_is_cut_in_a_comment():
    for end in "%", "% time", "% time elapsed: 0.0":
        assert judge(4, f"q = [2, 4, 1, 3];\n{end}").status == "inconclusive"


def test_a_flag_settles_what_is_in_doubt():
    assert "`ignore='Anzahl'`" in str(judge(4, FOUR + "Anzahl: 3"))
    assert judge(4, FOUR + "Anzahl: 3\n1 2 ? 4", ignore=["^Anz", r"\?"])
    assert judge(8, "92 solutions, level 7", ignore=r"(?P<part>level \d+)")
    assert judge(8, "Anzahl der Lösungen: 92", task="count")
    assert judge(8, "Solutions: 92\nUnique solutions: 12", unique=True)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Initial board:\n" + "Q . . .\n" * 4 + "Final board:\n" + GRID, "unreadable"),
        ("Initial board:\n" + "Q . . .\n" * 4, "unreadable"),
        ("Anfang\n0 1 2 3\nEnde\n1 3 0 2\n", "unreadable"),
        ("0 1 2 3\nGave up\n", "unreadable"),
        ("Q . . .\n" + ". . . .\n" * 3 + "\n" + GRID, "unreadable"),
        ("Final board:\n" + "Q . . .\n" * 4, "rejected"),
        ("0 1 2 3\n1 3 0 2\n", "rejected"),
        (". . . .\n" * 4, "rejected"),
        (". . . .\n" * 4 + "\n" + GRID, "accepted"),
        ("1 3 0 2\n0\n", "accepted"),
    ],
)
def test_an_invalid_board_that_may_be_a_step_convicts_nobody(text, status):
    assert judge(4, text, task="first").status == status


def test_only_a_list_may_be_empty_and_only_under_a_title():
    assert judge(3, "N-Queens solver\nEnter n (1-12): ", task="all")
    assert not judge(3, "It is possible to place the queens\n", task="all")
    assert not judge(3, "Enter n: Invalid input\n", task="all")


def test_an_ignored_line_is_skipped_among_lines_that_are_read_in_bulk():
    text = "1 3 0 2\n" * 20_000 + "0 0 0 0\n" + "1 3 0 2\n" * 2_000
    assert judge(4, text, task="first", ignore="^0 0")


RIGHT = len(BOARDS)
WRONG = [
    layouts(BOARDS[:-1], RIGHT),
    layouts(BOARDS[1:], RIGHT - 1),
    layouts([*BOARDS[:-1], BOARDS[0]], RIGHT),
    layouts([*BOARDS, (1, 2, 0, 3, 4, 5, 6)], RIGHT),
    layouts([(0, 1, 2, 3, 4, 5, 6), *BOARDS], RIGHT),
]
CORRECT = layouts(BOARDS, RIGHT)
TOTALS = ["{}", "Total: {}", "Found {} solutions", "count={}", "Got {}", "Answer: {}", "Somme {}"]
DECORATIONS = st.lists(
    st.sampled_from(
        [
            "N-Queens for n = 7",
            "=== Results ===",
            "Time: 5 ms",
            f"took {RIGHT} ms",
            f"nodes: {RIGHT}",
            f"expected: {RIGHT}",
            f"(should be {RIGHT})",
            f"of {RIGHT} solutions",
            f"Known total: {RIGHT}",
            f"Solutions: {RIGHT}",
            "Step 1",
            "timeout",
            "All tests passed",
        ]
    ),
    max_size=2,
)


@given(st.data(), DECORATIONS, DECORATIONS, st.sampled_from(["\n", "  ", ", ", "; "]))
@settings(max_examples=120)
def test_a_wrong_answer_is_never_accepted_however_it_is_decorated(data, above, below, gap):
    name = data.draw(st.sampled_from(sorted(CORRECT)))
    total = data.draw(st.sampled_from(TOTALS)).format(RIGHT + data.draw(st.sampled_from([-2, 1])))
    wrong_totals = [total, f"{CORRECT[name]}\n{total}"]
    if "izinc" in name or name in ("flatzinc", "clingo"):  # their own marks give their totals
        wrong_totals = [total]
    text = data.draw(
        st.sampled_from([each[name] for each in WRONG]) | st.sampled_from(wrong_totals)
    )
    text = "".join(f"{line}\n" for line in above) + gap.join([text, *below])
    assert not judge(LOPSIDED, text), text


EACH_SHAPE = pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * bool(k % 6)) for k, name in enumerate(CORRECT)],
)


def with_line(text, line, chance):
    lines = text.split("\n")
    lines.insert(chance.choice([0, len(lines), chance.randrange(len(lines))]), line)
    return "\n".join(lines)


@EACH_SHAPE
def test_no_change_to_the_answer_is_accepted(name):
    chance = Random(name)
    at, row = chance.randrange(RIGHT), chance.randrange(7)
    before, board, after = BOARDS[:at], BOARDS[at], BOARDS[at + 1 :]
    moved = (*board[:row], (board[row] + chance.randrange(1, 7)) % 7, *board[row + 1 :])
    other_size = chance.choice([(1, 3, 5, 0, 2, 4), (0, 4, 7, 5, 2, 6, 1, 3)])
    changes = [[moved], [], [board, board], [board, moved], [board, other_size], [other_size]]
    texts = [layout(name, [*before, *changed, *after], RIGHT) for changed in changes]
    texts += [layout(name, [other_size], 1), layout(name, BOARDS, RIGHT + 1)]
    if not judge(LOPSIDED, CORRECT[name]).answer.protocol and "our json" not in name:
        word = "".join(chance.choices(ascii_letters, k=chance.randrange(3, 9)))
        texts += [f"{CORRECT[name]}\n{glued}\n" for glued in (f"{word}99", f"99{word}")]
    assert not [text for text in texts if text != CORRECT[name] and judge(LOPSIDED, text)]


@EACH_SHAPE
def test_a_line_with_no_number_or_board_never_gets_a_right_list_rejected(name):
    chance = Random(name)
    words = [
        "no",
        "solution",
        "none",
        "false",
        "error",
        "not",
        "found",
        "total",
        "queens",
        "Q",
        "done",
        "-",
        ".",
        "*",
        "|",
        "[",
        "]",
        "(",
        ")",
        ":",
        "?",
        "ü",
    ]
    for _ in range(4):
        line = chance.choice(["", " "]).join(chance.choices(words, k=chance.randrange(1, 8)))
        text = with_line(CORRECT[name], line, chance)
        assert judge(LOPSIDED, text).status != "rejected", (line, text)


@EACH_SHAPE
def test_where_a_chunk_ends_changes_nothing(name, monkeypatch):
    monkeypatch.setattr(scanner, "_CHUNK", 311)
    monkeypatch.setattr(scanner, "_ROOM", 150)
    boards = layout(name, BOARDS * 4, 4 * RIGHT)
    (finding,) = judge(LOPSIDED, boards).findings
    assert (finding.fault, finding.total) == ("repeated", 3 * RIGHT)


@pytest.mark.parametrize("name", CORRECT)
def test_a_right_answer_is_accepted_among_headings_and_timings(name):
    text = f"N-Queens for n = 7\n{CORRECT[name]}\nTime: 5 ms\n"
    assert judge(LOPSIDED, text).status == "accepted"


def test_a_grid_may_have_minus_one_for_an_empty_square():
    def drawn(*boards):
        rows = (
            [1 if column == queen else -1 for column in range(4)] for b in boards for queen in b
        )
        return "\n".join(map(str, rows))

    assert judge(4, drawn((1, 3, 0, 2), (2, 0, 3, 1))).status == "accepted"
    assert judge(4, drawn((1, 3, 0, 2), (2, 0, 1, 3))).status == "rejected"
    assert judge(4, "[1, -1, -1, -1]\n[1, 3, 0, 2]\n[2, 0, 3, 1]").status == "unreadable"


def test_output_that_is_cut_between_a_row_and_its_column_is_not_complete():
    cells = [*enumerate((1, 3, 0, 2)), *enumerate((2, 0, 3, 1))]
    whole = "".join(f"row: {row}\ncol: {column}\n" for row, column in cells)
    assert judge(4, whole).status == "accepted"
    assert judge(4, whole + "row: 0\n").status == "unreadable"
    assert judge(4, "row: 0\n").status == "unreadable"
    assert judge(3, "row: 0\n").status == "unreadable"


@pytest.mark.parametrize(
    ("n", "text"),
    [
        (3, "Solution found!\nNone"),  # from print(solve(n))
        (3, "Ratkaisu on olemassa\n[]"),
        (3, "No solution\nSolution exists"),
        (3, "Found a solution\nTotal: 0"),
        (8, "Total: .92"),
        (4, GRID + "\n" + MIRRORED + "\nX . . .\n. X . .\n. . X .\n. . . X"),
    ],
)
def test_nothing_that_speaks_against_the_answer_is_passed_over(n, text):
    assert judge(n, text + "\n").status == "unreadable"
