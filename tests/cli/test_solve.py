import csv
import json
from pathlib import Path

import pytest

from nqsolve import Board
from nqsolve.checking.rules import violation
from nqsolve.cli.commands import solve as solve_module
from nqsolve.notation import parse_cell
from nqsolve.reading.sources import read_board
from nqsolve.solvers.backends.backtrack.masks import MaskBacktracking

FIXTURES = Path(__file__).parents[1] / "fixtures"
LOPSIDED = 5, "--place", "0:1", "--block", "1:3"  # its one solution is 1 4 2 0 3


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def solutions_in(text, format, n):
    """Reads each format back, without the project's readers."""
    if format == "json":
        entries = json.loads(text)["solutions"]
        return [tuple(e["columns"] if isinstance(e, dict) else e) for e in entries]
    if format == "leetcode":
        return [tuple(row.index("Q") for row in rows) for rows in json.loads(text)]
    if format == "csv":
        return [tuple(map(int, row[:n])) for row in list(csv.reader(text.splitlines()))[1:]]
    if format in ("grid", "pepcoding"):
        boards = [block.splitlines() for block in text.split("\n\n") if block]
        rows = [[row.split() if "q" in row else row for row in board] for board in boards]
        return [tuple([c[0].lower() for c in row].index("q") for row in board) for board in rows]
    lines = [[word.split("=")[-1] for word in line.split()] for line in text.splitlines()]
    if format == "columns" and "=" not in text:
        return [tuple(map(int, words)) for words in lines]
    return [tuple(c for _, c in sorted(parse_cell(w, n) for w in words)) for words in lines]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("grid", ".Q...\n...*Q\n..Q..\nQ....\n...Q.\n"),
        ("columns", "1 4 2 0 3\n"),
        ("chess", "a2 b5 c3 d1 e4\n"),
        ("csv", "row0,row1,row2,row3,row4\n1,4,2,0,3\n"),
        ("leetcode", '[[".Q...","....Q","..Q..","Q....","...Q."]]\n'),
    ],
)
def test_a_lopsided_board_in_each_format(cli, format, text):
    assert cli(*LOPSIDED, "--format", format).out == text


def test_json_is_version_1(cli):
    stored = json.loads((FIXTURES / "solutions-1.json").read_text())
    assert json.loads(cli(*LOPSIDED, "-f", "JSON").out) == stored


@pytest.mark.parametrize("format", ["grid", "columns", "chess", "json", "csv", "leetcode"])
@pytest.mark.parametrize(
    ("options", "entries", "different"),
    [
        ("", 10, 10),
        ("--unique", 2, 2),
        ("--unique --limit 5", 2, 2),
        ("--limit 3", 3, 3),
        ("--limit 11", 10, 10),
        ("--first", 1, 1),
        ("--first --unique", 1, 1),
        ("--labelled --unique", 240, 2),
        ("--labelled --limit 121", 121, 2),
        ("--labelled --first", 1, 1),
        ("--place a1,b2", 0, 0),
    ],
)
def test_every_format_with_every_selection(cli, format, options, entries, different):
    result = cli(5, "-f", format, *options.split())
    if format == "leetcode" and "--labelled" in options:
        assert (result.status, result.out) == (2, "") and "no place for labels" in result.err
        return
    found = solutions_in(result.out, format, 5)
    assert (result.status, len(found), len(set(found))) == (0, entries, different)
    assert not any(violation(Board(5), placement) for placement in found)


@pytest.mark.parametrize(("options", "entries"), [("--unique", 24), ("--first", 1)])
def test_pepcoding_with_a_selection(cli, options, entries):
    found = solutions_in(cli(4, "-f", "pepcoding", options).out, "pepcoding", 4)
    assert found == [(1, 3, 0, 2)] * entries


def test_a_limit_on_pepcoding_keeps_its_order(cli):
    whole = cli(5, "-f", "pepcoding").out
    for limit in 1, 30:
        assert cli(5, "-f", "pepcoding", "--limit", limit).out == whole[: 61 * limit]


@pytest.mark.parametrize("options", [(), ("--labelled",), ("--unique",), ("--first",)])
def test_the_board_of_size_0_has_one_solution(cli, options):
    assert solutions_in(cli(0, "-f", "json", *options).out, "json", 0) == [()]
    for format in "grid", "columns", "chess", "pepcoding":
        assert cli(0, "-f", format, *options).out == "\n"


@pytest.mark.parametrize("format", ["columns", "csv"])
def test_arrays_are_written_as_single_solutions_are(cli, format):
    arrays, single = (cli(11, "-b", name, "-f", format) for name in ("simd", "backtrack"))
    assert sorted(arrays.out.splitlines()) == sorted(single.out.splitlines())
    assert arrays.err.startswith("2,680 solutions")


@pytest.mark.parametrize(
    ("arguments", "summary", "outcome"),
    [
        ((6,), "4 solutions (auto chose backtrack", {"status": "complete", "count": "4"}),
        ((3, "--first"), "No solution (", {"status": "complete", "count": "0"}),
        ((6, "--limit", 4), "Stopped at the limit of 4 solutions; there may be more", None),
        ((6, "--first"), "Found a solution", None),
    ],
)
def test_only_a_finished_search_gets_a_count(cli, arguments, summary, outcome):
    result = cli(*arguments, "-f", "json")
    stated = json.loads(result.out)["outcome"]
    assert result.status == 0 and result.err.startswith(summary)
    assert stated == outcome if outcome else stated.keys() == {"status", "reason", "seen"}


