from collections import Counter
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import nqsolve
from nqsolve import Board
from nqsolve.checking.rules import obstacle
from nqsolve.solvers.generating.chance import Chance
from nqsolve.solvers.generating.sampling import random_puzzle


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_stream_is_sha_256():
    chance, digest = Chance("a"), sha256(b"a 0").hexdigest() + sha256(b"a 1").hexdigest()
    assert "".join(f"{chance.below(1 << 32):08x}" for _ in range(16)) == digest


@pytest.mark.parametrize(
    ("arguments", "digest"),
    [
        ("diagonals 12", "1eef770ae3ad9b3c"),
        ("diagonals 10 --amount 14..17", "874ee43aa22db734"),
        ("blocked 9 --amount 40..45", "72b63906529571eb"),
        ("completion 12 --amount 0..12", "687cb889dacbc372"),
        ("puzzle 10", "676abc3d960d086c"),
        ("puzzle 8 --amount 2..3", "fc7fd74442262077"),
    ],
)
def test_a_seed_gives_the_same_files_in_every_release(cli, arguments, digest):
    """These digests are a promise to users. If one changes, mend the code."""
    assert cli("generate", *arguments.split(), "--count", 3, "--seed", 7, "-o", "out").status == 0
    files = sorted((path.name, path.read_bytes()) for path in Path("out").iterdir())
    assert sha256(repr(files).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("kind", "amount"),
    [
        ("diagonals", None),
        ("diagonals", "0..5"),
        ("blocked", "0..12"),
        ("completion", "0..7"),
        ("puzzle", None),
        ("puzzle", 2),
    ],
)
def test_saved_files_read_back_as_the_same_boards(kind, amount):
    made = nqsolve.generate(kind, 7, amount=amount, count=3)
    made.save("deep/out")
    found = nqsolve.read("deep/out")
    assert (found.status, list(found), found.diagonals) == ("complete", list(made), made.diagonals)


@pytest.mark.parametrize(("kind", "amount"), [("blocked", 20), ("diagonals", 6), ("puzzle", 3)])
def test_a_board_does_not_depend_on_the_count_or_the_range(kind, amount):
    few = nqsolve.generate(kind, np.int64(8), amount=np.int8(amount), count=2)
    many = nqsolve.generate(kind, 8, amount=range(amount - 1, amount + 2), count=3)
    assert set(zip(few.names, few, strict=True)) < set(zip(many.names, many, strict=True))
    assert list(few) != list(nqsolve.generate(kind, 8, amount=amount, count=2, seed=2))


def fewest_free(board):
    blocked = Counter(line for cell in board.blocked for line in enumerate(cell))
    return board.n - max(blocked.values())


def test_the_models_place_the_amount_and_keep_their_rules():
    blocked = nqsolve.generate("blocked", 9, amount=44, count=20)
    assert {(len(board.blocked), fewest_free(board)) for board in blocked} == {(44, 4)}
    assert set(map(fewest_free, nqsolve.generate("diagonals", 9, count=20))) == {4}
    for board in nqsolve.generate("completion", 9, amount=8, count=20):
        assert len(board.queens) == 8 and obstacle(board) is None


@pytest.mark.slow
def test_diagonals_are_solvable_as_often_as_the_published_ones(corpus):
    theirs = nqsolve.read(corpus / "excluded-diagonals/diag-10.tar.gz", diagonals=6)
    ours = nqsolve.generate("diagonals", 10, amount=6, count=len(theirs))
    solvable = [sum(nqsolve.first(b, "backtrack") is not None for b in s) for s in (ours, theirs)]
    assert abs(solvable[0] - solvable[1]) < 67  # three standard deviations


@pytest.mark.parametrize("n", [1, 4, 6, 8, 10])
def test_a_puzzle_has_one_solution_and_no_given_to_spare(n):
    puzzles = nqsolve.generate("puzzle", n, count=min(n, 8))
    assert len(set(puzzles)) == min(n, 8)
    for board, solution in zip(puzzles, puzzles.solutions, strict=True):
        assert list(nqsolve.solutions(board, "backtrack")) == [solution]
        for queen in board.queens:
            assert nqsolve.count(board.replacing(board.queens - {queen}), "backtrack") > 1


@pytest.mark.parametrize("backend", ["backtrack", "sat", "asp"])
def test_every_backend_leads_to_the_same_puzzle(backend):
    assert random_puzzle(9, Chance("x"), backend) == random_puzzle(9, Chance("x"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("blocked 8 --amount 30..33", "cannot hold 33 blocked cells"),
        ("diagonals 8 --amount 23", "cannot hold 23 diagonals"),
        ("completion 3 --amount 3", "cannot hold 3 givens"),
        ("completion 300 --amount 300", "fitted at most"),
        ("puzzle 8 --amount 8", "cannot hold 8 givens"),
        ("puzzle 8 --amount 0", "at least one given"),
        ("puzzle 3", "no solution"),
        ("puzzle 1 --count 2", "found 1 different puzzle"),
        ("puzzle 41", "from 1 to 40"),
        ("blocked 8", "with --amount"),
        ("blocked 8 --amount 9..2", "runs backwards"),
        ("blocked 8 --amount 1 --count 0", "--count must be at least 1"),
        ("blocked 8 --amount 1..2 --count 60000", "too many boards"),
        ("puzzle 8 --seed -1", "--seed must be from 0"),
        ("puzzel 8", "is not a kind"),
        ("blocked 8 --amount 2 -o a.pdf", "a worksheet needs"),
        ("blocked 8 --amount 2..3 -o a.param", "a file each"),
        ("puzzle 8 -o a.png", "not .png"),
    ],
)
def test_an_impossible_request_gets_one_line_and_writes_nothing(cli, arguments, cause):
    result = cli("generate", "-o", "out", *arguments.split())
    assert (result.status, result.err.count("\n"), result.out) == (2, 1, "")
    assert cause in result.err
    assert not list(Path().iterdir())


def test_a_changed_file_is_never_replaced(cli):
    command = "generate", "puzzle", 8, "-o", "out", "--count"
    assert [cli(*command, count).status for count in (1, 1, 2)] == [0, 0, 0]
    mine = Path("out/puzzle-n8-s1-2.txt")
    mine.write_text("mine")
    refused = cli(*command, 3)
    assert refused.status == 2 and mine.name in refused.err
    assert mine.read_text() == "mine" and len(list(mine.parent.iterdir())) == 2


def test_standard_output_is_a_board_file(cli):
    Path("p").write_text(cli("generate", "puzzle", 6, "--count", 3).out)
    assert list(nqsolve.read("p")) == list(nqsolve.generate("puzzle", 6, count=3))
    Path("b").write_text(cli("generate", "blocked", 6, "--amount", 0).out)
    assert nqsolve.read("b").board == Board(6)


def test_a_worksheet_has_its_answers_on_pages_of_their_own(cli):
    assert cli("generate", "puzzle", 5, "--count", 7, "-o", "sheet.pdf").status == 0
    assert b"/Count 4" in Path("sheet.pdf").read_bytes()


def test_amounts_may_be_a_list():
    every = nqsolve.generate("blocked", 8, amount="2..9").texts
    for amount in "9, 2,4..5,4", [2, 4, 5, 9], (2, range(4, 6), "9"):
        listed = nqsolve.generate("blocked", 8, amount=amount).texts
        assert listed == (every[0], every[2], every[3], every[7])
    for amount in "1,000", "3,,4", [], [1.5]:
        with pytest.raises(nqsolve.InputError):
            nqsolve.generate("blocked", 50, amount=amount)
