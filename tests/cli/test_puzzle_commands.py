import json
import random

import pytest

LEVEL = "BBBAAE\nBBBAAE\nCBAAEE\nCFDDEC\nCFFDCC\nCCCCCC\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "level.txt").write_text(LEVEL)
    (tmp_path / "lizards.txt").write_text("DFS\n3\n3\n020\n000\n200\n")
    chance = random.Random(0)
    rows = (",".join(str(chance.randrange(100)) for _ in range(20)) for _ in range(20))
    (tmp_path / "weights.csv").write_text("\n".join(rows))


def test_a_level_is_solved_in_each_format(cli):
    grid = cli("level.txt").out.split()
    assert sorted(
        row[mark.index("Q")] for row, mark in zip(LEVEL.split(), grid, strict=True)
    ) == list("ABCDEF")
    assert cli("level.txt", "-f", "columns").out.split() == [str(row.index("Q")) for row in grid]


def test_the_lizards_answer(cli):
    assert cli("lizards.txt", "-f", "lizards").out == "OK\n121\n000\n210\n"
    assert cli("lizards.txt", "--queens", 4, "-f", "lizards").out == "FAIL\n"
    assert cli("lizards.txt", "-f", "columns").out == "0:0 0:2 2:1\n"


def test_counts(cli):
    assert (
        "--estimate is only for counts under the classic" in cli("count", "4x8", "--estimate").err
    )
    assert cli("count", "4x8").out == cli("count", "8x4").out == "344\n"
    assert cli("count", 6, "--attack", "touch").out == cli("count", 6, "--stars", 1).out == "90\n"
    most = cli("count", 3, "--queens", "max")
    assert (most.out, "the most is 2 queens" in most.err) == ("8\n", True)


def test_a_stopped_search_gives_the_best_so_far_and_a_bound(cli):
    search = 20, "--weights", "weights.csv", "-b", "backtrack", "--timeout", 1
    result = cli(*search, "--first", "-f", "json")
    printed = json.loads(result.out)
    assert (result.status, printed["solutions"], printed["outcome"]["reason"]) == (3, [], "time")
    assert len(printed["best_so_far"]) == 20 and printed["value"] < printed["bound"]
    assert "the best so far" in result.err and "Proved" not in result.err


def test_explain_blames_givens_and_never_walls(cli):
    result = cli("lizards.txt", "--place", "1:2", "--explain")
    assert "1 given queen is enough" in result.out
    assert "Blocked" not in result.out
    assert "The rules leave no solution" in cli("lizards.txt", "--queens", 4, "--explain").out


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("8 --stars 2 --attack lines", "--stars puts several queens in a row"),
        ("8 --queens many", "--queens takes a number or max"),
        ("8 --weights weights.csv", "weights.csv, line 1: this row has 20 weights"),
        ("level.txt -b simd", "simd does not take regions"),
        ("level.txt --walls", "--walls cut a line of attack"),
        ("level.txt --labelled", "only under the classic rules"),
        ("20 --weights weights.csv -o weights.csv", "is an input"),
        ("export 4 --queens max --to dimacs", "no objective"),
        ("prove 6x8", "but not rectangles"),
        ("fuzz --rules rooks", "--rules takes"),
        ("fuzz --rules stars,walls", "--walls cut a line"),
        ("201x5", "1 to 200 rows"),
    ],
)
def test_what_makes_no_sense_gets_one_line(cli, arguments, reason):
    result = cli(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert reason in result.err