def test_a_pipe_gets_everything_and_a_large_board_gets_columns(cli):
    assert len(solutions_in(cli(9).out, "grid", 9)) == 352
    assert violation(Board(999), tuple(map(int, cli(999, "--first").out.split()))) is None


def test_statistics_go_with_the_summary(cli):
    assert "nodes: 2,057\n" in cli(8, "-b", "backtrack", "--stats").err


@pytest.mark.parametrize(
    ("fault", "message"), [((0, 1, 2, 3), "not a solution"), (None, "TypeError")]
)
def test_a_faulty_backend_is_a_failure_and_the_document_stays_valid(
    cli, monkeypatch, fault, message
):
    monkeypatch.setattr(MaskBacktracking, "solutions", lambda *_: iter([(1, 3, 0, 2), fault]))
    result = cli(4, "-f", "json")
    document = json.loads(result.out)
    assert (document["solutions"], document["outcome"]["status"]) == ([[1, 3, 0, 2]], "failed")
    assert result.status == 3 and message in result.err


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", b".Q..\n"),
        ("a.JSON", b'{"format"'),
        ("a.csv", b"row0,"),
        ("a.svg", b"<svg"),
        ("a.png", b"\x89PNG"),
        ("a.pdf", b"%PDF"),
    ],
)
def test_the_extension_picks_the_kind_of_output(cli, name, start):
    result = cli(4, "--output", name)
    assert (result.status, result.out) == (0, "") and result.err.endswith(f"Wrote {name}.\n")
    assert Path(name).read_bytes().startswith(start)


def test_a_picture_has_every_chosen_solution_or_is_not_written(cli):
    cli(8, "--unique", "-o", "a.svg")
    assert Path("a.svg").read_text().count("<text ") == 12
    result = cli(11, "-o", "b.svg")
    assert result.status == 2 and "add --limit 1000" in result.err
    assert not Path("b.svg").exists()


@pytest.mark.parametrize("name", ["a.txt", "a.svg"])
def test_an_unfinished_search_leaves_the_output_file_alone(cli, tmp_path, name):
    Path(name).write_text("old")
    result = cli(40, "-b", "backtrack", "--timeout", 0.05, "-o", name)
    assert result.status == 3 and "was not written" in result.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_output_is_never_an_input(cli):
    Path("b.txt").write_text(".")
    assert cli("b.txt", "-o", "./b.txt").status == 2
    assert Path("b.txt").read_text() == "."
    assert cli("b.txt", "-o", "-").out == "Q\n"


IMPOSSIBLE = 5, "--place", "a1", "--block", "b3,b4,b5,e4", "--explain"
CONFLICT = Board(5, queens=[(4, 0)], blocked=[(1, 1), (2, 1)])


def test_an_explanation_lists_and_draws_the_cells_and_is_a_board_file(cli):
    result = cli(*IMPOSSIBLE)
    assert result.status == 0 and "Given: a1\nBlocked: b4 b3\n" in result.out
    cli(*IMPOSSIBLE, "-o", "why.txt")
    assert Path("why.txt").read_text() == result.out
    assert read_board("why.txt") == CONFLICT


def test_an_explanation_as_a_picture(cli):
    from nqsolve.writing.pictures.sheets import Sheet

    assert "Given: a1" in cli(*IMPOSSIBLE, "-o", "why.svg").out
    assert Path("why.svg").read_text() == Sheet(CONFLICT, 1).canvas([], None).svg() + "\n"


def test_an_explanation_stays_out_of_a_named_format(cli):
    result = cli(*IMPOSSIBLE, "-f", "json")
    assert json.loads(result.out)["solutions"] == [] and "Given: a1" in result.err


def test_explaining_an_empty_a_solvable_and_a_huge_board(cli):
    assert "Even the empty 3x3 board" in cli(3, "--place", "a1", "--explain").out
    solvable = cli(4, "--explain")
    assert solvable.out == cli(4).out and "nothing to explain" in solvable.err
    huge = cli(6000, "--place", "0:0,1:7,5:5", "--first", "--explain").out
    assert "Given: 0:0 5:5\nThe board is too large to draw" in huge


def test_an_interrupted_explanation_says_so(cli, monkeypatch):
    def interrupt(board, progress):
        progress.advance()
        raise KeyboardInterrupt

    monkeypatch.setattr("nqsolve.solvers.explain.minimal_conflict", interrupt)
    result = cli(*IMPOSSIBLE, "-o", "why.svg")
    assert result.status == 130 and "Interrupted before an explanation" in result.err
    assert "with 1 of 5 cells tried" in result.err
    assert "was not written" in result.err and not Path("why.svg").exists()


def test_every_example_in_the_help_is_accepted_by_the_parser():
    from typer.main import get_command

    from nqsolve.cli.app import app

    command = get_command(app).commands["solve"]
    for line in solve_module.EXAMPLES.splitlines()[2:]:
        assert command.make_context("solve", line.partition(">")[0].split()[1:]).params["source"]
